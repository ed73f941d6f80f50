"""Hands jobs to django-q2 and runs them. A task is a function of `progress` and JSON keywords."""

import logging
import os
from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.utils.module_loading import import_string
from django_q.tasks import async_task

from compute.errors import UserError
from storyapp.jobs.stages import StageRecorder
from storyapp.models import Collection, Job

logger = logging.getLogger(__name__)
LONGEST_LABEL = Job._meta.get_field("label").max_length


def enqueue(
    task: Callable[..., Any],
    label: str,
    *,
    lane: str = Job.Lane.SLOW,
    collection: Collection | None = None,
    **arguments: Any,
) -> Job:
    """Work that is already waiting is not queued again."""
    work = {"task": f"{task.__module__}.{task.__name__}", "collection": collection}
    for waiting in Job.objects.filter(state=Job.State.QUEUED, **work):
        if waiting.arguments == arguments:
            return waiting
    job = Job.objects.create(label=label[:LONGEST_LABEL], lane=lane, arguments=arguments, **work)
    transaction.on_commit(lambda: send_to_worker(job))
    return job


def send_to_worker(job: Job) -> None:
    async_task(f"{__name__}.run_job", job.pk, cluster=str(job.lane))


def run_job(job_id: int) -> None:
    row = Job.objects.filter(pk=job_id)
    # The queue may deliver a job twice; only one delivery wins this update.
    if not row.filter(state=Job.State.QUEUED).update(state=Job.State.RUNNING, worker_pid=os.getpid()):
        return
    job = row.get()
    try:
        result = import_string(job.task)(StageRecorder(job_id), **job.arguments)
    except UserError as error:
        row.update(state=Job.State.FAILED, error=str(error))
    except Exception as error:
        logger.exception("Job %s failed", job_id)
        row.update(state=Job.State.FAILED, error=f"An unexpected fault stopped this work: {error!r}")
    else:
        row.update(state=Job.State.DONE, result=result)
