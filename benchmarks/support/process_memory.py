"""The peak memory of a process together with all that it has started. It reads /proc, so it needs Linux."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

SECONDS_BETWEEN_SAMPLES = 0.2


class Memory(NamedTuple):
    """In bytes."""

    proportional: int  # PSS: a page that several processes share counts once.
    resident: int  # RSS: it counts for each of them.


def peak_memory(pid: int, is_finished: Callable[[], bool]) -> Memory:
    peak = Memory(0, 0)
    while not is_finished():
        sizes = [_memory(each) for each in _family(pid)]
        peak = Memory(*(max(most, sum(now)) for most, *now in zip(peak, *sizes, strict=True)))
        time.sleep(SECONDS_BETWEEN_SAMPLES)
    return peak


def _family(pid: int) -> list[int]:
    parents = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            parents[int(path.parent.name)] = int(path.read_bytes().rpartition(b")")[2].split()[1])
    family = [pid]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return family


def _memory(pid: int) -> Memory:
    """Nothing for a process that has just ended."""
    with suppress(OSError, KeyError):
        sizes = dict(re.findall(r"^(\w+): +(\d+) kB", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M))
        return Memory(1024 * int(sizes["Pss"]), 1024 * int(sizes["Rss"]))
    return Memory(0, 0)
