"""Do 95% intervals cover the truth 95% of the time, and do tests at 5% err 5% of the time?

Each design is drawn many times from a model whose truth is known, with a fixed seed, and goes through
the functions that the analysis calls.
Every design's rates are printed. The figures are their means over the designs, for which the usual 200 draws
are enough. One design's rate needs 1,000 for a standard error of 0.7 points.
Usage: python -m benchmarks.calibration [DRAWS [WORD]], for the designs that hold WORD.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.support.reporting import figure
from compute.testing.calibration import SIMULATIONS, rates


def main(draws: str = "200", word: str = "") -> None:
    chosen = [name for name in SIMULATIONS if word in name]
    every: list[tuple[str, float]] = []
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        for name, found in zip(chosen, pool.map(partial(rates, draws=int(draws)), chosen), strict=True):
            print(f"{name}: " + "; ".join(f"{label} {rate:.1%}" for label, rate in found.items()), flush=True)
            every += found.items()
    for work, labels, least, most in [
        ("95% intervals that cover the truth", "covered", 93, 97),
        ("False positives at 5%", ("false: headline", "false: difference"), 3, 7),
    ]:
        if shares := [rate for label, rate in every if label.startswith(labels)]:
            figure(f"{work}, simulated", 100 * np.mean(shares), "%", at_least=least, at_most=most)


if __name__ == "__main__":
    main(*sys.argv[1:])
