"""Turns files and folders into searchable clips. Each file is saved as soon as it is cut."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.db import transaction

from compute.errors import UserError
from compute.progress import Progress
from storyapp.api.clips import ClipSerializer
from storyapp.models import Clip, Collection, SkippedFile, Source
from storyapp.services.embeddings import importing_ahead
from storyapp.services.footage import check_paths, footage_files
from storyapp.services.library import listed_clips
from storyapp.services.originals import check_originals, lost_sources
from storyapp.services.screening import screen_clips

if TYPE_CHECKING:
    from storyapp.services.cutting import Cut


@dataclass
class IngestReport:
    """`clips` are those of the given files, whether this run or an earlier one added them."""

    clips: list[Clip] = field(default_factory=list)
    added: int = 0
    skipped: list[SkippedFile] = field(default_factory=list)
    lost: list[Source] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return {
            "clips": ClipSerializer(self.clips, many=True).data,
            "added": self.added,
            "skipped": [{"source": file.path, "reason": file.reason} for file in self.skipped],
            "missing": [
                {"source": source.path, "reason": source.get_state_display()} for source in self.lost
            ],
        }


def ingest(collection: Collection, paths: Sequence[Path | str], progress: Progress) -> IngestReport:
    with importing_ahead() as start_imports:
        report = add_files(collection, paths, progress, on_new_clips=start_imports)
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
    from storyapp.services.cutting import cut_files

    check_paths(paths)
    check_originals(collection)
    present = dict(collection.sources.filter(state=Source.State.PRESENT).values_list("path", "pk"))
    files = list(footage_files(paths))
    source_ids = {present[str(path)] for path in files if str(path) in present}
    report = IngestReport()
    with closing(
        cut_files(collection, [path for path in files if str(path) not in present], progress)
    ) as cuts:
        for path, future in cuts:
            try:
                source, added = _save(collection, future.result())
            except (UserError, OSError) as error:
                report.skipped.append(_skip(collection, path, error))
                continue
            source_ids.add(source.pk)
            report.added += added
            if added:
                on_new_clips()
    report.clips, report.lost = _clips_of(collection, source_ids), list(lost_sources(collection))
    report.skipped.sort(key=lambda file: file.path)
    return report


def _clips_of(collection: Collection, source_ids: set[int]) -> list[Clip]:
    return [clip for clip in listed_clips(collection) if clip.source_id in source_ids]


@transaction.atomic
def _save(collection: Collection, cut: "Cut") -> tuple[Source, int]:
    """The source that holds this content, and how many clips are new."""
    collection.skipped_files.filter(path=cut.source.path).delete()
    lost_sources(collection).filter(digest=cut.source.digest).update(**cut.place)
    if known := collection.sources.filter(digest=cut.source.digest).first():
        return known, 0
    cut.source.save()
    Clip.objects.bulk_create(cut.clips)
    return cut.source, len(cut.clips)


def _skip(collection: Collection, path: Path, error: Exception) -> SkippedFile:
    reason = f"It could not be read: {error.strerror}." if isinstance(error, OSError) else str(error)
    name = os.fsencode(path).decode(errors="replace")
    return collection.skipped_files.update_or_create(path=name, defaults={"reason": reason})[0]
