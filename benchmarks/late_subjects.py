"""Are subjects that show in only part of a clip found by a search, and shown by a story?

Each clip is an album landscape that holds a DAVIS subject early, late or for two seconds. The camera pans to
the subject, or it slides in over part of the view. Settings were chosen on the `--tuning` clips.
Usage: python -m benchmarks.late_subjects [--tuning]
"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import footage_folder, start_django
from compute.testing.media import read_pictures, visit, write_frames

TUNING = {
    "blackswan": ("a swan", 1),
    "cows": ("a cow", 25),
    "car-roundabout": ("a car", 45),
    "bmx-trees": ("a cyclist", 63),
}
HELD_OUT = {
    "dog": ("a dog", 6),
    "horsejump-high": ("a horse", 40),
    "drift-straight": ("a race car", 74),
    "parkour": ("a man jumping", 78),
}
# The clip's length, and when the subject is in full view.
TIMINGS = {"early": (10, 0, 3), "late": (16, 12, 16), "brief": (12, 8, 10)}
SIZE, FPS = (480, 270), 12


def write_clips(folder: Path, subjects: dict[str, tuple[str, int]]) -> Iterator[tuple[Path, str, str]]:
    """Each clip with its query and timing. The landscapes alone are written too."""
    for name, (query, number) in subjects.items():
        paths = footage_folder(f"album/clip_{number:03}.mp4"), footage_folder(f"../reframe/{name}.mp4")
        view, subject = (
            [cv2.resize(each, SIZE, interpolation=cv2.INTER_AREA) for each in read_pictures(path)[:100:2]]
            for path in paths
        )
        write_frames(folder / f"{name} absent.mp4", view, fps=FPS)
        for timing, share in product(TIMINGS, (1, 0.5)):
            pictures = visit(view, subject, *TIMINGS[timing], share=share, fps=FPS)
            yield write_frames(folder / f"{name} {timing} {share}.mp4", pictures, fps=FPS), query, timing


def main() -> None:
    start_django()
    from compute.arc.focus import focused
    from compute.arc.trims import trim_to
    from compute.progress import silent
    from compute.signals.picture import PICTURE
    from compute.signals.stretches import STRETCHES
    from storyapp.models import Collection
    from storyapp.services.library.ingest import ingest
    from storyapp.services.library.search import ranked_by_query
    from storyapp.services.signals.assets import as_assets
    from storyapp.services.signals.context import signal_context

    collection, context, counts = Collection.objects.create(name="Visits"), signal_context(), Counter[str]()
    with TemporaryDirectory() as folder:
        made = list(write_clips(Path(folder), TUNING if "--tuning" in sys.argv else HELD_OUT))
        assets = as_assets(ingest(collection, [folder], silent).clips, [PICTURE, STRETCHES], context)
    for path, query, timing in made:
        _, start, end = TIMINGS[timing]
        # Where a pan was taken for a cut, the clip that holds the subject.
        [asset] = [
            each
            for each in assets
            if each.excerpt.path == path and each.excerpt.start <= (start + end) / 2 < each.excerpt.end
        ]
        wanted = {each for each, its_query, _ in made if its_query == query}
        others = [each for each in assets if each.excerpt.path not in wanted]
        ranking = ranked_by_query(
            collection.clips.filter(pk__in=[each.id for each in (asset, *others)]), query, silent
        )
        middles = np.stack([each.embedding for each in (*others, asset)]) @ context.embed_phrases([query])[0]
        counts["come before all clips without it in a search"] += ranking[0] == asset.id
        counts["would by the middle frame alone"] += middles.argmax() == len(others)
        for label, subject in (("a story about it", query), ("a story with no subject", "")):
            first, last = trim_to(focused([asset], subject, context.embed_phrases)[0], 3)
            counts[f"show it for half of a 3 s trim in {label}"] += (
                min(last, end) - max(first, start) >= (last - first) / 2
            )
    for label, count in counts.items():
        figure(f"Of {len(made)} clips with a subject in part, those that {label}", count)


if __name__ == "__main__":
    main()
