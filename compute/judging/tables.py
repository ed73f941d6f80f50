"""A judge's answers as tables: VISIAR's Tables 6 and 7, and the trust check that goes beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from compute.judging.faults import SHUFFLE
from compute.report.finding import finding
from compute.report.formatting import percent
from compute.report.rating_tables import PAIRED_COLUMNS
from compute.report.table import Columns, Table
from compute.report.vote_tables import main_tables
from compute.stats.analysis import analyse
from compute.stats.answers import Answers
from compute.stats.results import Analysis, Options

Records = Sequence[Mapping[str, Any]]
Marks = Mapping[str, str]

FAULT_NAMES = {"strays": "Stray clips", "repeats": "One shot repeated", "shuffle": "Order shuffled"}
# The paper tests its own method against each of the others.
REFERENCE = "ideation-graph"


def rating_analysis(ratings: Records, criteria: Records, lower_is_better: frozenset[str]) -> Analysis:
    """`ratings` are already means over repeats, so a story counts once."""
    rows = pd.DataFrame(
        {"rater": "judge", "item": each["item"], "method": each["method"], "criterion": name, "score": score}
        for each in ratings
        for name, score in each["scores"].items()
    )
    # Tests go by the order of the methods, so this puts the reference on side A.
    order = sorted(set(rows["method"]), key=lambda method: (method != REFERENCE, method))
    rows["method"] = pd.Categorical(rows["method"], order)
    scales = {criterion["name"]: (criterion["low"], criterion["high"]) for criterion in criteria}
    return analyse(Answers(rows), None, Options(scales=scales, lower_is_better=lower_is_better))


def method_tables(analysis: Analysis, marks: Marks) -> list[Table]:
    means = _marked(analysis.best_first("means"), marks)
    means["stories"] = means["videos"].astype(str)
    caption = (
        f"Model-judged: {finding(analysis)} These are means over stories, each averaged over its repeats, "
        "with 95% intervals."
    )
    down = {"Method": "method", "Stories": "stories"}
    scores = Table("model-means", "Mean scores by method", caption).with_pivot(
        means, down, "criterion", "mean"
    )
    tests = analysis["paired"]
    if tests.empty:
        return [scores]
    reference = REFERENCE if REFERENCE in analysis.methods else analysis.leader
    tests = _marked(tests.sort_values(["a", "b"], kind="stable"), marks)
    involves = tests["a"].eq(reference) | tests["b"].eq(reference)
    first = _tests("model-tests", f"{reference} against each method", tests[involves])
    others = _tests("model-other-tests", "Tests between the other methods", tests[~involves])
    return [scores, first, replace(others, is_detail=True)]


def _tests(key: str, title: str, tests: pd.DataFrame) -> Table:
    caption = (
        "Model-judged, with the story as the unit. Unpaired rows give Welch's t, Cohen's d and the rank-sum "
        "test (W; \u2020 marks an exact p). Stories are paired only where a study's methods share items. "
        "Holm's adjustment covers all pairs of methods on a criterion. A method with one story cannot be "
        "tested."
    )
    labels: Columns = {"A": "a", "B": "b", "Criterion": "criterion"}
    if not tests["unit"].eq("unpaired").all():
        labels = {**labels, "Paired by": "unit"}
    values = {name: column for name, column in PAIRED_COLUMNS.items() if name != "Zeros"}
    return Table(key, title, caption).with_rows(tests, labels, values)


def ranking_tables(
    votes: Records, marks: Marks, lower_is_better: frozenset[str] = frozenset()
) -> list[Table]:
    """One for each criterion. Earlier runs had one, and their votes do not name it."""
    rows = pd.DataFrame(votes).assign(rater="judge")
    if "criterion" not in rows or rows["criterion"].nunique() == 1:
        subtitle = "".join(f" ({mark})" for mark in marks.values())
        return [_ranking_table(rows, "model-ranking", subtitle, bool(lower_is_better))]
    return [
        _ranking_table(
            own, f"model-ranking-{number}", f": {marked(str(name), marks)}", name in lower_is_better
        )
        for number, (name, own) in enumerate(rows.groupby("criterion", sort=False), 1)
    ]


def _ranking_table(votes: pd.DataFrame, key: str, subtitle: str, is_fault: bool) -> Table:
    rows = votes.drop(columns="criterion", errors="ignore").reset_index(drop=True)
    options = Options(lower_is_better=frozenset([""] if is_fault else []))
    scores = main_tables(analyse(Answers(rows), None, options))[0]
    title = f"The model's Bradley-Terry scores{subtitle}"
    reversal = " The question asks about a fault, so the method that was not chosen wins." * is_fault
    caption = f"Model-judged, with one vote on each side order of a pair.{reversal} {scores.caption}"
    return replace(scores, key=key, title=title, caption=caption)


def trust_table(trust: Records, marks: Marks) -> Table:
    caption = (
        "How often the judge preferred one of these stories to a copy with a planted fault, with 95% "
        "intervals. Chance is 50%, and a tie counts half. A star marks a rate that is shown to beat chance; "
        "that takes six stories or more."
    )
    noticed = {rate["fault"] for rate in trust if rate["beats_chance"]}
    if missed := [
        FAULT_NAMES[fault].lower()
        for fault in {rate["fault"]: None for rate in trust}
        if fault not in noticed
    ]:
        caption += f" It is not shown to notice: {'; '.join(missed)}."
    if SHUFFLE not in noticed:
        caption += " Its scores are no evidence about orders."
    rows: dict[str, list[str]] = {}
    for rate in trust:
        labels = [FAULT_NAMES[rate["fault"]], str(rate["stories"])]
        interval = f"[{percent(rate['ci_low'])}, {percent(rate['ci_high'])}]"
        rows.setdefault(rate["fault"], labels).append(
            f"{percent(rate['rate'])}{'*' * rate['beats_chance']} {interval}"
        )
    names = [marked(name, marks) for name in dict.fromkeys(rate["criterion"] for rate in trust)]
    header = ["Planted fault", "Stories", *names]
    return Table(
        "model-trust",
        "Can this judge be trusted?",
        caption,
        header=header,
        rows=list(rows.values()),
        labels=2,
    )


def basis_table(criteria: Records, marks: Marks) -> Table:
    rows = [[marked(criterion["name"], marks), criterion["basis"]] for criterion in criteria]
    return Table(
        "model-basis", "What the scores are made of", "", header=["Criterion", "Basis"], rows=rows, labels=2
    )


def marked(name: str, marks: Marks) -> str:
    return f"{name} ({marks[name]})" if name in marks else name


def _marked(frame: pd.DataFrame, marks: Marks) -> pd.DataFrame:
    return frame.assign(criterion=[marked(name, marks) for name in frame["criterion"]])
