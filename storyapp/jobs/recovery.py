"""Requeues the jobs of dead workers, and resends lost queue messages.

Times are read off the database's clock, so machines need not agree on the time.
"""

import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import close_old_connections, transaction
from django.db.models import Exists, F, OuterRef
from django.db.models.functions import Now
from django_q.brokers import get_broker

from compute.files import remove_scratch_files
from storyapp.jobs.queue import dispatch
from storyapp.models import Job, JobState

logger = logging.getLogger(__name__)

# A worker that has sent no heartbeat for this long loses its jobs.
LEASE = timedelta(seconds=20)
MAX_INTERRUPTIONS = 3
KILLED = (
    f"The worker was killed {MAX_INTERRUPTIONS} times during this work, most likely for lack of memory "
    "or of a connection to the database. Finished work is kept."
)


def send_heartbeat(workers: Collection[str]) -> None:
    claimed = Job.objects.filter(state__in=Job.CLAIMED, worker__in=workers)
    # Checking first keeps an idle worker from taking SQLite's write lock.
    if claimed.exists():
        claimed.update(heartbeat_at=Now())


def release_expired_leases() -> None:
    expired = Job.objects.filter(state__in=Job.CLAIMED).exclude(heartbeat_at__gte=Now() - LEASE)
    for worker in set(expired.values_list("worker", flat=True)):
        release(worker, crashed=True)


def release(worker: str, *, crashed: bool) -> None:
    """Queue a dead worker's jobs again. One that keeps killing its worker fails instead."""
    claimed = Job.objects.filter(state__in=Job.CLAIMED, worker=worker)
    if not (lanes := set(claimed.values_list("lane", flat=True))):
        return
    remove_scratch_files(settings.DATA_ROOT, worker)
    with transaction.atomic():
        Job.objects.filter(parent__in=claimed).delete()
        claimed.filter(state=JobState.STOPPING).update(state=JobState.CANCELLED)
        if crashed:
            claimed.update(interruptions=F("interruptions") + 1)
        claimed.filter(interruptions__gte=MAX_INTERRUPTIONS).update(state=JobState.FAILED, error=KILLED)
        claimed.update(state=JobState.QUEUED)
    # The messages are then sent again in order, so no later job passes these.
    for lane in lanes:
        transaction.on_commit(get_broker(lane).purge_queue, robust=True)


def dispatch_waiting_jobs() -> None:
    """A message is lost if its worker dies or the broker is down, and used up if its job had to wait."""
    blocking = Job.objects.filter(
        state__in=Job.CLAIMED,
        lane__in=Job.ONE_AT_A_TIME,
        lane=OuterRef("lane"),
        collection=OuterRef("collection"),
    )
    waiting = Job.objects.filter(~Exists(blocking), state=JobState.QUEUED).order_by("pk")
    for lane in set(waiting.values_list("lane", flat=True)):
        if not get_broker(lane).queue_size():
            for job in waiting.filter(lane=lane):
                dispatch(job)


@contextmanager
def log_and_continue() -> Iterator[None]:
    """For one iteration of a monitoring loop, which must survive a full disk or a database restart."""
    try:
        close_old_connections()
        yield
    except Exception as error:
        logger.warning("The jobs could not be checked: %s", error)
