"""How long until the album is searchable and has its first drafts, beside the time it takes to decode?

The yardstick decodes every video frame with PyAV, with frame threads on every core, which is its quickest
way, and does nothing with it. The product then starts from an empty data folder, with its model downloaded
but not imported. The clock stops when the drafts exist and one search has been answered.
Usage: python -m benchmarks.first_drafts
"""

import time
from collections.abc import Callable
from pathlib import Path

import av

from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import footage_folder, start_django


def timed(label: str, work: Callable[[], object]) -> float:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{label:<32}{wall:6.1f} s wall {cpu:6.1f} s CPU", flush=True)
    return wall


def decode(album: Path) -> None:
    for path in sorted(album.iterdir()):
        with av.open(path) as container:
            container.streams.video[0].thread_type = "AUTO"
            for _ in container.decode(video=0):
                pass


def run_product(album: Path) -> float:
    seconds = timed("start, and make the database", start_django)
    started = time.perf_counter()
    from compute.progress import silent
    from storyapp.models import Collection
    from storyapp.services.library.browsing import ClipFilter, select_clips
    from storyapp.services.library.ingest import ingest
    from storyapp.services.stories.drafts import draft_stories

    collection = Collection.objects.create(name="Album")
    timed("ingest: cut, embed, flag", lambda: ingest(collection, [album], silent))
    timed("drafts", lambda: draft_stories(collection, silent))
    timed("first search", lambda: select_clips(collection, ClipFilter(search="waterfall from above")))
    seconds += time.perf_counter() - started
    print(f"{collection.clips.count()} clips, {collection.runs.get().stories.count()} drafts")
    timed("ingest again (not counted)", lambda: ingest(collection, [album], silent))
    return seconds


def main() -> None:
    album = footage_folder("album")
    decoding = timed("decode", lambda: decode(album))
    seconds = run_product(album)
    figure("The album searchable, with drafts", seconds, "s")
    figure(f"That over decoding it with PyAV ({decoding:.1f} s)", seconds / decoding, "x", at_most=3)


if __name__ == "__main__":
    main()
