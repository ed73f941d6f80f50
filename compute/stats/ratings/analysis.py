"""The analysis of ratings, step by step."""

import pandas as pd

from compute.errors import UserError
from compute.stats.answers import AVERAGE, average_name
from compute.stats.power import participants_needed
from compute.stats.ratings.agreement import rater_agreement
from compute.stats.ratings.comparisons import ABOUT_VIDEOS, add_methods
from compute.stats.ratings.icc import intraclass
from compute.stats.ratings.judges import add_judges
from compute.stats.ratings.means import fit_means, method_means, video_means
from compute.stats.ratings.scales import (
    have_one_scale,
    on_scale,
    reversals,
    scales_of,
    score_counts,
    warn_of_outliers,
)
from compute.stats.ratings.screening import screen
from compute.stats.ratings.table import VIDEO, Ratings, average_repeats, by_criterion
from compute.stats.results import Analysis, comparisons_with, distinct_sets, join_names

MAX_METHODS = 200


def analyse_ratings(analysis: Analysis) -> None:
    scores = _scores(analysis)
    analysis.one_scale = one_scale = have_one_scale(analysis, scores)
    analysis.reversals = reversals(analysis, scores)
    if not one_scale:
        analysis.warnings.append("The criteria are on different scales, so they are not averaged.")
    if analysis.answers.names_raters:
        analysis.tables |= screen(scores, one_scale=one_scale, warnings=analysis.warnings)
    masks = analysis.rater_sets(scores["rater"])
    chosen = scores[masks[analysis.options.raters]]
    if not analysis.record_sample_size(chosen):
        return
    criteria = _criteria(analysis, chosen)
    for name, ratings in criteria.items():
        add_methods(analysis, ratings, "", criterion=name)
        analysis.add("videos", video_means(ratings), criterion=name)
        analysis.add("icc", intraclass(ratings.score, ratings.video, ratings.rater), criterion=name)
        if name != analysis.average:
            analysis.add("alpha", rater_agreement(ratings), criterion=name)
            analysis.add("distribution", score_counts(ratings), criterion=name)
    _add_gains(analysis)
    _explain_limits(analysis, list(criteria))
    for name, mask in distinct_sets(masks).items():
        is_chosen = mask.sum() == len(chosen)
        subset = criteria if is_chosen else by_criterion(scores[mask], analysis.average, analysis.reversals)
        if kept := subset.get(analysis.criterion):
            means = method_means(kept, fit_means(kept))
            analysis.add("exclusions", means, set=name, set_size=kept.rater.max() + 1)
    for judge in analysis.judges:
        add_judges(analysis, _checked(judge.rows), criteria, scales_of(analysis, scores))


def _checked(rows: pd.DataFrame) -> pd.DataFrame:
    if (count := rows["method"].nunique()) > MAX_METHODS:
        raise UserError(
            f"The method column has {count:,} different values, and the limit is {MAX_METHODS}. "
            "Names of single videos belong in the item column."
        )
    return rows


def _scores(analysis: Analysis) -> pd.DataFrame:
    rows = on_scale(analysis, _checked(analysis.answers.rows), dict(analysis.options.scales), "human")
    if rows.empty:
        raise UserError("No score lies on the stated scale.")
    scores = average_repeats(rows)
    analysis.repeats = repeats = len(rows) - len(scores)
    if repeats:
        analysis.warnings.append(f"Repeats of a rater's score for a video were averaged: {repeats:,}.")
    if not analysis.answers.names_raters and scores.duplicated(["criterion", *VIDEO]).any():
        analysis.warnings.append("Raters are unnamed, so every row is taken to come from another rater.")
    if not analysis.options.scales:
        warn_of_outliers(analysis, scores)
    return scores


def _criteria(analysis: Analysis, scores: pd.DataFrame) -> dict[str, Ratings]:
    """The finding reports the mean of the criteria or, where there is none, the first criterion."""
    sources = [analysis.answers, *analysis.judges]
    average = average_name({name for source in sources for name in source.rows["criterion"].unique()})
    criteria = by_criterion(scores, average if analysis.one_scale else "", analysis.reversals)
    analysis.average = average if average in criteria else ""
    analysis.criteria = [name for name in criteria if name != analysis.average]
    analysis.criterion = analysis.average or next(iter(criteria))
    if analysis.reversals:
        reversal = " They are reversed for the average." * bool(analysis.average)
        analysis.warnings.append(
            f"Lower scores are better on {join_names(list(analysis.reversals))}.{reversal}"
        )
    if analysis.average not in ("", AVERAGE):
        analysis.warnings.append(
            f"One criterion is named “{AVERAGE}”. It counts like any other, and the mean is “{average}”."
        )
    return criteria


def _add_gains(analysis: Analysis) -> None:
    means, comparisons = analysis["means"], analysis["comparisons"]
    analysis.set_ranking(analysis.best_first("means")["method"].unique().tolist())
    if comparisons.empty:
        return
    gains = comparisons_with(comparisons, analysis.baseline, "b")
    base = gains["criterion"].map(means[means["method"] == analysis.baseline].set_index("criterion")["mean"])
    analysis.add("gains", gains.assign(relative=gains["difference"] / base.where(base > 0)))
    tests = analysis.headline("comparisons")
    competitors = comparisons_with(tests, analysis.leader, "a").sort_values("difference", key=abs)
    needed = participants_needed(competitors, analysis.raters or analysis.n, tests["p"].count())
    analysis.add("power", needed, criterion=analysis.criterion)


def _explain_limits(analysis: Analysis, criteria: list[str]) -> None:
    icc, paired, comparisons = analysis["icc"], analysis["paired"], analysis["comparisons"]
    if without := [name for name in criteria if name not in set(icc.get("criterion", []))]:
        analysis.warnings.append(
            f"There is no ICC for {join_names(without)}: it needs five scores that are not all the same, "
            "and two videos with two raters or more."
        )
    if len(icc) and not icc["form"].eq("ICC(A,1)").any():
        analysis.warnings.append("Too few raters scored several videos for the two-way forms of the ICC.")
    if analysis["means"]["ci_low"].isna().any():
        analysis.warnings.append("A mean has no interval where it rests on one score, or on equal scores.")
    if paired.empty:
        if analysis["means"]["method"].nunique() > 1:
            analysis.warnings.append("No test is possible yet: each method needs two videos or two raters.")
        return
    if paired["unit"].eq("rater").any():
        analysis.warnings.append(
            "Some methods share no items, so their paired tests pair by rater. Those apply only to these "
            "particular videos, not to the methods. For a claim about methods, use the tests between "
            "methods, which treat both videos and raters as random."
        )
    if comparisons["scope"].eq(ABOUT_VIDEOS).any():
        analysis.warnings.append(
            "A method with a single video cannot be told apart from that video. Its interval and tests "
            "hold for the video alone; add videos to learn about the method."
        )
    if paired["p_t"].isna().any() or comparisons["p"].isna().any():
        analysis.warnings.append("A t-test is left blank where the differences do not vary at all.")
