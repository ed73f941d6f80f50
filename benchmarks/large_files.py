"""How long does it take to read large files of answers, in three layouts?

The files are simulated ratings. Only reading is timed, without the analysis.
Usage: python -m benchmarks.large_files
"""

import time

import numpy as np

from benchmarks.support.reporting import figure
from compute.stats.reading.answers import read
from compute.testing.simulated_answers import RatingDesign


def main() -> None:
    design = RatingDesign(methods=4, stories=250, raters=1000, raters_per_video=1000)
    rows = design.draw(np.random.default_rng(0)).round({"score": 0})
    form = rows.pivot_table("score", "rater", ["item", "method"]).astype(int)
    form.columns = [f"Clip {number}" for number in range(form.shape[1])]
    files = {
        "a long CSV file": (rows.to_csv(index=False), len(rows)),
        "JSON Lines": (rows[:400_000].to_json(orient="records", lines=True), 400_000),
        "a form of 1,000 questions": (form.assign(Timestamp="3/1/2026 10:00").to_csv(index=False), len(rows)),
    }
    for label, (text, count) in files.items():
        started = time.perf_counter()
        answers = read({"answers": text.encode()}).certain_answers()
        seconds = time.perf_counter() - started
        assert len(answers.rows) == count
        figure(
            f"Reading {count:,} ratings from {label}, {len(text) / 2**20:.0f} MB", seconds, "s", at_most=10
        )


if __name__ == "__main__":
    main()
