"""The job that prepares a study's uploads, and makes them alike if the study asks for that."""

import logging
import shutil
from pathlib import Path

from django.db import transaction

from compute.errors import UserError
from compute.progress import Progress
from storyapp.jobs.disk import DISK_FULL, is_disk_full
from storyapp.jobs.queue import enqueue
from storyapp.jobs.registry import task_name
from storyapp.models import Job, JobState
from studies.models import Study, StudyMedia
from studies.services.material.alike import make_uploads_alike, outdated_uploads
from studies.services.material.files import adopt, facts_of, incoming_path, row_of, waiting_media
from studies.services.material.items import match_prompts

logger = logging.getLogger(__name__)
UNCONVERTIBLE = "The file could not be converted. Save it as H.264 in an MP4."
STAGE = "Preparing videos"
LABEL = "Preparing a study's videos"


@transaction.atomic
def start_preparing(study: Study) -> Job:
    job = enqueue(prepare_material, LABEL, lane=Job.Lane.RENDER, scope=study, study_id=study.pk)
    # The lock keeps a waiting job from starting before the caller's new rows can be read.
    if not Job.objects.select_for_update().filter(pk=job.pk, state=JobState.QUEUED).values("pk"):
        return start_preparing(study)
    return job


def keep_alike(study: Study) -> None:
    """Call it after any change to a draft's videos or settings."""
    if outdated_uploads(study):
        start_preparing(study)


def preparing_job(study: Study) -> Job | None:
    """The one that is at work, or else the latest. One is started if a story's film has changed the sizes."""
    jobs = study.jobs.filter(task=task_name(prepare_material)).order_by("pk")
    if not (latest := jobs.last()) or latest.state == JobState.DONE:
        keep_alike(study)
    # The job that renders the study's stories is in the same lane.
    working = study.jobs.filter(lane=Job.Lane.RENDER, state__in=Job.UNFINISHED)
    return working.order_by("pk").first() or jobs.last()


def prepare_material(progress: Progress, study_id: int) -> None:
    study = Study.objects.get(pk=study_id)
    match_prompts(study)
    prepare_all({each: incoming_path(each) for each in waiting_media(study)}, progress)
    make_uploads_alike(study, progress)


def prepare_all(sources: dict[StudyMedia, Path], progress: Progress) -> None:
    """A file that cannot be used gets an `error`, and the others go on."""
    for number, (media, source) in enumerate(sources.items()):

        def report(*_: object, number: int = number) -> None:
            progress(STAGE, number, len(sources))

        report()
        if not media.has_own_file:
            _prepare(media, source, report)
        # The original still has its metadata. After an interruption it stays, so that the job can resume.
        shutil.rmtree(incoming_path(media).parent, ignore_errors=True)
    if sources:
        progress(STAGE, len(sources), len(sources))


def _prepare(media: StudyMedia, source: Path, progress: Progress) -> None:
    from compute.material.prepare import prepare

    try:
        path, preparation = prepare(source, media.study.folder / media.token, progress)
        facts = facts_of(path)
    except Exception as error:
        if is_disk_full(error) or str(error) == DISK_FULL:
            raise
        # One file on which a decoder fails must not hold up the others.
        if not isinstance(error, UserError):
            logger.exception("%s could not be prepared", media)
        media.error = str(error) if isinstance(error, UserError) else UNCONVERTIBLE
        row_of(media).filter(has_own_file=False).update(error=media.error)
        return
    adopt(media, path, preparation=preparation, as_uploaded=facts, **facts)
