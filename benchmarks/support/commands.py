"""Runs a command and measures what it cost."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

STORYREEL = [sys.executable, "-m", "storyapp.project.command"]
IDEATE = [*STORYREEL, "ideate", "--collection=Album", "--json"]
# The unit of ru_maxrss.
BYTES = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    wall: float
    cpu: float
    gigabytes: float  # The peak of its largest process.
    output: bytes


def measured(*command: object, **environment: str) -> Cost:
    words, started = list(map(str, command)), time.perf_counter()
    with subprocess.Popen(words, env=os.environ | environment, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), words)
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - started, cpu, usage.ru_maxrss * BYTES / 1e9, output)
