"""The tables of a rating study."""

from dataclasses import replace

import pandas as pd

from compute.report.formatting import method_name, p_value
from compute.report.shared_tables import (
    CRITERION,
    METHOD,
    STAR,
    TEST_COLUMNS,
    alpha_table,
    compared,
    criterion_label,
    exclusions_table,
    in_criterion_order,
    marks_note,
    ordered_tests,
    raters_table,
)
from compute.report.table import Columns, Table, decimal, interval, probability, share
from compute.stats.ratings.comparisons import ABOUT_VIDEOS
from compute.stats.ratings.paired import EXACT
from compute.stats.results import Analysis, join_names

PAIR = {"A": "a", "B": "b"}
UNITS = {"item": "item", "rater": "rater (these videos only)", "unpaired": "unpaired"}
PAIRED_LABELS: Columns = {**PAIR, "Paired by": lambda row: UNITS[row.unit]}
PAIRED_COLUMNS: Columns = {
    "n": "n",
    "Zeros": "zeros",
    "A - B": interval("difference"),
    "d": decimal("effect_size"),
    "t": decimal("t"),
    "p": probability("p_t"),
    "p (Holm)": probability("p_t_holm"),
    "W": decimal("w", 1),
    "p (W)": lambda row: p_value(row.p_wilcoxon) + "\u2020" * (row.wilcoxon_method == EXACT),
    "p (W, Holm)": probability("p_wilcoxon_holm"),
}


def paired_caption(tests: pd.DataFrame) -> str:
    """Explains only the tests that are in the table."""
    units, methods = (set(tests.get(name, [])) for name in ("unit", "wilcoxon_method"))
    notes = {
        "n counts the pairs, and d is their mean difference in standard deviations. W sums the ranks of the "
        "positive differences, without zeros.": units - {"unpaired"},
        "Pairing by item holds for these raters.": "item" in units,
        "Pairing by rater holds for these videos.": "rater" in units,
        "Unpaired rows give Welch's t, Cohen's d and the Mann-Whitney test.": "unpaired" in units,
        "\u2020 marks an exact p.": EXACT in methods,
        "Holm's adjustment is within each criterion.": True,
    }
    return " ".join(note for note, applies in notes.items() if applies)


def main_tables(analysis: Analysis) -> list[Table]:
    return [
        _means(analysis),
        _gains(analysis),
        *_tests(analysis),
        *_reliability(analysis),
        alpha_table(analysis),
    ]


def supplementary_tables(analysis: Analysis) -> list[Table]:
    caption = (
        "From the ITU-T P.910 model: bias is how much higher than others a rater scores, and inconsistency "
        "the standard deviation of what remains."
    )
    return [
        exclusions_table(
            analysis.focus_first(analysis["exclusions"]),
            METHOD,
            "mean",
            f"Mean ratings ({analysis.criterion})",
        ),
        _distribution(analysis),
        _screening(analysis),
        _screened_means(analysis),
        raters_table(analysis, caption, {"BT.500": lambda row: "rejects" * row.bt500_rejected}),
        _videos(analysis),
    ]


def _means(analysis: Analysis) -> Table:
    caption = (
        f"The 95% intervals treat {analysis.options.procedure.stimuli} and raters as random. "
        f"{marks_note(analysis)}"
    )
    table = Table("means", "Mean ratings", caption.strip())
    return table.with_pivot(
        compared(analysis, analysis["means"], "mean"), METHOD, "criterion", "mean", analysis.criteria
    )


def _gains(analysis: Analysis) -> Table:
    caption = f"The difference in mean rating, with its 95% interval. {STAR} marks p < 0.05."
    if analysis.reversals:
        caption += f" On {join_names(list(analysis.reversals))}, a negative difference is an improvement."
    values = {
        "Gain": interval("difference"),
        "Relative": share("relative"),
        "p (Holm)": TEST_COLUMNS["p (Holm)"],
    }
    rows = in_criterion_order(analysis, analysis.focus_first(analysis["gains"], "a"))
    table = Table("gains", f"Gain over {analysis.baseline}", caption, is_detail=not analysis.options.baseline)
    return table.with_rows(rows, {**criterion_label(analysis), "Method": "a"}, values)


