"""Tables that ratings and votes both have."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from compute.report.formatting import BLANK, number, p_value
from compute.report.table import Columns, Table, decimal, interval, probability, share
from compute.stats.levels import ALPHA
from compute.stats.results import Analysis, Raters, comparisons_with, join_names, swapped

STAR = "*"
METHOD = {"Method": "method"}
CRITERION = {"Criterion": "criterion"}
TEST_COLUMNS: Columns = {
    "A - B": interval("difference"),
    "t": decimal("t"),
    "df": lambda row: "large" if row.df > 1e5 else number(row.df, 1),
    "p": probability("p"),
    "p (Holm)": lambda row: p_value(row.p_holm) + STAR * (row.p_holm < ALPHA),
}


def criterion_label(analysis: Analysis) -> dict[str, str]:
    return CRITERION if len(analysis.criteria) > 1 else {}


def in_criterion_order(analysis: Analysis, rows: pd.DataFrame) -> pd.DataFrame:
    """The average, if there is one, comes first."""
    if rows.empty:
        return rows
    place = {name: n for n, name in enumerate(analysis.criteria)}
    return rows.iloc[np.argsort([place.get(name, -1) for name in rows["criterion"].tolist()], kind="stable")]


def stars(p: pd.Series) -> np.ndarray:
    return np.where(p < ALPHA, STAR, "")


def compared(analysis: Analysis, rows: pd.DataFrame, value: str) -> pd.DataFrame:
    """Methods' estimates, the one in focus first, with the best and those that differ from it marked."""
    rows = analysis.focus_first(rows)
    tests = comparisons_with(analysis["comparisons"], analysis.focus, "a")
    different = {(row.criterion, row.b) for row in tests.itertuples() if row.p_holm < ALPHA}
    criteria = rows["criterion"].tolist()
    merit = rows[value] * [analysis.direction(name) for name in criteria]
    rivals = merit.groupby([rows[name] for name in ("criterion", "group") if name in rows])
    return rows.assign(
        is_best=(merit > rivals.transform("max") - 1e-9) & (len(analysis.methods) > 1),
        mark=[STAR * (key in different) for key in zip(criteria, rows["method"], strict=True)],
    )


def marks_note(analysis: Analysis) -> str:
    lower = f"Lower is better on {join_names(list(analysis.reversals))}. " * bool(analysis.reversals)
    if len(analysis.methods) < 2:
        return lower
    return (
        f"{lower}The best is in bold. {STAR} marks a significant difference from {analysis.focus} "
        f"(p < 0.05 after Holm's adjustment over {holm_family(analysis)})."
    )


def holm_family(analysis: Analysis) -> str:
    ours = analysis.options.plan.only_against
    return f"the pairs with {ours}, or for another pair over all" if ours else "all pairs"


def ordered_tests(analysis: Analysis, name: str) -> pd.DataFrame:
    """By criterion, in the order of the other tables: A is the method in focus, or else the better one."""
    if (tests := analysis[name]).empty:
        return tests
    tests = swapped(tests, analysis.places(tests["a"]) > analysis.places(tests["b"]))
    return in_criterion_order(analysis, analysis.focus_first(analysis.focus_first(tests, "b"), "a"))


def alpha_table(analysis: Analysis) -> Table:
    caption = (
        "1 is full agreement and 0 is that of chance. The 95% intervals are from a jackknife over "
        "items and raters."
    )
    table = Table("alpha", "Agreement among raters (Krippendorff's alpha)", caption)
    values: Columns = {"Alpha": interval("value", 3), "Answers": decimal("n", 0)}
    if analysis.answers.are_votes:
        values = {**values, "Same vote": share("same_vote")}
        caption += (
            " Alpha is low where one method wins on nearly every item, however often raters agree. "
            "“Same vote” is the probability that two raters vote the same way on a pair."
        )
    labels = {**criterion_label(analysis), "Data": "level"}
    return replace(table, caption=caption).with_rows(analysis["alpha"], labels, values)


def power_table(analysis: Analysis) -> Table:
    people = "participants" if analysis.raters else "answers"
    caption = (
        "For an 80% chance of a significant result after Holm's adjustment, if the true difference is the "
        f"one seen so far; early estimates are rough. More {people} are for the same videos, at the present "
        f"rate. Where videos differ too much for that to help, enlarge the study, in items and {people} "
        "alike, by the factor in the last column."
    )
    values: Columns = {
        "Difference": decimal("difference"),
        f"More {people}": _more_needed,
        "Or a study larger by": lambda row: f"{row.growth:.1f}\u00d7" if row.growth > 1 else BLANK,
    }
    table = Table("power", f"How many more {people}", caption)
    return table.with_rows(
        analysis["power"], {**criterion_label(analysis), "Leader": "a", "Against": "b"}, values
    )


def _more_needed(row: Any) -> str:
    if pd.isna(row.more_participants):
        return "too close to plan for" if pd.isna(row.growth) else "add items instead"
    return number(row.more_participants, 0) if row.more_participants else "none: already significant"


def exclusions_table(frame: pd.DataFrame, down: dict[str, str], value: str, quantity: str) -> Table:
    if len(frame):
        sets = zip(frame["set"], frame["set_size"], strict=True)
        frame = frame.assign(set=[f"{Raters(name).label} ({size})" for name, size in sets])
    caption = f"{quantity} with 95% intervals, for each set of raters. Its size is in brackets."
    return Table("exclusions", "With and without exclusions", caption).with_pivot(frame, down, "set", value)


def raters_table(analysis: Analysis, caption: str, more: Columns) -> Table:
    frame = analysis["raters"]
    if len(frame):
        frame = frame.sort_values(["flagged", "excluded", "inconsistency"], ascending=False, kind="stable")
    labels: Columns = {
        "Rater": "rater",
        "Note": lambda row: "; ".join(filter(None, ["excluded" * row.excluded, row.reason])),
    }
    values: Columns = {"Answers": "n", "Bias": decimal("bias"), "Inconsistency": decimal("inconsistency")}
    return Table("raters", "Raters", caption, is_detail=True).with_rows(frame, labels, {**values, **more})
