"""Real worker processes, and real kills."""

import os
import signal
import socket
import sys
import time
from datetime import timedelta

import pytest

from storyapp.jobs.lane import LaneProcess
from storyapp.jobs.queue import cancel
from storyapp.jobs.supervisor import Supervisor
from storyapp.models import Job
from tests.serving.tasks import download, hold, process_id, put, start_child, starts, state, until

pytestmark = pytest.mark.slow


def files(folder):
    return sorted(path.name for path in folder.iterdir())


def test_short_work_passes_a_long_job_and_finds_its_worker_warm(start_worker, home):
    start_worker()
    long = put(hold, folder=str(home / "long"))
    until(lambda: starts(home / "long"))

    short = [put(process_id, lane) for lane in ("render", "footage", "quick", "render")]

    until(lambda: all(state(job) == "done" for job in short))
    assert state(long) == "running"
    assert short[0].result == short[3].result


def test_only_the_slow_lanes_worker_is_stopped_once_idle(transactional_db, monkeypatch):
    monkeypatch.setattr("storyapp.jobs.supervisor.SLOW_IDLE_SECONDS", 0)
    monkeypatch.setattr(LaneProcess, "command", [sys.executable, "-c", "import time; time.sleep(60)"])
    supervisor, lanes = Supervisor(["slow", "quick"]), []
    jobs = [Job.objects.create(task="test-process_id", lane=lane) for lane in supervisor.lanes]
    monkeypatch.setattr("storyapp.jobs.recovery.dispatch_waiting_jobs", lambda: None)

    def should_run():
        lanes.append({worker.lane for worker in supervisor.live.values()})
        if len(lanes) == 3:
            Job.objects.filter(pk__in=[job.pk for job in jobs]).update(state="done")
        return len(lanes) < 4

    supervisor.run_while(should_run)

    assert lanes[2:] == [{"slow", "quick"}, {"quick"}]


def test_a_killed_job_resumes_and_one_that_keeps_dying_fails(start_worker, home):
    start_worker("slow")
    once, always = home / "once", home / "always"
    resumed, hopeless = put(hold, folder=str(once)), put(hold, folder=str(always))

    os.kill(until(lambda: starts(once))[0], signal.SIGKILL)
    # The job that was waiting behind it still waits.
    until(lambda: starts(once)[1:] or starts(always))
    assert not starts(always)
    (once / "go").touch()
    for count in range(3):
        os.kill(until(lambda count=count: starts(always)[count:])[0], signal.SIGKILL)

    until(lambda: (state(resumed), state(hopeless)) == ("done", "failed"))
    assert (files(once), (once / "film").read_text()) == (["film", "go", "starts"], "whole")
    assert "killed 3 times" in hopeless.error
    assert (len(starts(once)), len(starts(always)), files(always)) == (2, 3, ["starts"])


def test_a_worker_killed_while_idle_is_replaced(start_worker):
    start_worker("slow")
    first = put(process_id)
    until(lambda: state(first) == "done")

    os.kill(first.result, signal.SIGKILL)
    second = put(process_id)

    until(lambda: state(second) == "done")


def test_cancelling_stops_even_a_job_that_never_reports(start_worker, home):
    start_worker("slow", "render")
    heeding, deaf = home / "heeding", home / "deaf"
    jobs = [put(hold, folder=str(heeding)), put(hold, "render", folder=str(deaf), reports=False)]
    until(lambda: starts(heeding) and starts(deaf))

    for job in jobs:
        cancel(job)

    until(lambda: all(state(job) == "cancelled" for job in jobs))
    assert files(heeding) == files(deaf) == ["starts"]
    # Only the job that never reports cost its worker, and the models that it had loaded.
    later = put(process_id)
    until(lambda: state(later) == "done")
    assert [later.result] == starts(heeding)


def test_stopping_the_worker_hands_its_job_back(start_worker, home):
    worker = start_worker("slow")
    job = put(hold, folder=str(home / "work"))
    until(lambda: starts(home / "work"))

    worker.terminate()

    assert worker.wait(30) == 0
    assert (state(job), job.interruptions, files(home / "work")) == ("queued", 0, ["starts"])


def test_a_killed_supervisor_leaves_neither_workers_nor_their_children(start_worker, home):
    supervisor = start_worker()
    child, _ = put(start_child), put(hold, "render", folder=str(home / "work"), reports=False)
    until(lambda: state(child) == "done" and starts(home / "work"))

    supervisor.kill()

    # They all share its output, which ends only when the last of them has.
    supervisor.communicate(timeout=30)
    assert supervisor.stdout.closed


def test_a_worker_ends_itself_when_its_lease_is_not_renewed(start_worker, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "storyapp.project.settings")
    worker = LaneProcess("slow", timedelta(seconds=1.5))
    for _ in range(20):
        worker.renew_lease()
        time.sleep(0.1)
    assert worker.process.poll() is None

    assert worker.process.wait(30) == -signal.SIGKILL
    worker.kill()


def test_a_failed_download_fails_the_job_with_its_cause(start_worker, monkeypatch, tmp_path):
    # Bound but not listening, so every connection is refused.
    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "models"))
        start_worker("slow")
        job = put(download)

        until(lambda: state(job) == "failed")

    assert job.error.startswith("The model owner/model could not be downloaded: ")
