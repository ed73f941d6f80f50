"""Screen raters by the ITU's three procedures. A stimulus here is one video on one criterion."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from compute.stats.codes import group_means
from compute.stats.levels import ALPHA
from compute.stats.ratings.table import VIDEO

Z = 1.96
MIN_RATERS = 3
# Below this many scores, chance alone makes a rater look inconsistent.
MIN_SCORES = 10
# Attentive raters also vary, so a flag needs this multiple of the median inconsistency.
INCONSISTENCY_RATIO = 1.6


@dataclass(frozen=True)
class RaterModel:
    quality: np.ndarray
    bias: np.ndarray
    inconsistency: np.ndarray
    is_weighted: bool


def screen(scores: pd.DataFrame, *, one_scale: bool, warnings: list[str]) -> dict[str, pd.DataFrame]:
    """Return tables by their names, or none if too few raters overlap."""
    stimuli = scores.groupby(["criterion", *VIDEO], observed=True)
    stimulus, (rater, names) = stimuli.ngroup().to_numpy(), pd.factorize(scores["rater"], sort=True)
    if len(names) < MIN_RATERS or min(np.bincount(stimulus).max(), np.bincount(rater).max()) < 2:
        return {}
    score = (scores["score"] if one_scale else _standardised(scores)).to_numpy()
    offset = group_means(rater, score - group_means(stimulus, score)[stimulus])
    unbiased = score - offset[rater]
    rejected, rejected_unbiased = bt500(score, stimulus, rater), bt500(unbiased, stimulus, rater)
    model = rater_model(score, stimulus, rater)
    if not model.is_weighted:
        warnings.append(
            "The P.910 model had too few raters for each video to weight them, so all have equal weight."
        )
    reason = _reasons(score, rater, rejected, model.inconsistency)
    raters = {"rater": np.asarray(names), "n": np.bincount(rater), "bias": model.bias}
    raters |= {"inconsistency": model.inconsistency, "flagged": reason != "", "reason": reason}
    raters |= {"p913_bias": offset, "bt500_rejected": rejected, "p913_rejected": rejected_unbiased}
    procedures = {
        "plain": _plain_means(score, stimulus, np.zeros(len(score), bool)),
        "bt500": _plain_means(score, stimulus, rejected[rater]),
        "p913": _plain_means(unbiased, stimulus, rejected_unbiased[rater]),
        "p910": _modelled_means(score, stimulus, rater, model),
    }
    videos = stimuli.size().reset_index(name="n")
    videos = videos.assign(**{f"{name}_mean": means["mean"] for name, means in procedures.items()})
    summary = {
        "procedure": ["none", "BT.500", "P.913", "P.910"],
        "rejected": [0, rejected.sum(), rejected_unbiased.sum(), 0],
        "interval_length": [2 * Z * means["sem"].mean() for means in procedures.values()],
    }
    methods = videos.drop(columns=["item", "n"]).groupby(["criterion", "method"], observed=True).mean()
    return {
        "raters": pd.DataFrame(raters),
        "screening": pd.DataFrame(summary),
        "screened_means": methods.reset_index(),
        "screened_videos": videos.assign(p910_sos=procedures["p910"]["sos"]),
    }


def _standardised(scores: pd.DataFrame) -> pd.Series:
    criterion = scores.groupby("criterion", observed=True)["score"]
    return ((scores["score"] - criterion.transform("mean")) / criterion.transform("std")).fillna(0)


def _deviation(codes: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.sqrt(group_means(codes, np.square(values - group_means(codes, values)[codes])))


def _plain_means(score: np.ndarray, stimulus: np.ndarray, rejected: np.ndarray) -> pd.DataFrame:
    return pd.Series(score).mask(rejected).groupby(stimulus).agg(["mean", "sem"])


def _modelled_means(
    score: np.ndarray, stimulus: np.ndarray, rater: np.ndarray, model: RaterModel
) -> pd.DataFrame:
    """`sem` follows from the raters' inconsistencies; `sos`, P.910's own, from each stimulus's residuals."""
    sos = _deviation(stimulus, score - model.bias[rater]) / np.sqrt(np.bincount(stimulus))
    sem = np.bincount(stimulus, model.inconsistency[rater] ** -2.0) ** -0.5 if model.is_weighted else np.nan
    return pd.DataFrame({"mean": model.quality, "sem": sem, "sos": sos})


