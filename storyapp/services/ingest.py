"""Turns files and folders into searchable clips. Each file is saved as soon as it is cut."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.db import transaction

from compute.errors import UserError
from compute.progress import Progress
from storyapp.api.clips import ClipSerializer
from storyapp.models import Clip, Collection, SkippedFile, Source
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
    report = add_files(collection, paths, progress)
    screen_clips(collection, progress)
    wanted = {clip.pk for clip in report.clips}
    report.clips = [clip for clip in listed_clips(collection) if clip.pk in wanted]
    return report


def add_files(collection: Collection, paths: Sequence[Path | str], progress: Progress) -> IngestReport:
    """The part of ingest that needs no model."""
    check_paths(paths)
    check_originals(collection)
    present = dict(collection.sources.filter(state=Source.State.PRESENT).values_list("path", "pk"))
    files = list(footage_files(paths))
    source_ids = {present[str(path)] for path in files if str(path) in present}
    report = IngestReport()
    if unknown := [path for path in files if str(path) not in present]:
        source_ids |= _add(collection, unknown, report, progress)
    report.clips = [clip for clip in listed_clips(collection) if clip.source_id in source_ids]
    report.skipped.sort(key=lambda file: file.path)
    report.lost = list(lost_sources(collection))
    return report


def _add(collection: Collection, files: list[Path], report: IngestReport, progress: Progress) -> set[int]:
    from storyapp.services.cutting import cut_files

    source_ids = set()
    with closing(cut_files(collection, files, progress)) as cuts:
        for path, future in cuts:
            try:
                cut = future.result()
            except (UserError, OSError) as error:
                report.skipped.append(_skip(collection, path, error))
                continue
            source, is_new = _save(collection, cut)
            source_ids.add(source.pk)
            report.added += len(cut.clips) if is_new else 0
    return source_ids


@transaction.atomic
def _save(collection: Collection, cut: "Cut") -> tuple[Source, bool]:
    collection.skipped_files.filter(path=cut.source.path).delete()
    lost_sources(collection).filter(digest=cut.source.digest).update(**cut.place)
    if known := collection.sources.filter(digest=cut.source.digest).first():
        return known, False
    cut.source.save()
    Clip.objects.bulk_create(cut.clips)
    return cut.source, True


def _skip(collection: Collection, path: Path, error: Exception) -> SkippedFile:
    reason = f"It could not be read: {error.strerror}." if isinstance(error, OSError) else str(error)
    name = os.fsencode(path).decode(errors="replace")
    return collection.skipped_files.update_or_create(path=name, defaults={"reason": reason})[0]
