"""Finds the new files that are worth reading ahead of the others. It reads only their tags."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from compute.arc.events.first import UnreadFile, first_event, is_long_wait
from compute.capture.local_times import local_times
from compute.capture.readings import File
from compute.capture.sidecars import SidecarFinder
from compute.errors import UserError
from compute.progress import Progress, tracked
from compute.video.probe import read_capture
from storyapp.models import Collection
from storyapp.services.library.ingest import present_source_ids
from storyapp.services.media.footage import footage_files
from storyapp.services.media.originals import file_location

STAGE = "Looking for the first event"


def first_event_files(collection: Collection, paths: Sequence[str], progress: Progress) -> list[Path]:
    files = list(_new_files(collection, paths))
    if not is_long_wait(files):
        return []
    finder, tagged = SidecarFinder(), {}
    for file in tracked(files, STAGE, progress):
        # Ingest gives the reason why a file cannot be read.
        with suppress(UserError, OSError):
            folder, capture = str(file.path.parent), read_capture(file.path)
            tagged[file] = File(folder, file.path.stem, capture, finder.sidecar_of(folder, file.path.name))
    times = local_times(list(tagged.values()), time.time())
    timed = [file._replace(time=each and each.instant) for file, each in zip(tagged, times, strict=True)]
    return [file.path for file in first_event(timed)]


def _new_files(collection: Collection, paths: Sequence[str]) -> Iterator[UnreadFile]:
    present = present_source_ids(collection)
    for path in footage_files(paths):
        if str(path) not in present:
            with suppress(UserError, OSError):
                yield UnreadFile(path, file_location(path)["size"])
