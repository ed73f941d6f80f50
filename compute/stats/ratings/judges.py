"""Judges and automatic metrics beside people's ratings."""

import numpy as np
import pandas as pd

from compute.stats.answers import SOLE_CRITERION
from compute.stats.design.settings import Scale
from compute.stats.judges import MAX_METRICS, has_own_scale, judge_names
from compute.stats.ratings.agreement import score_agreement, split_halves
from compute.stats.ratings.comparisons import add_methods
from compute.stats.ratings.scales import on_scale
from compute.stats.ratings.table import Ratings, average_repeats, by_criterion
from compute.stats.results import PEOPLE, Analysis, join_names


def add_judges(
    analysis: Analysis, rows: pd.DataFrame, people: dict[str, Ratings], scales: dict[str, Scale]
) -> None:
    rows = _usable(analysis, rows, scales, max(np.abs(each.score).max() for each in people.values()))
    if rows.empty:
        return
    position = {criterion: n for n, criterion in enumerate(people)}
    scores = average_repeats(
        rows.sort_values("criterion", key=lambda names: names.map(position), kind="stable")
    )
    for criterion, ratings in people.items():
        if halves := split_halves(ratings):
            _add_agreement(analysis, *halves, judge=PEOPLE, criterion=criterion)
    for judge, own in scores.groupby("rater", observed=True):
        # A metric's criteria need not share a scale.
        criteria = by_criterion(
            own, "" if judge in analysis.metrics else analysis.average, analysis.reversals
        )
        for criterion, ratings in criteria.items():
            add_methods(analysis, ratings, "judge_", judge=str(judge), criterion=criterion)
            is_general = criterion == SOLE_CRITERION and criterion not in people
            for name in people if is_general else people.keys() & {criterion}:
                _add_agreement(analysis, people[name], ratings, judge=str(judge), criterion=name)
    if np.all(analysis["correlations"].get("judge", PEOPLE) == PEOPLE):
        analysis.warnings.append(
            "Agreement needs three videos or two methods that both the judge and people have scored."
        )


def _usable(analysis: Analysis, rows: pd.DataFrame, scales: dict[str, Scale], top: float) -> pd.DataFrame:
    """Every score of a metric, and those of a judge that lie on the scale. `top` is people's largest."""
    rows = rows.assign(rater=judge_names(analysis, rows, MAX_METRICS))
    lows, highs = zip(*scales.values(), strict=True)
    for name, own in rows.groupby("rater"):
        used = [scales.get(criterion, (min(lows), max(highs))) for criterion in own["criterion"].unique()]
        if has_own_scale(own["score"].to_numpy(float), (np.min(used), np.max(used)), top):
            analysis.metrics.append(str(name))
    if analysis.metrics:
        analysis.warnings.append(
            f"The scores of {join_names(analysis.metrics)} are not on people's scale. All of them count, and "
            "they are compared with people's by correlation and pairwise accuracy only."
        )
    is_metric = rows["rater"].isin(analysis.metrics)
    rated = on_scale(analysis, rows[~is_metric], scales, "judge")
    return pd.concat([rated.assign(rater=judge_names(analysis, rated)), rows[is_metric]])


def _add_agreement(analysis: Analysis, people: Ratings, other: Ratings, **labels: str) -> None:
    absolute, related = score_agreement(people, other, same_scale=labels["judge"] not in analysis.metrics)
    analysis.add("agreement", absolute, **labels)
    analysis.add("correlations", related, **labels)
