"""How a benchmark hands its figures to the table that `make bench` prints. Each is also printed at once."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

ROWS_FILE_VARIABLE = "STORYREEL_BENCHMARK_ROWS"


@dataclass(frozen=True)
class FigureRow:
    work: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    is_met: bool = True

    @property
    def verdict(self) -> str:
        return self.target and f"{self.target}: {'met' if self.is_met else 'MISSED'}"


def figure(
    work: str, value: float, unit: str = "", at_most: float | None = None, at_least: float | None = None
) -> None:
    """A figure that has no peer, with its target if it has one."""
    _record(FigureRow(work, _shown(value, unit), "", "", *_target(value, unit, at_most, at_least)))


def versus(
    work: str, ours: float, peer: str, theirs: float, unit: str, at_least: float | None = None
) -> None:
    """A cost, such as seconds or errors, beside a peer's. The ratio is theirs over ours."""
    ratio = theirs / ours if ours else float("inf") if theirs else 1
    cells = _shown(ours, unit), f"{peer}: {_shown(theirs, unit)}", _shown(ratio, "x")
    _record(FigureRow(work, *cells, *_target(ratio, "x", None, at_least)))


def _target(value: float, unit: str, at_most: float | None, at_least: float | None) -> tuple[str, bool]:
    bounds = {"at least": at_least, "at most": at_most}
    words = ", ".join(f"{name} {_shown(bound, unit)}" for name, bound in bounds.items() if bound is not None)
    return words, bool((at_least is None or value >= at_least) and (at_most is None or value <= at_most))


def _shown(value: float, unit: str) -> str:
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return number + (unit if unit in ("", "x", "%") else f" {unit}")


def _record(row: FigureRow) -> None:
    print(" | ".join(filter(None, [row.work, row.ours, row.peer, row.ratio, row.verdict])), flush=True)
    if name := os.environ.get(ROWS_FILE_VARIABLE):
        with Path(name).open("a", encoding="utf-8") as file:
            print(json.dumps(asdict(row)), file=file)
