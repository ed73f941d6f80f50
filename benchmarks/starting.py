"""How long do `--help`, `analyze` on a small file, and a restart to the first page take?

Each is a new process, timed by the clock as the median of three after one that is not counted. The server
restarts with its workers on a data folder that it has served before, and is timed until its first page has
arrived. Usage: python -m benchmarks.starting
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.support.live_study import Browser, serving
from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import start_django
from compute.testing.simulated_answers import RatingDesign

RUNS = 3


def command_seconds(*arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "storyapp.project.command", *arguments], check=True, capture_output=True
    )
    return time.perf_counter() - started


def restart_seconds() -> float:
    started = time.perf_counter()
    with serving() as port:
        status, _, _ = Browser(port)("/")
        assert status == 200
        return time.perf_counter() - started


def usual(seconds: Callable[[], float]) -> float:
    _, *later = (seconds() for _ in range(1 + RUNS))
    return statistics.median(later)


def main() -> None:
    start_django()
    from studies.testing.stored import on_three_criteria

    figure("`storyreel --help`", usual(partial(command_seconds, "--help")), "s", at_most=0.5)
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        on_three_criteria(RatingDesign(step=0.3), np.random.default_rng(0)).to_csv(file.name, index=False)
        figure(
            "`analyze` on 900 ratings", usual(partial(command_seconds, "analyze", file.name)), "s", at_most=3
        )
    figure("A restart to the first page", usual(restart_seconds), "s", at_most=5)


if __name__ == "__main__":
    main()
