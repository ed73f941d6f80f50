"""Turns files and folders into searchable clips. Files are saved as they are cut."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from django.db import transaction

from compute.errors import UserError
from compute.progress import Progress
from compute.signals.capture import CAPTURE
from compute.signals.quality import QUALITY
from compute.signals.voice import VOICE
from storyapp.jobs.disk import DISK_FULL, is_disk_full
from storyapp.jobs.running import current_job
from storyapp.jobs.subtasks import distribute
from storyapp.models import Clip, Collection, SkippedFile, Source, SourceState
from storyapp.services.library.clips import listed_clips
from storyapp.services.media.footage import check_paths, footage_files
from storyapp.services.media.originals import lost_sources, verify_originals
from storyapp.services.signals.context import signal_context
from storyapp.services.signals.schedule import screen_clips
from storyapp.services.signals.store import store_first_values
from storyapp.services.signals.times_and_places import update_times_and_places

if TYPE_CHECKING:
    from storyapp.services.library.cutting import CutFile

# What one machine takes at a time, where several share the work.
FILES_A_SUBTASK = 4


@dataclass
class IngestReport:
    """`clips` are those of the given files, whether this run or an earlier one added them."""

    clips: list[Clip] = field(default_factory=list)
    added: int = 0
    skipped: list[SkippedFile] = field(default_factory=list)
    lost: list[Source] = field(default_factory=list)


def ingest(collection: Collection, paths: Sequence[Path | str], progress: Progress) -> IngestReport:
    with importing_ahead() as start_imports:
        # Loading torch keeps the GIL for seconds. In mid-transaction, a server's participants would wait too.
        report = add_files(
            collection, paths, progress, (lambda: None) if current_job.get() else start_imports
        )
    screen_clips(collection, progress)
    report.clips = _clips_of(collection, {clip.source_id for clip in report.clips})
    return report


def add_files(
    collection: Collection,
    paths: Sequence[Path | str],
    progress: Progress,
    on_new_clips: Callable[[], object] = lambda: None,
) -> IngestReport:
    """The part of ingest that needs no model."""
    check_paths(paths)
    verify_originals(collection, progress)
    files, present = list(footage_files(paths)), present_source_ids(collection)
    new = [_printable(path) for path in files if str(path) not in present]
    distribute(cut_subtask, new, FILES_A_SUBTASK, "Cutting files", progress, collection_id=collection.pk)
    report, source_ids = _add(collection, files, progress, on_new_clips)
    update_times_and_places(collection, progress)
    report.clips, report.lost = _clips_of(collection, source_ids), list(lost_sources(collection))
    report.skipped.sort(key=lambda file: file.path)
    return report


def cut_subtask(progress: Progress, items: list[str], collection_id: int) -> None:
    _add(Collection.objects.get(pk=collection_id), list(map(Path, items)), progress, lambda: None)


def _add(
    collection: Collection, files: list[Path], progress: Progress, on_new_clips: Callable[[], object]
) -> tuple[IngestReport, set[int]]:
    """Also gives the ids of the files' sources."""
    from storyapp.services.library.cutting import cut_files

    present, report = present_source_ids(collection), IngestReport()
    source_ids = {present[str(path)] for path in files if str(path) in present}
    new = [path for path in files if str(path) not in present]
    with closing(cut_files(collection, new, progress)) as batches:
        for futures in batches:
            cuts = []
            for path, future in futures.items():
                try:
                    cuts.append(future.result())
                except (UserError, OSError) as error:
                    if is_disk_full(error):
                        # The file is not at fault.
                        raise UserError(DISK_FULL) from error
                    report.skipped.append(_skip(collection, path, error))
            saved_ids, added = _save(collection, cuts)
            source_ids |= saved_ids
            report.added += added
            if added:
                on_new_clips()
    return report, source_ids


def present_source_ids(collection: Collection) -> dict[str, int]:
    """By path."""
    return dict(collection.sources.filter(state=SourceState.PRESENT).values_list("path", "pk"))


def _printable(path: Path) -> str:
    return os.fsencode(path).decode(errors="replace")


def _clips_of(collection: Collection, source_ids: set[int]) -> list[Clip]:
    return [clip for clip in listed_clips(collection) if clip.source_id in source_ids]


@transaction.atomic
def _save(collection: Collection, cuts: Sequence["CutFile"]) -> tuple[set[int], int]:
    """The ids of the sources that hold these contents, and how many clips are new."""
    collection.skipped_files.filter(path__in=[cut.source.path for cut in cuts]).delete()
    by_digest = {cut.source.digest: cut for cut in reversed(cuts)}
    known = dict(collection.sources.filter(digest__in=by_digest).values_list("digest", "pk"))
    for digest, pk in known.items():
        lost_sources(collection).filter(pk=pk).update(**by_digest[digest].place)
    new = [cut for cut in cuts if cut.source.digest not in known and by_digest[cut.source.digest] is cut]
    sources = Source.objects.bulk_create(cut.source for cut in new)
    clips = Clip.objects.bulk_create(clip for cut in new for clip, _ in cut.clips)
    context = signal_context()
    store_first_values(QUALITY, {clip: quality for cut in new for clip, quality in cut.clips}, context)
    store_first_values(CAPTURE, {clip: cut.capture for cut in new for clip, _ in cut.clips}, context)
    store_first_values(
        VOICE, dict(zip(clips, (each for cut in new for each in cut.voices), strict=True)), context
    )
    return {*known.values(), *(source.pk for source in sources)}, len(clips)


def _skip(collection: Collection, path: Path, error: Exception) -> SkippedFile:
    reason = f"It could not be read: {error.strerror}." if isinstance(error, OSError) else str(error)
    return collection.skipped_files.update_or_create(path=_printable(path), defaults={"reason": reason})[0]


@contextmanager
def importing_ahead() -> Iterator[Callable[[], object]]:
    """Yield a function that starts the model's imports, which take seconds on one core, beside other work."""
    with ThreadPoolExecutor(1) as pool:
        yield partial(pool.submit, import_module, "compute.models.visual")
