"""Stores, copies and deletes the rows and files of a study's videos, stills and references."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.db.models import QuerySet

from compute.errors import UserError
from compute.files import written_by_rename
from storyapp.jobs.disk import DISK_FULL, is_disk_full, require_space
from studies.models import Study, StudyMedia, StudyState

# Every study file has this date. Real ones reach participants in the Last-Modified and ETag
# headers, and would group the videos by when each method's batch was added.
BLIND_TIMESTAMP = 946_684_800


def all_media(study: Study) -> list[StudyMedia]:
    return [*study.stimuli.all(), *study.references.all()]


def waiting_media(study: Study) -> list[StudyMedia]:
    """Those whose upload is still to be prepared, or to be deleted after that."""
    tokens = [path.parent.name.removeprefix("incoming-") for path in study.folder.glob("incoming-*/upload")]
    return [*study.stimuli.filter(token__in=tokens), *study.references.filter(token__in=tokens)]


def incoming_path(media: StudyMedia) -> Path:
    """Where an upload waits to be prepared."""
    return media.study.folder / f"incoming-{media.token}" / "upload"


def row_of(media: StudyMedia) -> QuerySet[Any]:
    """Empty once the row has been removed, or given another upload."""
    return type(media)._default_manager.filter(pk=media.pk, token=media.token)


@contextmanager
def needing_space() -> Iterator[None]:
    require_space()
    try:
        yield
    except Exception as error:
        if is_disk_full(error):
            raise UserError(DISK_FULL) from error
        raise


def facts_of(path: Path) -> dict[str, Any]:
    from compute.material.facts import measure

    return asdict(measure(path))


def adopt(media: StudyMedia, path: Path, **fields: Any) -> bool:
    """Make a new file the one that participants get, unless the row has changed or been frozen meanwhile."""
    os.utime(path, (BLIND_TIMESTAMP, BLIND_TIMESTAMP))
    row = row_of(media).filter(has_own_file=media.has_own_file, study__state=StudyState.DRAFT)
    if is_adopted := bool(row.update(has_own_file=True, **fields)):
        media.refresh_from_db()
    elif not (now := row_of(media).first()) or path not in (now.own_path, now.path_with({})):
        path.unlink(missing_ok=True)
    return is_adopted


def copy_files(media: StudyMedia, to: StudyMedia) -> None:
    """With the facts, and the unchanged file of one that was made alike."""
    names = (*StudyMedia.FACT_FIELDS, "preparation", "as_uploaded", "made_alike")
    to.is_still = media.is_still
    path = copied(media.path_with({}), to.path_with({}))
    if media.made_alike:
        path = copied(media.own_path, to.path_with(media.made_alike))
    adopt(to, path, **{name: getattr(media, name) for name in names})


def copied(source: Path, target: Path) -> Path:
    with needing_space(), written_by_rename(target) as scratch:
        shutil.copyfile(source, scratch)
        os.utime(scratch, (BLIND_TIMESTAMP, BLIND_TIMESTAMP))
    return target


def delete_files(media: StudyMedia) -> None:
    for path in (media.path_with({}), media.own_path):
        path.unlink(missing_ok=True)
    shutil.rmtree(incoming_path(media).parent, ignore_errors=True)
