"""The tables of a rating study."""

import pandas as pd

from compute.report.shared_tables import TEST_COLUMNS, exclusions_table, power_table, raters_table
from compute.report.table import Columns, Table, cross_table, decimal, interval, p_column, table
from compute.report.wording import BLANK, method_name, p_value, percent
from compute.stats.agreement import PEOPLE
from compute.stats.paired import EXACT
from compute.stats.results import Analysis

PAIR: Columns = {"Criterion": "criterion", "A": "a", "B": "b"}
UNITS = {"item": "item", "rater": "rater (these videos only)", "unpaired": "unpaired"}
PAIRED_COLUMNS: Columns = {
    "n": "n",
    "Zeros": "zeros",
    "A - B": interval("difference"),
    "d": decimal("effect_size"),
    "t": decimal("t"),
    "p": p_column("p_t"),
    "p (Holm)": p_column("p_t_holm"),
    "W": decimal("w", 1),
    "p (W)": lambda row: p_value(row.p_wilcoxon) + "*" * (row.wilcoxon_method == EXACT),
    "p (W, Holm)": p_column("p_wilcoxon_holm"),
}
PAIRED_CAPTION = (
    "Pairing by item holds for these raters, and pairing by rater for these videos. Repeats are averaged. n "
    "counts the pairs, and d is their mean difference in standard deviations. W sums the ranks of the "
    "positive differences, without zeros; its p is exact where starred, else from the normal approximation "
    "with continuity correction. Unpaired rows give Welch's t, Cohen's d and the rank-sum test. Holm's "
    "adjustment is within each criterion."
)


def rating_tables(analysis: Analysis) -> list[Table]:
    meaning = (
        "From the ITU-T P.910 model: bias is how much higher than others a rater scores, and inconsistency "
        "the standard deviation of what remains."
    )
    return [
        *_means(analysis),
        *_tests(analysis),
        *_reliability(analysis),
        *_judges(analysis),
        power_table(analysis),
        exclusions_table(analysis.best_first("exclusions"), "mean", f"Mean ratings ({analysis.criterion})"),
        *_screening(analysis),
        raters_table(analysis, meaning, {"BT.500": lambda row: "rejects" * row.bt500_rejected}),
        _videos(analysis),
    ]


def beside_people(analysis: Analysis) -> pd.DataFrame:
    """People's means, then each judge's."""
    return pd.concat([analysis.best_first("means").assign(judge=PEOPLE), analysis["judge_means"]])


def _means(analysis: Analysis) -> list[Table]:
    caption = "Means of video means, with 95% intervals that treat stories and raters as random."
    means = cross_table(
        "means",
        "Mean ratings",
        caption,
        analysis.best_first("means"),
        {"Method": "method"},
        "criterion",
        "mean",
    )
    values: Columns = {
        "Gain": interval("difference"),
        "Relative": lambda row: percent(row.percent / 100),
        "p (Holm)": p_column("p_holm"),
    }
    caption = "The difference in mean rating, with the 95% interval of the headline test."
    labels: Columns = {"Criterion": "criterion", "Method": "a"}
    return [
        means,
        table(
            "gains",
            f"Gain over {analysis.baseline}",
            caption,
            analysis.headline_first("gains"),
            labels,
            values,
        ),
    ]


def _tests(analysis: Analysis) -> list[Table]:
    caption = (
        "Report these for claims about methods: they treat both stories and raters as random. Intervals are "
        "95%, and Holm's adjustment is within each criterion."
    )
    scoped, paired = {**PAIR, "Speaks of": "scope"}, {**PAIR, "Paired by": lambda row: UNITS[row.unit]}
    return [
        table(
            "comparisons",
            "Headline tests",
            caption,
            analysis.headline_first("comparisons"),
            scoped,
            TEST_COLUMNS,
        ),
        table(
            "paired",
            "Paired t-tests and Wilcoxon tests",
            PAIRED_CAPTION,
            analysis.headline_first("paired"),
            paired,
            PAIRED_COLUMNS,
        ),
    ]


