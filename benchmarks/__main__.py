"""Runs the benchmarks, each in a process of its own, and prints their figures as one Markdown table.

A benchmark is any module here that can be run. Its peak memory is that of its largest process, which may be
the peer's. Progress goes to standard error.
Usage: python -m benchmarks [NAME...]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from tabulate import tabulate

from benchmarks.support.commands import BYTES
from benchmarks.support.reporting import ROWS_FILE_VARIABLE, FigureRow

HEADINGS = ("Benchmark", "Work", "Storyreel", "Peer", "Ratio", "Target", "Wall time", "Peak memory")


@dataclass(frozen=True)
class BenchmarkRun:
    name: str
    rows: list[FigureRow]
    seconds: float
    megabytes: float

    def lines(self) -> list[list[str]]:
        first, *others = [[row.work, row.ours, row.peer, row.ratio, row.verdict] for row in self.rows]
        costs = f"{self.seconds:,.0f} s", f"{self.megabytes:,.0f} MB"
        return [[f"`{self.name}`", *first, *costs], *(["", *cells, "", ""] for cells in others)]


def benchmarks_in(folder: Path) -> list[str]:
    scripts = (path for path in sorted(folder.glob("*.py")) if not path.name.startswith("_"))
    return [path.stem for path in scripts if 'if __name__ == "__main__"' in path.read_text("utf-8")]


def run(folder: Path, name: str) -> BenchmarkRun:
    print(f"\n## {name}", file=sys.stderr, flush=True)
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as file:
        command = [sys.executable, "-m", f"{folder.name}.{name}"]
        environment = os.environ | {ROWS_FILE_VARIABLE: file.name}
        started = time.perf_counter()
        with subprocess.Popen(command, cwd=folder.parent, env=environment, stdout=sys.stderr) as process:
            _, status, usage = os.wait4(process.pid, 0)
        rows = [FigureRow(**json.loads(line)) for line in file]
    if status or not rows:
        reason = f"exit status {os.waitstatus_to_exitcode(status)}" if status else "it reported nothing"
        rows.append(FigureRow(f"FAILED: {reason}", "", is_met=False))
    return BenchmarkRun(name, rows, time.perf_counter() - started, usage.ru_maxrss * BYTES / 2**20)


def main(folder: Path, arguments: list[str]) -> int:
    """1 if a benchmark failed or missed a target."""
    known = benchmarks_in(folder)
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"all, or some of: {', '.join(known)}")
    names = parser.parse_args(arguments).names or known
    if unknown := [name for name in names if name not in known]:
        parser.error(f"There is no benchmark {unknown[0]}. They are {', '.join(known)}.")
    runs = [run(folder, name) for name in names]
    lines = [line for each in runs for line in each.lines()]
    print(tabulate(lines, HEADINGS, "github", disable_numparse=True))
    faults = sum(not row.is_met for each in runs for row in each.rows)
    print(f"\n{sum(each.seconds for each in runs) / 60:.1f} minutes in all. Missed or failed: {faults}.")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(Path(__file__).parent, sys.argv[1:]))
