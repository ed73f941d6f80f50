"""Intervals and tests from an estimate, its variance and its degrees of freedom, a table at a time."""

import numpy as np
import pandas as pd
import pingouin
from numpy.typing import ArrayLike
from scipy import special

from compute.stats.levels import ALPHA

# Smaller variances are rounding error: everyone gave the same answer, which supports no interval.
NO_VARIANCE = 1e-18
# Stands for the infinite degrees of freedom of a variance that a model gives.
LARGE_DF = 1e9
# Equal means can differ in their last bits. Rounding them to this keeps them tied.
DECIMALS = 9


def standard_error(variance: ArrayLike) -> np.ndarray:
    return np.sqrt(np.where(np.greater(variance, NO_VARIANCE), variance, np.nan))


def half_width(variance: ArrayLike, df: ArrayLike) -> np.ndarray:
    distinct, position = np.unique(df, return_inverse=True)
    return -special.stdtrit(distinct, ALPHA / 2)[position] * standard_error(variance)


def t_test(difference: ArrayLike, variance: ArrayLike, df: ArrayLike) -> dict[str, np.ndarray]:
    difference, margin = np.asarray(difference), half_width(variance, df)
    t = difference / standard_error(variance)
    return {
        "difference": difference,
        "ci_low": difference - margin,
        "ci_high": difference + margin,
        "variance": np.asarray(variance),
        "t": t,
        "df": np.broadcast_to(df, t.shape),
        "p": 2 * special.stdtr(df, -np.abs(t)),
    }


def satterthwaite(total: np.ndarray, *parts: tuple[ArrayLike, ArrayLike]) -> np.ndarray:
    """Degrees of freedom of a variance that was put together from (variance, df) parts."""
    spread = sum(np.square(variance) / np.maximum(df, 1) for variance, df in parts)
    return np.maximum(np.square(total) / spread, 1)


def wilson(share: ArrayLike, size: ArrayLike, df: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's interval for a share of `size` independent answers."""
    share, weight = np.asarray(share), half_width(1, df) ** 2 / np.asarray(size)
    centre, margin = share + weight / 2, np.sqrt(weight * share * (1 - share) + weight**2 / 4)
    return np.clip((centre - margin) / (1 + weight), 0, share), np.clip(
        (centre + margin) / (1 + weight), share, 1
    )


def holm(p: pd.Series, tests: int = 0) -> np.ndarray:
    """Adjust a family of p-values, or some of a family of `tests`. Missing values do not count."""
    family = np.r_[p.to_numpy(float), np.ones(max(tests - len(p), 0))]
    return pingouin.multicomp(family, method="holm")[1][: len(p)] if p.notna().any() else p.to_numpy()


def of_differences(covariance: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The variance of estimate a minus estimate b, for each pair of positions."""
    return covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
