import subprocess
import sys

import pytest

from compute.errors import UserError
from storyapp.jobs.queue import enqueue, run_job
from storyapp.jobs.recovery import fail_abandoned_jobs, resume_jobs, retry
from storyapp.models import Collection, Job

pytestmark = pytest.mark.django_db


def add_collection(progress, name):
    progress("Adding", 0, 1)
    if Collection.objects.filter(name=name).exists():
        raise UserError(f"{name} is taken.")
    Collection.objects.create(name=name)
    progress("Adding", 1, 1)
    return name


@pytest.fixture
def job():
    return enqueue(add_collection, "Adding", name="Trip")


def outcome(job):
    job.refresh_from_db()
    return job.state, job.error


def test_a_job_delivered_twice_runs_once(job):
    run_job(job.pk)
    run_job(job.pk)

    assert outcome(job) == ("done", "")
    assert job.result == "Trip"
    assert [(stage["name"], stage["done"], stage["total"]) for stage in job.stages] == [("Adding", 1, 1)]


def test_waiting_work_is_not_queued_again(job):
    assert enqueue(add_collection, "Adding", name="Trip") == job
    assert enqueue(add_collection, "Adding", name="Other") != job


def test_a_failed_job_names_its_cause_and_can_be_tried_again(job):
    taken = Collection.objects.create(name="Trip")
    run_job(job.pk)
    assert outcome(job) == ("failed", "Trip is taken.")

    taken.delete()
    retry(job)

    assert outcome(job) == ("done", "")


def test_a_job_cut_off_by_a_stop_resumes(job):
    Job.objects.update(state=Job.State.RUNNING)

    resume_jobs()

    assert outcome(job) == ("done", "")


def test_a_job_fails_once_its_worker_has_gone(job):
    with subprocess.Popen(
        [sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE
    ) as worker:
        Job.objects.update(state=Job.State.RUNNING, worker_pid=worker.pid)
        fail_abandoned_jobs()
        assert outcome(job) == ("running", "")

    fail_abandoned_jobs()

    assert outcome(job)[0] == "failed"
