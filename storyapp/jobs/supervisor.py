"""Starts and restarts this machine's workers, and sends their heartbeats."""

import time
from collections.abc import Callable, Sequence

from storyapp.jobs import recovery
from storyapp.jobs.lane import LaneProcess
from storyapp.models import Job, JobState

POLL_SECONDS = 1
# A job notices a cancel when it next reports progress. One that reports none is killed.
CANCEL_TIMEOUT_SECONDS = 10
# The slow lane's models hold gigabytes, and nobody waits for its jobs to start at once.
SLOW_IDLE_SECONDS = 20


class Supervisor:
    """Sends the heartbeats itself, since a worker may spend minutes in one call to a model."""

    def __init__(self, lanes: Sequence[str]) -> None:
        self.lanes = lanes
        self.live: dict[str, LaneProcess] = {}
        # Names whose jobs are still to be released, and whether each crashed.
        self.dead: dict[str, bool] = {}
        self.stopping_since: dict[int, float] = {}
        self.heartbeat_at = self.slow_needed_at = time.monotonic()

    def run_while(self, should_run: Callable[[], bool]) -> None:
        try:
            while should_run():
                with recovery.log_and_continue():
                    self._check()
                time.sleep(POLL_SECONDS)
        finally:
            for name in list(self.live):
                self._kill(name, crashed=False)
            with recovery.log_and_continue():
                self._release()

    def _check(self) -> None:
        # Once the lease has expired, the jobs may be running elsewhere.
        lease_expired = time.monotonic() - self.heartbeat_at > recovery.LEASE.total_seconds()
        for name, worker in list(self.live.items()):
            if lease_expired or worker.process.poll() is not None:
                self._kill(name, crashed=not lease_expired)
        self._send_heartbeat()
        self._enforce_cancels()
        self._stop_idle()
        self._release()
        recovery.release_expired_leases()
        self._start_needed()
        recovery.dispatch_waiting_jobs()

    def _send_heartbeat(self) -> None:
        # Read first, since a heartbeat that waited for the network is already old.
        sent_at = time.monotonic()
        recovery.send_heartbeat(list(self.live))
        self.heartbeat_at = sent_at
        for worker in self.live.values():
            worker.renew_lease()

    def _start_needed(self) -> None:
        """A lane takes no memory until its first job."""
        stopped = set(self.lanes) - {worker.lane for worker in self.live.values()}
        waiting = Job.objects.filter(state=JobState.QUEUED, lane__in=stopped)
        for lane in set(waiting.values_list("lane", flat=True)):
            worker = LaneProcess(lane, recovery.LEASE)
            self.live[worker.name] = worker

    def _stop_idle(self) -> None:
        """A job that it claims at that moment is released, and runs in the next worker."""
        slow = [name for name, worker in self.live.items() if worker.lane == Job.Lane.SLOW]
        if not slow or Job.objects.filter(lane=Job.Lane.SLOW, state__in=Job.UNFINISHED).exists():
            self.slow_needed_at = time.monotonic()
        elif time.monotonic() - self.slow_needed_at > SLOW_IDLE_SECONDS:
            self._kill(slow[0], crashed=False)

    def _enforce_cancels(self) -> None:
        stopping = Job.objects.filter(state=JobState.STOPPING, worker__in=list(self.live))
        workers, now = dict(stopping.values_list("pk", "worker")), time.monotonic()
        self.stopping_since = {pk: self.stopping_since.get(pk, now) for pk in workers}
        for name in {
            workers[pk] for pk, since in self.stopping_since.items() if now - since > CANCEL_TIMEOUT_SECONDS
        }:
            self._kill(name, crashed=False)

    def _kill(self, name: str, *, crashed: bool) -> None:
        self.live.pop(name).kill()
        self.dead[name] = crashed

    def _release(self) -> None:
        for name, crashed in list(self.dead.items()):
            recovery.release(name, crashed=crashed)
            del self.dead[name]
