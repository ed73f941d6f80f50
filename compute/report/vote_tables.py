"""The tables of a pairwise study."""

from compute.report.formatting import BLANK, percent, share_estimate
from compute.report.shared_tables import (
    METHOD,
    TEST_COLUMNS,
    alpha_table,
    compared,
    criterion_label,
    exclusions_table,
    holm_family,
    in_criterion_order,
    marks_note,
    ordered_tests,
    raters_table,
)
from compute.report.table import Columns, Table, decimal, interval, probability, share
from compute.stats.results import Analysis

MAX_MATRIX_METHODS = 12


def main_tables(analysis: Analysis) -> list[Table]:
    return [build(analysis) for build in (_scores, _ranks, alpha_table, _tests, _gains, _wins, _side_bias)]


def supplementary_tables(analysis: Analysis) -> list[Table]:
    caption = (
        "Bias is the share of votes for the left or first position, less a half. Inconsistency is the share "
        "of votes against the other raters' majority."
    )
    rows = in_criterion_order(analysis, analysis.focus_first(analysis["exclusions"]))
    return [
        exclusions_table(rows, {**criterion_label(analysis), **METHOD}, "score", "Bradley-Terry scores"),
        _preferences(analysis),
        raters_table(analysis, caption, {}),
    ]


def interval_assumption(analysis: Analysis) -> str:
    clusterings = max(analysis["bradley_terry"]["clustered_by"], key=len)
    return f"allow for clustering by {clusterings}" if clusterings else "treat votes as independent"


def _group(analysis: Analysis) -> dict[str, str]:
    return {"Group": "group"} if analysis["bradley_terry"]["group"].max() > 1 else {}


def _scores(analysis: Analysis) -> Table:
    scores = compared(analysis, analysis["bradley_terry"], "score").sort_values("group", kind="stable")
    caption = f"Log strengths with mean 0{' in each group' * bool(_group(analysis))}; higher is better. "
    caption += f"The 95% intervals {interval_assumption(analysis)}. {marks_note(analysis)}"
    if scores["prior"].any():
        caption += " Where an undefeated or winless method leaves no finite fit, virtual ties act as a prior."
    table, labels = Table("bradley-terry", "Bradley-Terry scores", caption), {**_group(analysis), **METHOD}
    if len(analysis.criteria) > 1:
        return table.with_pivot(scores, labels, "criterion", "score", analysis.criteria)
    values: Columns = {
        "Score": lambda row: interval("score")(row) + row.mark,
        "Strength": decimal("strength"),
        "Votes": decimal("n", 0),
        "Won, ties as half" if analysis["wins"]["ties"].any() else "Won": lambda row: percent(
            row.wins / row.n
        ),
    }
    return table.with_rows(scores, labels, values, {"Score": lambda row: row.is_best})


def _ranks(analysis: Analysis) -> Table:
    table = Table(
        "ranks",
        "Mean rank",
        "Rank 1 is best. The lowest mean is in bold. The 95% intervals treat items and raters as random.",
    )
    if (ranks := analysis.focus_first(analysis["ranks"])).empty:
        return table
    ranks = ranks.assign(
        is_best=ranks["mean"] == ranks.groupby("criterion")["mean"].transform("min"),
        criterion=ranks["criterion"].replace("", "Mean rank"),
    )
    return table.with_pivot(ranks, METHOD, "criterion", "mean", analysis.criteria)


def _tests(analysis: Analysis) -> Table:
    caption = (
        "Differences in Bradley-Terry score, which rest on all votes and not only those between A "
        "and B, with 95% intervals. Within each model, Holm's adjustment is "
        f"over {holm_family(analysis)}."
    )
    table, labels = Table("comparisons", "Tests between methods", caption), {"A": "a", "B": "b"}
    return table.with_rows(
        ordered_tests(analysis, "comparisons"), {**criterion_label(analysis), **labels}, TEST_COLUMNS
    )


def _gains(analysis: Analysis) -> Table:
    caption = (
        "The difference in score with its 95% interval, and the probability of winning a vote "
        "that it implies."
    )
    values = {
        "Gain": interval("difference"),
        "Probability": share("chance"),
        "p (Holm)": probability("p_holm"),
    }
    table = Table("gains", f"Gain over {analysis.baseline}", caption, is_detail=not analysis.options.baseline)
    rows = in_criterion_order(analysis, analysis.focus_first(analysis["gains"], "a"))
    return table.with_rows(rows, {**criterion_label(analysis), "Method": "a"}, values)


def _wins(analysis: Analysis) -> Table:
    wins, criterion = analysis["wins"], criterion_label(analysis)
    if len(analysis.methods) > MAX_MATRIX_METHODS:
        table = Table("wins", "Win matrix", "A row for each pair that was compared.", is_detail=True)
        counts = {"Wins": "wins", "Losses": "losses", "Ties": "ties"}
        return table.with_rows(wins, {**criterion, **METHOD, "Against": "opponent"}, counts)
    cells = {
        (row.criterion, row.method, row.opponent): f"{row.wins} ({row.ties})" if row.ties else str(row.wins)
        for row in wins.itertuples()
    }
    methods = sorted(analysis.methods, key=lambda method: method != analysis.focus)
    rows = [
        [*[name] * len(criterion), method, *(cells.get((name, method, other), BLANK) for other in methods)]
        for name in analysis.criteria
        for method in methods
    ]
    caption = "How often the row's method beat the column's." + " Ties are in brackets." * bool(
        wins["ties"].any()
    )
    header = [*criterion, "Winner", *methods]
    return Table("wins", "Win matrix", caption, header=header, rows=rows, labels=1 + len(criterion))


def _side_bias(analysis: Analysis) -> Table:
    caption = (
        "The advantage of being shown on the left or first, in log odds with a 95% interval, from a separate "
        "model. The Bradley-Terry scores are not adjusted for it."
    )
    values = {
        "Advantage": interval("value"),
        "SE": decimal("se", 3),
        "p": probability("p"),
        "Votes for left or first": share("share_a"),
    }
    labels = {**criterion_label(analysis), **_group(analysis)}
    return Table("side-bias", "Side bias", caption).with_rows(analysis["side_bias"], labels, values)


def _preferences(analysis: Analysis) -> Table:
    caption = "The share of its votes that each method won on each item, with Wilson's 95% interval."
    table = Table("preferences", "Preference per item", caption, is_detail=True)
    frame, down = analysis["preferences"], {**criterion_label(analysis), "Item": "item"}
    if len(analysis.methods) > MAX_MATRIX_METHODS:
        return table.with_rows(frame, {**down, **METHOD}, {"Share": lambda row: share_estimate(row, "share")})
    methods = sorted(analysis.methods, key=lambda method: method != analysis.focus)
    return table.with_pivot(frame, down, "method", "share", methods)