def _reliability(analysis: Analysis) -> list[Table]:
    icc = analysis["icc"]
    if icc.empty:
        return []
    best = next(icc.sort_values("recommended", ascending=False, kind="stable").itertuples())
    single = best.form.replace("k", "1")
    caption = (
        f"Report {best.form} ({best.description}; k = {best.k:.3g}): it is the reliability of the means that "
        f"the results rest on. {single} says how well two single raters agree. Intervals are 95%."
    )
    chosen = icc[icc["form"].isin([single, best.form])]
    labels: Columns = {
        "Criterion": "criterion",
        "Form": "form",
        "In words": "description",
        "From": "estimator",
    }
    values: Columns = {"ICC": interval("value", 3), "k": lambda row: f"{row.k:.3g}"}
    every_form = "With 95% intervals. Where videos have unequal numbers of raters, k is their harmonic mean."
    return [
        cross_table(
            "icc",
            "Agreement among raters (ICC)",
            caption,
            chosen,
            {"Criterion": "criterion"},
            "form",
            "value",
        ),
        table("icc-forms", "All forms of the ICC", every_form, icc, labels, values).folded(),
    ]


def _judges(analysis: Analysis) -> list[Table]:
    if analysis["judge_means"].empty:
        return []
    caption = "Mean scores with 95% intervals. A judge's repeats are averaged for each video."
    both = beside_people(analysis)
    both = both.iloc[pd.factorize(both["method"])[0].argsort(kind="stable")]
    down = {"Method": "method", "Scored by": "judge"}
    means = {"Judge": "judge", "Method": "method"}
    labels: Columns = {"Judge": "judge", **PAIR, "Paired by": "unit"}
    return [
        cross_table(
            "judge-beside-people", "The judge beside people", caption, both, down, "criterion", "mean"
        ),
        _agreement(analysis),
        cross_table(
            "judge-means", "The judge's scores", caption, analysis["judge_means"], means, "criterion", "mean"
        ).folded(),
        table(
            "judge-paired",
            "Tests on the judge's scores",
            PAIRED_CAPTION,
            analysis.headline_first("judge_paired"),
            labels,
            PAIRED_COLUMNS,
        ).folded(),
    ]


def _agreement(analysis: Analysis) -> Table:
    caption = (
        "Each judge against people's mean, over stories and over methods. For comparison, “people” is one "
        "half of the raters against the other half. Intervals are 95%."
    )
    frame = analysis.headline_first("agreement")
    if len(frame):
        order = pd.factorize(frame["criterion"])[0] * 2 + frame["level"].eq("method").to_numpy()
        frame = frame.iloc[order.argsort(kind="stable")]
    values: Columns = {
        "n": "n",
        "ICC(A,1)": interval("icc"),
        "Spearman": decimal("spearman"),
        "Kendall": decimal("kendall"),
    }
    labels: Columns = {"Criterion": "criterion", "Per": "level", "Judge": "judge"}
    return table("agreement", "Agreement with people", caption, frame, labels, values)


def _screening(analysis: Analysis) -> list[Table]:
    caption = (
        "BT.500 rejects raters who are often far out. P.913 removes each rater's bias first. P.910 rejects "
        "nobody and weights raters by their consistency. The length is the mean over videos, with z = 1.96."
    )
    values: Columns = {"Raters rejected": "rejected", "95% interval length": decimal("interval_length")}
    procedures = {"Unscreened": "plain", "BT.500": "bt500", "P.913": "p913", "P.910": "p910"}
    means: Columns = {title: decimal(f"{name}_mean") for title, name in procedures.items()}
    labels: Columns = {"Criterion": "criterion", "Method": lambda row: method_name(row.method)}
    basis = "Starting from all raters" + ("." if analysis.one_scale else ", in standard scores.")
    return [
        table(
            "screening", "Rater screening", caption, analysis["screening"], {"Procedure": "procedure"}, values
        ).folded(),
        table(
            "screened-means", "Means after screening", basis, analysis["screened_means"], labels, means
        ).folded(),
    ]


def _videos(analysis: Analysis) -> Table:
    videos = analysis["videos"]
    down = {name.capitalize(): name for name in ("method", "item") if videos[name].ne("").any()}
    caption = f"With 95% intervals over raters; {BLANK} marks no score."
    return cross_table(
        "videos",
        "Mean ratings of each video",
        caption,
        videos,
        down or {"Video": "item"},
        "criterion",
        "mean",
    ).folded()
