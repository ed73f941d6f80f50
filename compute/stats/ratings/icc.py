"""The six intraclass correlations, in McGraw and Wong's notation, with 95% intervals."""

import numpy as np
import pandas as pd
import pingouin
from scipy import stats

from compute.stats.codes import group_means
from compute.stats.inference import NO_VARIANCE, satterthwaite
from compute.stats.levels import ALPHA
from compute.stats.ratings.variance import two_way_components

FORMS = {
    "ICC(1,1)": "one-way random effects, single rater",
    "ICC(A,1)": "two-way random effects, absolute agreement, single rater",
    "ICC(C,1)": "two-way, consistency, single rater",
    "ICC(1,k)": "one-way random effects, mean of k raters",
    "ICC(A,k)": "two-way random effects, absolute agreement, mean of k raters",
    "ICC(C,k)": "two-way, consistency, mean of k raters",
}
ESTIMATE = ["value", "ci_low", "ci_high"]

pingouin.options["round.column.CI95"] = None


def intraclass(score: np.ndarray, video: np.ndarray, rater: np.ndarray) -> pd.DataFrame:
    """One row for each form that the design supports; none if it supports no form.

    Videos and raters are codes from 0, with at most one score for each combination.
    """
    videos, raters = video.max() + 1, rater.max() + 1
    if videos < 2 or len(score) < max(videos + 2, 5) or score.var() < NO_VARIANCE:
        return pd.DataFrame()
    is_complete = len(score) == videos * raters
    single = _complete(score, video, rater) if is_complete else _incomplete(score, video, rater)
    k = raters if is_complete else stats.hmean(np.bincount(video))
    forms = {f"ICC({model},1)": estimate for model, estimate in single.items()}
    forms |= {f"ICC({model},k)": _of_mean(estimate, k) for model, estimate in single.items()}
    table = pd.DataFrame(list(forms.values()), columns=ESTIMATE)
    table.insert(0, "form", list(forms))
    return table.assign(
        description=table["form"].map(FORMS),
        recommended=table["form"] == ("ICC(A,k)" if "A" in single else "ICC(1,k)"),
        k=k,
        videos=videos,
        raters=raters,
        n=len(score),
        estimator="analysis of variance" if is_complete else "variance components",
    ).dropna(subset="value")


def _of_mean(single: np.ndarray, k: float) -> np.ndarray:
    """The Spearman-Brown formula, which has no value at or below its pole."""
    denominator = 1 + (k - 1) * single
    return np.where(denominator > 1e-9, k * single / denominator, np.nan)


def _complete(score: np.ndarray, video: np.ndarray, rater: np.ndarray) -> dict[str, np.ndarray]:
    long = pd.DataFrame({"score": score, "video": video, "rater": rater})
    table = pingouin.intraclass_corr(long, "video", "rater", "score").set_index("Type")
    rows = {model: table.loc[f"ICC({model},1)"] for model in "1AC"}
    return {model: np.array([row["ICC"], *row["CI95"]]) for model, row in rows.items()}


def _incomplete(score: np.ndarray, video: np.ndarray, rater: np.ndarray) -> dict[str, np.ndarray]:
    """The classical intervals, on the mean squares that the variance components imply for this design."""
    total, videos, raters = len(score), video.max() + 1, rater.max() + 1
    one_way = {"1": _one_way(score, video)}
    df = total - videos - raters + 1
    if df < 2:
        return one_way
    parts = two_way_components(score, video, rater)
    k, per_rater = (total - raters) / (videos - 1), (total - videos) / (raters - 1)
    between = parts.residual + k * parts.video
    weight = k * parts.video / (parts.rater + parts.residual)
    agreement_df = satterthwaite(
        np.asarray(between),
        (weight * (parts.rater + parts.residual / per_rater), raters - 1),
        ((1 + weight * (1 - 1 / per_rater)) * parts.residual, df),
    )
    agreement = _f_interval(between, parts.residual, parts.rater, k, (videos - 1, float(agreement_df)))
    consistency = _f_interval(between, parts.residual, 0, k, (videos - 1, df))
    return one_way | {"A": np.maximum(agreement, 0), "C": np.maximum(consistency, 0)}


def _one_way(score: np.ndarray, video: np.ndarray) -> np.ndarray:
    counts, fitted = np.bincount(video), group_means(video, score)[video]
    df = (len(counts) - 1, len(score) - len(counts))
    between, within = np.square(fitted - score.mean()).sum() / df[0], np.square(score - fitted).sum() / df[1]
    k = (len(score) - counts @ counts / len(score)) / df[0]
    return _f_interval(between, within, 0, k, df)


def _f_interval(between: float, error: float, rater: float, k: float, df: tuple[float, float]) -> np.ndarray:
    """The share of variance that lies between videos, then its lower and its upper limit."""
    video = (between / np.r_[1, stats.f.ppf([1 - ALPHA / 2, ALPHA / 2], *df)] - error) / k
    return video / (video + rater + error)