def bt500(score: np.ndarray, stimulus: np.ndarray, rater: np.ndarray) -> np.ndarray:
    """Which raters ITU-R BT.500 rejects: those with many outlying scores, about as many on either side."""
    distance = score - group_means(stimulus, score)[stimulus]
    variance = group_means(stimulus, distance**2)
    fourth_moment = group_means(stimulus, distance**4)
    is_normal = (2 * variance**2 <= fourth_moment) & (fourth_moment <= 4 * variance**2)
    limit = np.sqrt(variance * np.where(is_normal, 4, 20))[stimulus]
    # Where everyone agrees the limit is 0, and no score is an outlier.
    is_outlier = (np.abs(distance) >= limit) & (limit > 1e-9)
    count, imbalance = (
        np.bincount(rater, is_outlier),
        np.abs(np.bincount(rater, is_outlier * np.sign(distance))),
    )
    rejected = (count > 0.05 * np.bincount(rater)) & (imbalance < 0.3 * count)
    return rejected & ~rejected.all()


def rater_model(score: np.ndarray, stimulus: np.ndarray, rater: np.ndarray) -> RaterModel:
    """ITU-T P.910's model, score = quality + rater's bias + noise of the rater's own size.

    With few raters a stimulus, the fit can collapse onto one rater, whose variance then tends to 0 and whose
    weight diverges. Then the model is fitted again with equal weights.
    """
    model = _fit_by_alternating_projection(score, stimulus, rater, weighted=True)
    return (
        model if model.is_weighted else _fit_by_alternating_projection(score, stimulus, rater, weighted=False)
    )


def _fit_by_alternating_projection(
    score: np.ndarray, stimulus: np.ndarray, rater: np.ndarray, *, weighted: bool
) -> RaterModel:
    counts, quality = np.bincount(rater), group_means(stimulus, score)
    weight, typical = np.ones(len(score)), group_means(stimulus, (score - quality[stimulus]) ** 2).mean()
    for _ in range(500):
        distance = score - quality[stimulus]
        bias = np.bincount(rater, distance) / counts
        variance = np.bincount(rater, np.square(distance - bias[rater])) / counts
        if weighted and variance.min() <= 1e-3 * typical:
            weighted = False
            break
        if weighted:
            weight = 1 / variance[rater]
        previous = quality
        quality = np.bincount(stimulus, weight * (score - bias[rater])) / np.bincount(stimulus, weight)
        if np.abs(quality - previous).max() < 1e-9:
            break
    return RaterModel(quality + bias.mean(), bias - bias.mean(), np.sqrt(variance), weighted)


def _reasons(score: np.ndarray, rater: np.ndarray, rejected: np.ndarray, noise: np.ndarray) -> np.ndarray:
    counts = np.bincount(rater)
    by_chance = np.sqrt(stats.chi2.isf(ALPHA / len(counts), np.maximum(counts - 1, 1)) / counts)
    excess = noise / max(np.median(noise), 1e-9)
    tests = {
        "gave one score throughout": (_deviation(rater, score) < 1e-9) & (score.std() > 1e-9),
        # By itself BT.500 also rejects attentive raters, the more so the fewer scores each gave.
        "rejected by BT.500, and inconsistent": rejected & (excess > by_chance),
        "far more inconsistent than the others": excess > np.maximum(by_chance, INCONSISTENCY_RATIO),
    }
    return np.select([failed & (counts >= MIN_SCORES) for failed in tests.values()], list(tests), "")
