"""The process that runs one lane's jobs: `python -m storyapp.jobs.worker LANE NAME PIPE LEASE`.

django-q2's own cluster forks, which is unsafe on macOS. So its three stages take turns in this one process.
"""

import logging
import os
import select
import signal
import sys
import threading
from contextlib import nullcontext
from queue import SimpleQueue
from types import SimpleNamespace

import django

from compute.files import write_as

logger = logging.getLogger(__name__)

# Models take every core; pages and participants' answers must still come first.
NICENESS = 10
# Searches are interactive, so their lane polls more often.
QUICK_POLL_SECONDS = 0.05
END_OF_QUEUE = "STOP"


def main() -> None:
    lane, name, pipe, lease_seconds = sys.argv[1:]
    # Before any thread starts, since on Linux each has a priority of its own.
    os.nice(NICENESS)
    threading.Thread(target=_exit_with_lease, args=[int(pipe), float(lease_seconds)], daemon=True).start()
    write_as(name)
    try:
        django.setup()
        _run_jobs(lane)
    except BaseException as error:
        logger.error("The %s worker stopped: %s", lane, error, exc_info=isinstance(error, Exception))
    finally:
        _exit()


def _run_jobs(lane: str) -> None:
    from django_q.brokers import get_broker
    from django_q.conf import Conf
    from django_q.monitor import monitor
    from django_q.pusher import pusher
    from django_q.worker import worker

    from storyapp.models import Job

    if lane == Job.Lane.QUICK:
        Conf.POLL = QUICK_POLL_SECONDS
    broker = get_broker(lane)
    tasks: SimpleQueue[object] = SimpleQueue()
    results: SimpleQueue[object] = SimpleQueue()
    poll_once = threading.Event()
    poll_once.set()
    # Jobs have no time limit, so nothing reads it.
    timer = SimpleNamespace(get_lock=nullcontext)
    while True:
        pusher(tasks, poll_once, broker)
        if not tasks.empty():
            tasks.put(END_OF_QUEUE)
            worker(tasks, results, timer)
            results.put(END_OF_QUEUE)
            monitor(results, broker)


def _exit_with_lease(pipe: int, seconds: float) -> None:
    """The pipe closes however the supervisor ends, and falls silent while it cannot reach the database."""
    while select.select([pipe], [], [], seconds)[0] and os.read(pipe, 1024):
        pass
    _exit()


def _exit() -> None:
    """Ends what a job started too. A normal exit would wait for its threads."""
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main()
