"""Makes sure that no job is left waiting for a worker that has gone."""

import os

from django_q.models import OrmQ

from storyapp.jobs.queue import send_to_worker
from storyapp.models import Job


def resume_jobs() -> None:
    """Call before the workers start. Tasks keep their finished work, so running one again resumes it."""
    OrmQ.objects.all().delete()
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
    unfinished.update(state=Job.State.QUEUED)
    for job in unfinished.reverse():
        send_to_worker(job)


def fail_abandoned_jobs() -> None:
    running = Job.objects.filter(state=Job.State.RUNNING)
    for pid in running.values_list("worker_pid", flat=True):
        if pid and not _is_alive(pid):
            running.filter(worker_pid=pid).update(
                state=Job.State.FAILED,
                error="The worker was killed, most likely for lack of memory. Finished work is kept.",
            )


def retry(job: Job) -> None:
    if Job.objects.filter(pk=job.pk, state=Job.State.FAILED).update(state=Job.State.QUEUED, error=""):
        send_to_worker(job)


def _is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except (ProcessLookupError, PermissionError):
        return False
    return True
