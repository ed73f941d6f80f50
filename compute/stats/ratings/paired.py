"""The t-test and Wilcoxon's test for every pair of methods."""

from collections import defaultdict
from itertools import combinations

import numpy as np
import pandas as pd
import pingouin
from scipy import stats

from compute.stats.inference import DECIMALS, NO_VARIANCE, holm, satterthwaite, t_test
from compute.stats.ratings.table import Ratings

EXACT_BELOW = 50
EXACT, APPROXIMATE = "exact", "normal approximation with continuity correction"


def paired_tests(ratings: Ratings) -> pd.DataFrame:
    """Pair by item where two methods share items, else by rater; failing both, compare them unpaired.

    Differences are a - b, and `w` is the sum of the ranks of the positive ones, out of `w_max`.
    """
    # A call to scipy costs milliseconds, so pairs are tested in batches. Exact tests are batched by size.
    batches: dict[tuple[str, int], dict[tuple[int, int], np.ndarray]] = defaultdict(dict)
    tests = []
    for a, b in combinations(range(len(ratings.method_names)), 2):
        if pairing := _pairing(ratings, a, b):
            unit, differences = pairing
            batches[unit, _exact_size(differences)][a, b] = differences
        else:
            tests += _unpaired(ratings, a, b)
    for (unit, exact_size), pairs in batches.items():
        tested = _paired(np.array(list(pairs.values())), exact_size > 0)
        tests += pd.DataFrame(list(pairs), columns=["a", "b"]).assign(unit=unit, **tested).to_dict("records")
    return _named(pd.DataFrame(tests), ratings) if tests else pd.DataFrame()


def _named(table: pd.DataFrame, ratings: Ratings) -> pd.DataFrame:
    table = table.sort_values(["a", "b"], ignore_index=True).rename(columns={"p": "p_t"})
    return table.assign(
        a=ratings.method_names[table["a"]],
        b=ratings.method_names[table["b"]],
        p_t_holm=holm(table["p_t"]),
        p_wilcoxon_holm=holm(table["p_wilcoxon"]),
    )


def _pairing(ratings: Ratings, a: int, b: int) -> tuple[str, np.ndarray] | None:
    """The unit, and the difference for every item or rater: NaN for those that lack one of the methods."""
    for unit, means in (("item", ratings.item_means), ("rater", ratings.rater_means)):
        differences = means[:, a] - means[:, b]
        shared, fewer = np.isfinite(differences).sum(), np.isfinite(means[:, [a, b]]).sum(axis=0).min()
        # Two methods may share a few items by chance, and those few are not representative.
        if shared > 1 and (unit == "rater" or 2 * shared >= fewer):
            return unit, differences
    return None


def _exact_size(differences: np.ndarray) -> int:
    """The number of pairs if it allows the exact test, else 0."""
    sizes = np.abs(differences[np.isfinite(differences)]).round(DECIMALS)
    return len(sizes) * bool(len(sizes) < EXACT_BELOW and sizes.all() and len(np.unique(sizes)) == len(sizes))


def _paired(differences: np.ndarray, exact: bool) -> dict[str, object]:
    """Test each row of differences against zero."""
    n = np.isfinite(differences).sum(axis=1)
    test = t_test(np.nanmean(differences, axis=1), np.nanvar(differences, axis=1, ddof=1) / n, n - 1)
    # Wilcoxon's test drops zeros, so zeros can pad the shorter rows.
    rounded = np.nan_to_num(np.sort(differences)[:, : n.max()]).round(DECIMALS)
    ranked = np.count_nonzero(rounded, axis=1)
    ranks = stats.rankdata(np.abs(rounded), axis=1) - (n.max() - ranked)[:, None]
    p = np.full(len(rounded), np.nan)
    if ranked.any():
        method = "exact" if exact else "asymptotic"
        p[ranked > 0] = stats.wilcoxon(rounded[ranked > 0], correction=True, method=method, axis=1).pvalue
    return {"n": n, "zeros": n - ranked, **test, "effect_size": test["t"] / np.sqrt(n)} | {
        "w": (ranks * (rounded > 0)).sum(axis=1),
        "w_max": ranked * (ranked + 1) / 2,
        "p_wilcoxon": p,
        "wilcoxon_method": EXACT if exact else APPROXIMATE,
    }


def _unpaired(ratings: Ratings, a: int, b: int) -> list[dict[str, object]]:
    """Welch's test and the rank-sum test, on video means or, where a method has one video, raters' means."""
    for means in (ratings.item_means, ratings.rater_means):
        x, y = (column[~np.isnan(column)].round(DECIMALS) for column in means[:, [a, b]].T)
        if min(len(x), len(y)) > 1:
            break
    else:
        return []
    parts = [(sample.var(ddof=1) / len(sample), len(sample) - 1) for sample in (x, y)]
    variance = np.asarray(parts[0][0] + parts[1][0])
    test = t_test(x.mean() - y.mean(), variance, satterthwaite(variance, *parts))
    exact = max(len(x), len(y)) < EXACT_BELOW and len(np.union1d(x, y)) == len(x) + len(y)
    ranked = stats.mannwhitneyu(x, y, method="exact" if exact else "asymptotic")
    effect_size = pingouin.compute_effsize(x, y) if variance > NO_VARIANCE else np.nan
    return [
        {"a": a, "b": b, "unit": "unpaired", "n": len(x) + len(y), "zeros": 0}
        | {name: float(value) for name, value in test.items()}
        | {"effect_size": effect_size, "w": ranked.statistic, "p_wilcoxon": ranked.pvalue}
        | {"w_max": len(x) * len(y), "wilcoxon_method": EXACT if exact else APPROXIMATE}
    ]
