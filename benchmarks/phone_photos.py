"""From 3,000 photos of 12 megapixels to stories, and to the first event's film, from an empty data folder.

The stories are timed by `ideate`, with its models downloaded but not loaded. The first film is timed from the
start of `serve` until its story exists, when its preview plays, and until it is rendered. The peer decodes a
sample with Pillow and embeds it with transformers' SigLIP, and does no more. HEIC files are slow to make,
so a sample of them is read beside as many JPEG files, with the model loaded.
The first run makes 9 GB of photos, which takes five minutes. Settings were chosen on the `--tuning` albums.
Usage: python -m benchmarks.phone_photos [COUNT] [--tuning]
"""

import argparse
import os
import sqlite3
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from benchmarks.support.apart import apart
from benchmarks.support.commands import IDEATE, measured
from benchmarks.support.live_study import SERVE, serving
from benchmarks.support.phone_album import HELD_OUT, TUNING, phone_album
from benchmarks.support.reporting import figure, versus
from benchmarks.support.scratch_home import start_django
from compute.progress import silent
from storyapp.project.command import let_threads_sleep

PHOTOS, TARGET_SECONDS = 3000, 166
HEIC_SHARE = 1 / 40
PEER_SAMPLE, PEER_BATCH = 16, 8


def report_first_film(folder: Path) -> None:
    conditions = {"plays": "1", "is rendered": "video_name != ''"}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        started = time.perf_counter()
        with (
            serving([*SERVE, str(folder)], env=os.environ | {"STORYREEL_HOME": home}),
            closing(sqlite3.connect(Path(home, "storyreel.sqlite3"), timeout=30)) as database,
        ):

            def count(rows: str) -> int:
                return database.execute(f"SELECT COUNT(*) FROM storyapp_{rows}").fetchone()[0]

            for name, condition in conditions.items():
                while not count(f"storyversion WHERE {condition}"):
                    assert not count("job WHERE state = 'failed'")
                    time.sleep(0.2)
                read = count("signalvalue WHERE name = 'picture'")
                figure(f"The first film {name}, with {read:,} analysed", time.perf_counter() - started, "s")


def ingest_milliseconds(*samples: Sequence[Path]) -> list[float]:
    """Of CPU time a photo."""
    start_django()
    from storyapp.models import Collection
    from storyapp.services.library.ingest import ingest

    def cost(paths: Sequence[Path]) -> float:
        collection, started = Collection.objects.create(name=str(paths[0])), time.process_time()
        ingest(collection, paths, silent)
        return 1000 * (time.process_time() - started) / len(paths)

    cost(samples[0][:1])
    return [cost(sample[1:]) for sample in samples]


def stock_milliseconds(*samples: Sequence[Path]) -> list[float]:
    import torch
    from PIL import Image
    from transformers import AutoImageProcessor, AutoModel

    from compute.models.hub import fetch_model
    from compute.models.phrases import DEFAULT_VISUAL_MODEL

    folder = fetch_model(DEFAULT_VISUAL_MODEL)
    model, processor = AutoModel.from_pretrained(folder), AutoImageProcessor.from_pretrained(folder)

    @torch.inference_mode()
    def cost(paths: Sequence[Path]) -> float:
        started = time.process_time()
        for first in range(0, len(paths), PEER_BATCH):
            photos = [Image.open(path).convert("RGB") for path in paths[first : first + PEER_BATCH]]
            model.get_image_features(**processor(images=photos, return_tensors="pt"))
        return 1000 * (time.process_time() - started) / len(paths)

    cost(samples[0][:1])
    return [cost(sample[:PEER_SAMPLE]) for sample in samples]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=PHOTOS)
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    # As the command does. The peer gets it too.
    let_threads_sleep()
    count, albums = options.count, TUNING if options.tuning else HELD_OUT
    jpegs, heics = (
        apart(phone_album, count, ".JPG", albums),
        apart(phone_album, 2 + int(count * HEIC_SHARE), ".HEIC", albums),
    )
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "DCIM")).mkdir()
        for path in jpegs:
            (folder / path.name).hardlink_to(path)
        wall, cpu, gigabytes, _ = measured(*IDEATE, folder, STORYREEL_HOME=f"{scratch}/home")
        target = TARGET_SECONDS if count == PHOTOS else None
        figure(f"{count:,} JPEG photos to stories, CPU time", cpu, "s", at_most=target)
        figure("The same, by the clock", wall, "s")
        figure("Its peak memory", gigabytes, "GB", at_most=3)
        report_first_film(folder)
    samples = jpegs[: len(heics)], heics
    costs = zip(apart(ingest_milliseconds, *samples), apart(stock_milliseconds, *samples), strict=True)
    for kind, (ours, theirs) in zip(("JPEG", "HEIC"), costs, strict=True):
        versus(f"Ingesting a {kind} photo, CPU time", ours, "Pillow and stock SigLIP", theirs, "ms")


if __name__ == "__main__":
    main()
