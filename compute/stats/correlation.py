"""How closely a judge's or a metric's scores follow people's, with 95% intervals."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from compute.stats.inference import DECIMALS, LARGE_DF, NO_VARIANCE, half_width, wilson

MIN_PAIRS = 3
CORRELATIONS = ("pearson", "spearman", "kendall")
# The jackknife leaves out one group of items at a time. More groups would only cost time.
JACKKNIFE_GROUPS = 20
Measures = dict[str, float]


def correlations(people: ArrayLike, judge: ArrayLike, items: ArrayLike | None = None) -> Measures:
    """Intervals are on Fisher's z, and no narrower than a jackknife over items gives.

    Its variances are Bonett and Wright's for Spearman's and Fieller's for Kendall's coefficient.
    """
    x, y = (np.asarray(values, float).round(DECIMALS) for values in (people, judge))
    n, values = len(x), _coefficients(x, y)
    variance = np.array([1, 1 + values[1] ** 2 / 2, 0.437]) / np.maximum(n - np.array([3, 3, 4]), 1e-9)
    # The z of a perfect coefficient is infinite. Ranks come in steps, so it is taken half a step lower.
    limit = 1 - np.array([1e-12, 6 / max(n**3 - n, 6), 2 / max(n**2 - n, 2)])
    margin = half_width(variance, LARGE_DF)
    if items is not None and (groups := pd.factorize(np.asarray(items))[0] % JACKKNIFE_GROUPS).any():
        rest = np.array([_coefficients(x[groups != g], y[groups != g]) for g in range(groups.max() + 1)])
        spread = np.arctanh(rest.clip(-limit, limit)).var(axis=0) * groups.max()
        margin = np.fmax(margin, half_width(spread, groups.max()))
    measures: Measures = {"n": n}
    for name, *parts in zip(CORRELATIONS, values, margin, limit, strict=True):
        measures |= _named(name, *_fisher_interval(*parts))
    return measures


def _coefficients(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    if len(x) < MIN_PAIRS or not (np.ptp(x) and np.ptp(y)):
        return np.full(3, np.nan)
    linear = np.corrcoef([x, y, stats.rankdata(x), stats.rankdata(y)])
    return np.array([linear[0, 1], linear[2, 3], _tau(x, y)])


def _tau(x: np.ndarray, y: np.ndarray) -> float:
    return stats.kendalltau(x, y, method="asymptotic" if len(x) > 2 else "exact").statistic


def _fisher_interval(value: float, margin: float, limit: float) -> tuple[float, float, float]:
    low, high = np.tanh(np.arctanh(np.clip(value, -limit, limit)) + np.array([-margin, margin]))
    return value, min(low, value), max(high, value)


def _named(name: str, value: float, low: float, high: float) -> Measures:
    return {name: float(value), f"{name}_ci_low": float(low), f"{name}_ci_high": float(high)}


def hits(people_lead: np.ndarray, judge_lead: np.ndarray) -> np.ndarray:
    """1 where the judge orders a pair as people do, a half where it ties, and NaN where people tie."""
    people, judge = (np.sign(lead.round(DECIMALS)) for lead in (people_lead, judge_lead))
    return np.where(people == 0, np.nan, (1 + people * judge) / 2)


def accuracy_within_items(right: np.ndarray, pairs: np.ndarray) -> Measures:
    """From each item's hits and pairs. Wilson's interval allows for the pairs of an item being alike."""
    right, pairs = right[pairs > 0], pairs[pairs > 0]
    total, items = pairs.sum(), len(pairs)
    if not total:
        return {"pairs": 0} | _named("accuracy", np.nan, np.nan, np.nan)
    share = right.sum() / total
    variance = np.square(right - share * pairs).sum() / total**2 * items / max(items - 1, 1)
    varies = variance > NO_VARIANCE
    size, df = (share * (1 - share) / variance, items - 1) if varies else (items, LARGE_DF)
    # Never narrower than for independent pairs.
    size = min(size, total * (half_width(1, df) / half_width(1, LARGE_DF)) ** 2)
    return {"pairs": int(total)} | _named("accuracy", share, *map(float, wilson(share, size, df)))


def accuracy_of_all_pairs(people: ArrayLike, judge: ArrayLike) -> Measures:
    """Accuracy is Somers' D on a scale from 0 to 1, and has the interval of Kendall's coefficient."""
    x, y = (np.asarray(values, float).round(DECIMALS) for values in (people, judge))
    pairs, judged = _untied_pairs(x), _untied_pairs(y)
    if not pairs:
        return accuracy_within_items(np.zeros(0), np.zeros(0))
    somers = _tau(x, y) * np.sqrt(judged / pairs) if judged else 0
    margin = float(half_width(0.437 / max(len(x) - 4, 1e-9), LARGE_DF))
    shares = (1 + np.array(_fisher_interval(round(somers, 12), margin, 1 - 1 / pairs))) / 2
    return {"pairs": pairs} | _named("accuracy", *shares)


def _untied_pairs(values: np.ndarray) -> int:
    return int(len(values) ** 2 - np.square(np.unique(values, return_counts=True)[1]).sum()) // 2


def by_method(people: pd.Series, judge: pd.Series) -> dict[str, object]:
    """Every measure between two scores of each method, over the methods that have both."""
    both = pd.concat([people, judge], axis=1).dropna().to_numpy().T
    return {"level": "method", **correlations(*both), **accuracy_of_all_pairs(*both)}
