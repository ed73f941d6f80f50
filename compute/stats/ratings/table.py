"""Ratings prepared for analysis: one score per rater, video and criterion."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from compute.stats.codes import crossed, group_means

VIDEO = ["method", "item"]


@dataclass(frozen=True)
class Ratings:
    """One criterion's scores. Raters, items, methods and videos are codes from 0, in order of name."""

    rows: pd.DataFrame

    def _codes(self, column: str) -> np.ndarray:
        return pd.factorize(self.rows[column], sort=True)[0]

    @cached_property
    def score(self) -> np.ndarray:
        return self.rows["score"].to_numpy(float)

    @cached_property
    def rater(self) -> np.ndarray:
        return self._codes("rater")

    @cached_property
    def item(self) -> np.ndarray:
        return self._codes("item")

    @cached_property
    def method(self) -> np.ndarray:
        return self._codes("method")

    @cached_property
    def video(self) -> np.ndarray:
        return crossed(self.method, self.item)

    @cached_property
    def method_names(self) -> np.ndarray:
        return np.asarray(pd.factorize(self.rows["method"], sort=True)[1], dtype=object)

    @cached_property
    def videos(self) -> pd.DataFrame:
        """The n, mean and var of each video's scores, with its method and item, in the order of codes."""
        scores = self.rows.groupby(VIDEO, observed=True)["score"]
        return scores.agg(n="size", mean="mean", var="var").reset_index()

    @cached_property
    def item_means(self) -> np.ndarray:
        """Items by methods; NaN where there is no such video."""
        return self._means_by_method(self.item)

    @cached_property
    def rater_means(self) -> np.ndarray:
        """Raters by methods; NaN where the rater saw none of the method's videos."""
        return self._means_by_method(self.rater)

    def _means_by_method(self, unit: np.ndarray) -> np.ndarray:
        cell = crossed(unit, self.method)
        means = np.full((unit.max() + 1, len(self.method_names)), np.nan)
        means[unit, self.method] = group_means(cell, self.score)[cell]
        return means


def average_repeats(rows: pd.DataFrame) -> pd.DataFrame:
    """Average repeats. Where raters are unnamed, every row is taken to come from another rater."""
    labels = ["criterion", *VIDEO, "rater"]
    if not rows["rater"].any():
        within_video = rows.groupby(["criterion", *VIDEO]).cumcount().to_numpy()
        rows = rows.assign(rater=crossed(rows.groupby(VIDEO).ngroup().to_numpy(), within_video))
    criteria = pd.CategoricalDtype(rows["criterion"].unique())
    rows = rows.astype(dict.fromkeys(labels, "category") | {"criterion": criteria, "score": float})
    return rows.groupby(labels, observed=True)["score"].mean().reset_index()


def by_criterion(
    scores: pd.DataFrame, average: str, reversals: Mapping[str, float] | None = None
) -> dict[str, Ratings]:
    """With the mean of several criteria under the name `average`, unless that is empty.

    For that mean, a score on a criterion in `reversals` is subtracted from the number given there.
    """
    criteria = {str(name): Ratings(rows) for name, rows in scores.groupby("criterion", observed=True)}
    if average and len(criteria) > 1:
        for name, total in (reversals or {}).items():
            scores = scores.assign(
                score=scores["score"].mask(scores["criterion"] == name, total - scores["score"])
            )
        rows = _average_over_criteria(scores, len(criteria))
        if len(rows):
            criteria[average] = Ratings(rows)
    return criteria


def _average_over_criteria(scores: pd.DataFrame, criteria: int) -> pd.DataFrame:
    """Each rater's mean over the criteria, for the videos that have scores on all of them.

    Skipping a criterion on which a video does badly must not lift the rater's mean. So it is the
    video's average plus the rater's mean distance from the video's mean on the criteria answered.
    """
    cell = scores.groupby([*VIDEO, "criterion"], observed=True)["score"]
    cell_mean = cell.transform("mean")
    parts = scores.assign(score=scores["score"] - cell_mean, share=1 / cell.transform("size") / criteria)
    parts["level"] = cell_mean * parts["share"]
    video = parts.groupby(VIDEO, observed=True)[["level", "share"]].transform("sum")
    parts["score"] += video["level"]
    whole = parts[np.isclose(video["share"], 1)]
    return whole.groupby([*VIDEO, "rater"], observed=True)["score"].mean().round(12).reset_index()
