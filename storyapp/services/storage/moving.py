"""Lets the data folder be moved, copied or restored elsewhere, though rows hold absolute paths into it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import DatabaseError, connection, transaction
from django.db.models import TextField, Value
from django.db.models.functions import Concat, Substr

from compute.errors import UserError
from compute.files import written_by_rename
from storyapp.models import Job, JobState, SkippedFile, Source

LOCATION_NAME = "location"
UPLOADS = "/media/uploads/"
PATH_COLUMNS = [(Source, "path"), (Source, "folder"), (SkippedFile, "path")]


def follow_data_folder(*, may_have_moved: bool) -> None:
    current, marker = str(settings.DATA_ROOT), Path(settings.DATA_ROOT, LOCATION_NAME)
    recorded = marker.read_text() if marker.exists() else None
    if recorded == current:
        return
    if recorded and not may_have_moved:
        raise UserError(
            f"Another machine has this data folder at {recorded}, and all must use one path. "
            f"If it has moved for good, delete {marker}."
        )
    if previous := recorded or _location_from_uploads(current):
        _rewrite_paths(previous, current)
    with written_by_rename(marker) as scratch:
        scratch.write_text(current)


def require_shared_folder() -> None:
    """A worker with a folder of its own would write frames and films that no other machine can read."""
    # A database that is new has no tables, and one that cannot be reached is reported when it is prepared.
    with suppress(DatabaseError):
        is_in_use = connection.vendor != "sqlite" and User.objects.exists()
        if is_in_use and not Path(settings.DATA_ROOT, LOCATION_NAME).exists():
            raise UserError(
                f"{settings.DATA_ROOT} is not the web machine's data folder. "
                "Mount that folder at the same path here, and name it in STORYREEL_HOME."
            )


def _location_from_uploads(current: str) -> str | None:
    """The first release did not record its location, but its upload paths show it."""
    for path, collection in Source.objects.filter(path__contains=UPLOADS).values_list("path", "collection"):
        previous, inside, rest = path.partition(f"{UPLOADS}{collection}/")
        if inside and Path(current + inside + rest).exists():
            return previous
    return None


@transaction.atomic
def _rewrite_paths(previous: str, current: str) -> None:
    for model, column in PATH_COLUMNS:
        # Not `startswith`, which ignores case on SQLite.
        rows = model._default_manager.alias(head=Substr(column, 1, len(previous) + 1)).filter(
            head=f"{previous}/"
        )
        rows.update(
            **{column: Concat(Value(current), Substr(column, len(previous) + 1), output_field=TextField())}
        )
    for job in Job.objects.exclude(state=JobState.DONE):
        job.arguments = {name: _moved(value, previous, current) for name, value in job.arguments.items()}
        job.save(update_fields=["arguments"])


def _moved(value: Any, previous: str, current: str) -> Any:
    if isinstance(value, list):
        return [_moved(each, previous, current) for each in value]
    is_inside = isinstance(value, str) and value.startswith(f"{previous}/")
    return current + value.removeprefix(previous) if is_inside else value
