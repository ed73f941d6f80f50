"""Starts and stops the django-q2 workers that go with a web server."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from storyapp.jobs.recovery import fail_abandoned_jobs, resume_jobs
from storyapp.models import Job

SECONDS_BETWEEN_CHECKS = 5


@contextmanager
def running_workers() -> Iterator[None]:
    resume_jobs()
    stopped = threading.Event()
    with ExitStack() as stack:
        for lane in Job.Lane.values:
            stack.enter_context(_worker(lane))
        threading.Thread(target=_watch, args=[stopped], daemon=True).start()
        stack.callback(stopped.set)
        yield


@contextmanager
def _worker(lane: str) -> Iterator[None]:
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "storyapp.project.command", "worker"],
        env=os.environ | {"Q_CLUSTER_NAME": lane},
        stdin=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            yield
        finally:
            # A polite stop would wait for the running job. That job resumes at the next start.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def _watch(stopped: threading.Event) -> None:
    while not stopped.wait(SECONDS_BETWEEN_CHECKS):
        fail_abandoned_jobs()
