"""Chooses the files of the first event from their times alone, before any has been decoded."""

from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from compute.arc.events.episodes import LONGEST_BREAK
from compute.arc.events.event import MAIN_EVENT_FILES
from compute.arc.events.linking import LONGEST_REST, OVERNIGHT
from compute.capture.names import natural_key

# Work is counted in small photos, of which a file's bytes add one for each of these.
BYTES_A_PHOTO = 10_000_000
# About fifteen seconds of one core.
MOST_WORK = 200
# With less than this left to read, all the stories follow within seconds anyway.
LEAST_REMAINING_WORK = 120


class UnreadFile(NamedTuple):
    path: Path
    size: int
    time: float | None = None

    @property
    def work(self) -> float:
        return 1 + self.size / BYTES_A_PHOTO


def is_long_wait(files: Sequence[UnreadFile]) -> bool:
    return _work(files) >= LEAST_REMAINING_WORK


def first_event(files: Sequence[UnreadFile]) -> list[UnreadFile]:
    """Of a long event, its first days or hours. None where reading them first would gain little."""
    chosen = _first_dated(files) or _first_folder(files)
    totals = accumulate(file.work for file in chosen)
    chosen = chosen[: max(MAIN_EVENT_FILES, sum(total <= MOST_WORK for total in totals))]
    return chosen if is_long_wait(list(set(files).difference(chosen))) else []


def _first_dated(files: Sequence[UnreadFile]) -> list[UnreadFile]:
    """A longer gap is surer to end an event, so a shorter one is used only where that leaves too much."""
    run = sorted((file for file in files if file.time is not None), key=lambda file: file.time or 0)
    for gap in (LONGEST_REST, OVERNIGHT, LONGEST_BREAK):
        ends = [at for at in range(1, len(run)) if (run[at].time or 0) - (run[at - 1].time or 0) > gap]
        run = _first_large([run[start:end] for start, end in pairwise([0, *ends, len(run)])]) or run
        if _work(run) <= MOST_WORK:
            break
    return run if len(run) >= MAIN_EVENT_FILES else []


def _first_folder(files: Sequence[UnreadFile]) -> list[UnreadFile]:
    named = sorted(files, key=lambda file: (file.path.parent, natural_key(file.path.name)))
    return _first_large([list(run) for _, run in groupby(named, lambda file: file.path.parent)])


def _first_large(runs: list[list[UnreadFile]]) -> list[UnreadFile]:
    return next((run for run in runs if len(run) >= MAIN_EVENT_FILES), [])


def _work(files: Sequence[UnreadFile]) -> float:
    return sum(file.work for file in files)
