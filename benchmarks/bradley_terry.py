"""Bradley-Terry scores with intervals on 100,000 votes, against 1,000 resamples through evalica.

Ours is timed from a table of names to scores with two-way clustered intervals, as the median of five runs.
The peer is given its quickest form, a ready index and integer codes, and is refitted on 1,000 resamples of
the votes. Both sets of scores must agree. Needs `pip install evalica`.
Usage: python -m benchmarks.bradley_terry [RESAMPLES]; fewer than 1,000 are scaled up, and marked so.
"""

import statistics
import sys
import time
import timeit

import evalica
import numpy as np
import pandas as pd

from benchmarks.simulated_answers import VoteDesign
from compute.stats.bradley_terry import rank
from compute.stats.votes import Votes

VOTES = 100_000
RESAMPLES = 1000


def peer_scores(a: np.ndarray, b: np.ndarray, winners: np.ndarray, index: pd.Index) -> np.ndarray:
    fit = evalica.bradley_terry(a.tolist(), b.tolist(), winners.tolist(), index=index)
    scores = np.log(fit.scores.sort_index().to_numpy())
    return scores - scores.mean()


def main(resamples: int = RESAMPLES) -> None:
    rng = np.random.default_rng(0)
    design = VoteDesign(methods=10, items=50, raters=2000, raters_a_pair=45, step=0.2, ties=0.1)
    rows = design.draw(rng).sample(VOTES, random_state=0)
    ours = statistics.median(timeit.repeat(lambda: rank(Votes.from_rows(rows)).scores(), number=1, repeat=5))

    votes = Votes.from_rows(rows)
    outcomes = np.array([evalica.Winner.Y, evalica.Winner.Draw, evalica.Winner.X], object)
    winners, index = outcomes[(2 * votes.won).astype(int)], pd.Index(range(len(votes.methods)))
    np.testing.assert_allclose(peer_scores(votes.a, votes.b, winners, index), rank(votes).score, atol=1e-4)
    started = time.perf_counter()
    for _ in range(resamples):
        drawn = rng.integers(VOTES, size=VOTES)
        peer_scores(votes.a[drawn], votes.b[drawn], winners[drawn], index)
    peer = (time.perf_counter() - started) * RESAMPLES / resamples

    scaled = f" (scaled from {resamples})" * (resamples != RESAMPLES)
    print(f"Storyreel {ours:.3f} s; evalica {peer:.1f} s{scaled}; {peer / ours:.0f} times as fast")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
