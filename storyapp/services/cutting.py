"""Cuts files into clips, several at once. The threads here never touch the database."""

import os
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from threading import Event
from typing import NamedTuple

from compute.errors import UserError
from compute.progress import Progress
from compute.video.probe import probe
from compute.video.scan import scan
from storyapp.models import Clip, Collection, Source
from storyapp.services.originals import Whereabouts, file_digest, whereabouts
from storyapp.services.pictures import save_frames

STAGE = "Cutting files into clips"
# Each open 4K video holds some hundreds of megabytes.
FILES_AT_ONCE = min(4, os.cpu_count() or 1)


class Cut(NamedTuple):
    """Unsaved rows. Content that the collection already holds is not decoded, and has no clips here."""

    place: Whereabouts
    source: Source
    clips: list[Clip]


def cut_files(
    collection: Collection, paths: Sequence[Path], progress: Progress
) -> Generator[tuple[Path, Future[Cut]], None, None]:
    """Yield each path with its finished future, in order. Closing the iterator stops the work."""
    known_digests = set(collection.sources.values_list("digest", flat=True))
    stop = Event()
    pool = ThreadPoolExecutor(FILES_AT_ONCE)
    try:
        futures = [pool.submit(_cut, collection, path, known_digests, stop) for path in paths]
        for done, (path, future) in enumerate(zip(paths, futures, strict=True)):
            progress(STAGE, done, len(paths))
            while not wait([future], timeout=1).done:
                progress(STAGE, done, len(paths))
            yield path, future
        progress(STAGE, len(paths), len(paths))
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _cut(collection: Collection, path: Path, known_digests: set[str], stop: Event) -> Cut:
    place = whereabouts(path)
    # Probing comes first, so that a file past the limits is refused before it is read through.
    media = probe(path)
    source = Source(
        collection=collection,
        digest=file_digest(path),
        is_photo=media.is_photo,
        width=media.width,
        height=media.height,
        captured_at=media.captured_at,
        **place,
    )
    return Cut(place, source, [] if source.digest in known_digests else list(_clips_of(source, stop)))


def _clips_of(source: Source, stop: Event) -> Iterator[Clip]:
    for shot in scan(Path(source.path)):
        if stop.is_set():
            raise UserError("The work was stopped.")
        clip = Clip(
            collection=source.collection,
            source=source,
            start=shot.start,
            end=shot.end,
            best_start=shot.best_start,
            best_end=shot.best_end,
            flags=sorted(shot.flags),
        )
        save_frames(clip, shot.frames)
        yield clip
