"""Adds files to a draft as videos or references, and removes them."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage
from django.db import transaction

from compute.errors import UserError
from compute.material.names import tidy
from compute.progress import Progress
from storyapp.services.validation import validate
from studies.models import Reference, Stimulus, Study, StudyMedia
from studies.services.material.alike import make_uploads_alike
from studies.services.material.files import (
    adopt,
    copied,
    delete_files,
    facts_of,
    incoming_path,
    needing_space,
)
from studies.services.material.items import match_prompts
from studies.services.material.preparing import keep_alike, prepare_all, start_preparing


def new_media(study: Study, file_name: object, *, is_reference: bool = False, **labels: Any) -> StudyMedia:
    """Unsaved. Without an item, a file's name is its item."""
    model = Reference if is_reference else Stimulus
    return model(study=study, **labels | {"item": labels.get("item") or tidy(Path(str(file_name)).stem)})


def add_uploads(study: Study, uploads: Sequence[File], *, replace: bool = False, **labels: Any) -> None:
    queue_files(study, ((new_media(study, file, **labels), file) for file in uploads), replace=replace)


def queue_files(study: Study, files: Iterable[tuple[StudyMedia, File]], *, replace: bool) -> None:
    """Queue the preparation of all the files, or of none. A replaced upload passes on its labels."""
    study.require_draft()
    added: list[StudyMedia] = []
    try:
        with needing_space():
            # Storing is slow, so it comes before the transaction.
            for media, file in files:
                added.append(media)
                FileSystemStorage(incoming_path(media).parent).save(incoming_path(media).name, file)
            with transaction.atomic():
                job = start_preparing(study)
                replaced = [earlier for media in added if replace and (earlier := _delete_earlier(media))]
                for media in added:
                    media.job = job
                    _save_new(media)
    except BaseException:
        for media in added:
            shutil.rmtree(incoming_path(media).parent, ignore_errors=True)
        raise
    for media in replaced:
        delete_files(media)


def _delete_earlier(media: StudyMedia) -> StudyMedia | None:
    earlier: StudyMedia | None = None
    if isinstance(media, Reference):
        earlier = media.study.references.filter(item=media.item).first()
    elif isinstance(media, Stimulus):
        earlier = media.study.stimuli.filter(method=media.method, item=media.item, clip_ids=[]).first()
        for name in Stimulus.LABEL_FIELDS if earlier else ():
            if getattr(media, name) == getattr(Stimulus(), name):
                setattr(media, name, getattr(earlier, name))
    if earlier:
        earlier.delete()
    return earlier


def _save_new(media: StudyMedia) -> None:
    media.study.require_draft()
    validate(media)
    media.save()


def add_files(study: Study, entries: Sequence[dict[str, Any]], progress: Progress) -> None:
    """Prepare files on this machine here and now. Each entry is a `file` and the arguments of `new_media`."""
    sources: dict[StudyMedia, Path] = {}
    with transaction.atomic():
        for labels in map(dict, entries):
            if not (file := labels.pop("file")).is_file():
                raise UserError(f"There is no video at {file}.")
            _save_new(media := new_media(study, file, **labels))
            sources[media] = file
    with needing_space():
        prepare_all(sources, progress)
        if errors := [f"{file}: {media.error}" for media, file in sources.items() if media.error]:
            raise UserError("\n".join(errors))
        match_prompts(study)
        make_uploads_alike(study, progress)


def remove_media(study: Study, removed: Sequence[StudyMedia]) -> None:
    with transaction.atomic():
        study.require_draft()
        for media in removed:
            media.delete()
        keep_alike(study)
    for media in removed:
        delete_files(media)


def remove_item(study: Study, item: str) -> None:
    remove_media(study, [*study.stimuli.filter(item=item), *study.references.filter(item=item)])
    study.prompts.filter(item=item).delete()


def use_as_references(study: Study, method: str) -> None:
    """For a folder of inputs or ground truth that was read as a method."""
    stimuli = list(study.stimuli.filter(method=method, clip_ids=[]))
    if not stimuli or any(each.trouble for each in stimuli):
        raise UserError(f"Only uploads that are ready can become references, and not all of “{method}” are.")
    items = {each.item for each in stimuli}
    remove_media(study, [each for each in study.references.all() if each.item in items])
    for stimulus in stimuli:
        _save_new(reference := Reference(study=study, item=stimulus.item, is_still=stimulus.is_still))
        facts = facts_of(path := copied(stimulus.path_with({}), reference.own_path))
        adopt(reference, path, preparation=stimulus.preparation, as_uploaded=facts, **facts)
    remove_media(study, stimuli)