def _tests(analysis: Analysis) -> list[Table]:
    tests, paired, criterion = (
        ordered_tests(analysis, "comparisons"),
        ordered_tests(analysis, "paired"),
        criterion_label(analysis),
    )
    scope = {"Applies to": "scope"} if len(tests) and tests["scope"].eq(ABOUT_VIDEOS).any() else {}
    caption = (
        f"The primary tests, which treat both {analysis.options.procedure.stimuli} and raters as random"
        f"{' where they apply to methods' * bool(scope)}. Intervals are 95%. {STAR} marks p < 0.05 "
        "after Holm's adjustment within each criterion."
    )
    primary = Table("comparisons", "Tests between methods", caption)
    others = Table("paired", "Paired t-tests and Wilcoxon tests", paired_caption(paired))
    if len(paired) and paired["unit"].eq("unpaired").all():
        others = replace(others, title="Welch's t-tests and Mann-Whitney tests")
    return [
        primary.with_rows(tests, {**criterion, **PAIR, **scope}, TEST_COLUMNS),
        others.with_rows(paired, {**criterion, **PAIRED_LABELS}, PAIRED_COLUMNS),
    ]


def _distribution(analysis: Analysis) -> Table:
    table = Table(
        "distribution",
        "Distribution of scores",
        "The share of a method's ratings that gave each score.",
        is_detail=True,
    )
    if (counts := analysis["distribution"]).empty:
        return table
    shares = counts.pivot(index=["criterion", "method"], columns="score", values="share")
    rows = shares.add_prefix("score_").rename(columns=lambda name: name.replace("-", "_")).reset_index()
    values = {str(score): share(name) for score, name in zip(shares, rows.columns[2:], strict=True)}
    labels: Columns = {**criterion_label(analysis), "Method": lambda row: method_name(row.method)}
    return table.with_rows(in_criterion_order(analysis, analysis.focus_first(rows)), labels, values)


def _reliability(analysis: Analysis) -> list[Table]:
    icc = analysis["icc"]
    if icc.empty:
        return []
    best = next(icc.sort_values("recommended", ascending=False, kind="stable").itertuples())
    single = best.form.replace("k", "1")
    advice = (
        f"{best.form} ({best.description}; k = {best.k:.3g}) is the reliability of the means on which the "
        f"results rest, and {single} that of a single rater. Intervals are 95%."
    )
    summary = Table("icc", "Agreement among raters (ICC)", advice)
    caption = "With 95% intervals. Where videos have unequal numbers of raters, k is their harmonic mean."
    forms = Table("icc-forms", "All forms of the ICC", caption, is_detail=True)
    labels = {**CRITERION, "Form": "form", "Description": "description", "Estimator": "estimator"}
    return [
        summary.with_pivot(icc[icc["form"].isin([single, best.form])], CRITERION, "form", "value"),
        forms.with_rows(icc, labels, {"ICC": interval("value", 3), "k": decimal("k", 1)}),
    ]


def _screening(analysis: Analysis) -> Table:
    caption = (
        "BT.500 rejects raters with many outlying scores. P.913 removes each rater's bias first. P.910 "
        "rejects nobody and weights raters by their consistency. The length is the mean over videos, with "
        "z = 1.96."
    )
    values: Columns = {"Raters rejected": "rejected", "95% interval length": decimal("interval_length")}
    table = Table("screening", "Rater screening", caption, is_detail=True)
    return table.with_rows(analysis["screening"], {"Procedure": "procedure"}, values)


def _screened_means(analysis: Analysis) -> Table:
    caption = "Starting from all raters" + ("." if analysis.one_scale else ", in standard scores.")
    procedures = {"Unscreened": "plain", "BT.500": "bt500", "P.913": "p913", "P.910": "p910"}
    values = {title: decimal(f"{name}_mean") for title, name in procedures.items()}
    labels: Columns = {**CRITERION, "Method": lambda row: method_name(row.method)}
    table = Table("screened-means", "Means after screening", caption, is_detail=True)
    return table.with_rows(analysis["screened_means"], labels, values)


def _videos(analysis: Analysis) -> Table:
    videos = analysis["videos"]
    down = {name.capitalize(): name for name in ("method", "item") if videos[name].ne("").any()}
    table = Table("videos", "Mean ratings of each video", "With 95% intervals over raters.", is_detail=True)
    return table.with_pivot(videos, down or {"Video": "item"}, "criterion", "mean")
