"""Small jobs for real workers to run, and ways to watch them."""

import os
import subprocess
import time
from pathlib import Path

from compute.files import written_by_rename
from compute.models.hub import fetch_model
from storyapp.jobs.registry import register, task_name
from storyapp.jobs.subtasks import distribute
from storyapp.models import Collection, Job
from storyapp.services.library.ingest import ingest


def registered(task):
    path = f"{task.__module__}.{task.__name__}"
    register({f"test-{task.__name__}": path})
    return task


def put(task, lane="slow", collection=None, **arguments):
    """Queue a job as if its message had been lost, which leaves the workers to find it."""
    return Job.objects.create(task=task_name(task), lane=lane, collection=collection, arguments=arguments)


def until(is_so, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := is_so()):
        assert time.monotonic() < deadline, list(Job.objects.values("state", "error", "worker"))
        time.sleep(0.05)
    return found


def state(job):
    job.refresh_from_db()
    return job.state


def starts(folder):
    """The process of each run of `hold` in this folder."""
    log = Path(folder, "starts")
    return [int(line) for line in log.read_text().split()] if log.exists() else []


@registered
def process_id(progress):
    return os.getpid()


@registered
def hold(progress, folder, reports=True):
    """Stays in the middle of writing `film` until `go` appears."""
    with written_by_rename(Path(folder, "film")) as scratch:
        scratch.write_text("half")
        with Path(folder, "starts").open("a") as log:
            print(os.getpid(), file=log)
        while not Path(folder, "go").exists():
            if reports:
                progress("Holding", 0, 1)
            time.sleep(0.05)
        scratch.write_text("whole")


@registered
def start_child(progress):
    subprocess.Popen(["sleep", "600"])


@registered
def hold_in_parts(progress, folders):
    distribute(hold_part, folders, 1, "Sharing", progress)


@registered
def hold_part(progress, items):
    hold(progress, *items)


@registered
def download(progress):
    fetch_model("owner/model", progress)


@registered
def ingest_folder(progress, collection_id, folder):
    ingest(Collection.objects.get(pk=collection_id), [folder], progress)
