"""Run by `benchmarks.bradley_terry` in the peer's own environment. Prints its scores and time as JSON."""

import json
import sys
import time

import evalica
import numpy as np
import pandas as pd

with np.load(sys.argv[1]) as votes:
    a, b, won = votes["a"], votes["b"], votes["won"]
winners = np.array([evalica.Winner.Y, evalica.Winner.Draw, evalica.Winner.X], object)[(2 * won).astype(int)]
index = pd.Index(np.union1d(a, b).tolist())


def scores(rows: np.ndarray | slice) -> np.ndarray:
    fit = evalica.bradley_terry(a[rows].tolist(), b[rows].tolist(), winners[rows].tolist(), index=index)
    logs = np.log(fit.scores.sort_index().to_numpy())
    return logs - logs.mean()


whole, random = scores(slice(None)), np.random.default_rng(0)
started = time.perf_counter()
for _ in range(int(sys.argv[2])):
    scores(random.integers(len(a), size=len(a)))
print(json.dumps({"scores": whole.tolist(), "seconds": time.perf_counter() - started}))
