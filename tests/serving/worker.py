"""Runs the `storyreel` command, whose workers run this too, and so know the tests' tasks."""

import sys

from storyapp.jobs import worker
from storyapp.jobs.lane import LaneProcess
from storyapp.jobs.registry import register
from storyapp.project import command

TASKS = ("process_id", "hold", "hold_in_parts", "hold_part", "download", "ingest_folder", "start_child")

if __name__ == "__main__":
    register({f"test-{name}": f"tests.serving.tasks.{name}" for name in TASKS})
    LaneProcess.command = [sys.executable, "-m", __spec__.name]
    (command if sys.argv[1] == "worker" else worker).main()
