"""Which scores lie on the scale."""

import numpy as np
import pandas as pd

from compute.stats.design.settings import Scale
from compute.stats.ratings.table import Ratings
from compute.stats.results import Analysis

COMMON_SCALES = ((1, 5), (0, 5), (1, 7), (1, 10), (0, 10), (0, 100))
MAX_CATEGORIES = 11
UNBOUNDED = (-np.inf, np.inf)


def scales_of(analysis: Analysis, scores: pd.DataFrame) -> dict[str, Scale]:
    """Each criterion's stated scale or, failing that, the narrowest usual one that holds its scores."""
    ranges = scores.groupby("criterion", observed=True)["score"].agg(["min", "max"])
    return {
        name: analysis.options.scales.get(name)
        or next((scale for scale in COMMON_SCALES if scale[0] <= low and high <= scale[1]), UNBOUNDED)
        for name, low, high in ranges.itertuples()
    }


def reversals(analysis: Analysis, scores: pd.DataFrame) -> dict[str, float]:
    """The sum of the scale's ends, for each criterion on which lower is better. NaN without a scale."""
    if not analysis.options.lower_is_better:
        return {}
    return {
        name: sum(scale)
        for name, scale in scales_of(analysis, scores).items()
        if analysis.direction(name) < 0
    }


def have_one_scale(analysis: Analysis, scores: pd.DataFrame) -> bool:
    """Whether criteria may be averaged. Unstated scales count as alike unless their sizes are far apart."""
    if np.isnan(list(reversals(analysis, scores).values())).any():
        return False
    if analysis.options.scales:
        return len(set(analysis.options.scales.values())) == 1
    tops = scores["score"].abs().groupby(scores["criterion"], observed=True).quantile(0.95)
    return tops.max() <= 3 * tops.min()


def on_scale(analysis: Analysis, rows: pd.DataFrame, scales: dict[str, Scale], whose: str) -> pd.DataFrame:
    """Count the scores that lie off their scale, and leave them out."""
    limits = pd.DataFrame(list(scales.values()), list(scales), ["low", "high"], float)
    low, high = limits.reindex(rows["criterion"]).to_numpy().T
    off = ((rows["score"] < low) | (rows["score"] > high)).to_numpy()
    if off.any():
        first = off.argmax()
        analysis.warnings.append(
            f"{whose.capitalize()} scores off the scale ({low[first]:g} to {high[first]:g}) were left out: "
            f"{off.sum()} of {len(rows)}."
        )
        analysis.add("off_scale", pd.DataFrame({"source": [whose], "n": [off.sum()]}))
    return rows[~off]


def score_counts(ratings: Ratings) -> pd.DataFrame:
    """How often each method got each score, on a scale of a few categories. Empty for any other."""
    if (ratings.score % 1).any() or np.ptp(ratings.score) >= MAX_CATEGORIES:
        return pd.DataFrame()
    scores, category = np.unique(ratings.score.astype(int), return_inverse=True)
    cells = pd.MultiIndex.from_product([ratings.method_names, scores], names=["method", "score"])
    n = np.bincount(ratings.method * len(scores) + category, minlength=len(cells))
    return cells.to_frame(index=False).assign(n=n, share=n / np.bincount(ratings.method).repeat(len(scores)))


def warn_of_outliers(analysis: Analysis, scores: pd.DataFrame) -> None:
    """A typo such as 55 for 5, or 99 for no answer, cannot be told from a score without a stated scale."""
    score, criterion = scores["score"], scores.groupby("criterion", observed=True)["score"]
    low, high = (criterion.transform("quantile", share) for share in (0.1, 0.9))
    outliers = score[(high > low) & ((score > high + 2 * (high - low)) | (score < low - 2 * (high - low)))]
    if len(outliers):
        analysis.warnings.append(
            f"Some scores lie far from the rest, such as {outliers.iloc[0]:g} ({len(outliers)} in all). They "
            "were kept; state the scale to leave out any that lie off it."
        )
