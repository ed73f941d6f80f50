"""The tables of a pairwise study."""

import pandas as pd

from compute.report.shared_tables import TEST_COLUMNS, exclusions_table, power_table, raters_table
from compute.report.table import Columns, Table, cross_table, decimal, interval, p_column, table
from compute.report.wording import BLANK, percent
from compute.stats.agreement import PEOPLE
from compute.stats.results import Analysis

WIDEST_MATRIX = 12


def vote_tables(analysis: Analysis) -> list[Table]:
    meaning = (
        "Bias is the share of votes for side a, less a half. Inconsistency is the share of votes against "
        "the other raters' majority."
    )
    tests = (
        "Differences in score with 95% intervals, clustered as the scores are. Holm's adjustment is by group."
    )
    return [
        _scores(analysis),
        table(
            "comparisons",
            "Tests between methods",
            tests,
            analysis["comparisons"],
            {"A": "a", "B": "b"},
            TEST_COLUMNS,
        ),
        _gains(analysis),
        _wins(analysis),
        _side_bias(analysis),
        *_judges(analysis),
        power_table(analysis),
        exclusions_table(analysis["exclusions"], "score", "Bradley-Terry scores"),
        _preferences(analysis),
        raters_table(analysis, meaning, {}),
    ]


def beside_people(analysis: Analysis) -> pd.DataFrame:
    """People's scores, then each judge's."""
    return pd.concat([analysis["bradley_terry"].assign(judge=PEOPLE), analysis["judge_bradley_terry"]])


def _group(analysis: Analysis) -> Columns:
    return {"Group": "group"} if analysis["bradley_terry"]["group"].max() > 1 else {}


def interval_basis(analysis: Analysis) -> str:
    ways = sorted(set(analysis["bradley_terry"]["clustered_by"]) - {""}, key=len)
    return f"allow for clustering by {ways[-1]}" if ways else "treat votes as independent"


def _scores(analysis: Analysis) -> Table:
    scores = analysis["bradley_terry"]
    caption = (
        "The score is the log of the strength, with mean 0 in its group; a tie is half a win. "
        f"The 95% intervals {interval_basis(analysis)}."
    )
    if scores["prior"].any():
        caption += " No maximum-likelihood fit exists, so a prior of one virtual tie a divided pair is used."
    values: Columns = {
        "Score": interval("score"),
        "Strength": decimal("strength"),
        "Votes": decimal("n", 0),
        "Won": lambda row: percent(row.wins / row.n),
    }
    return table(
        "bradley-terry",
        "Bradley-Terry scores",
        caption,
        scores,
        {**_group(analysis), "Method": "method"},
        values,
    )


def _gains(analysis: Analysis) -> Table:
    values: Columns = {
        "Gain": interval("difference"),
        "Chance to be preferred": lambda row: percent(row.chance),
        "p (Holm)": p_column("p_holm"),
    }
    caption = "The difference in score with its 95% interval, and what it implies for one vote."
    return table(
        "gains", f"Gain over {analysis.baseline}", caption, analysis["gains"], {"Method": "a"}, values
    )


def _wins(analysis: Analysis) -> Table:
    wins, methods = analysis["wins"], analysis["bradley_terry"]["method"].tolist()
    if len(methods) > WIDEST_MATRIX:
        counts: Columns = {"Wins": "wins", "Losses": "losses", "Ties": "ties"}
        labels: Columns = {"Method": "method", "Against": "opponent"}
        return table("wins", "Win matrix", "A row for each pair that met.", wins, labels, counts).folded()
    cells = {
        (row.method, row.opponent): f"{row.wins}" + f" ({row.ties})" * bool(row.ties)
        for row in wins.itertuples()
    }
    rows = [[method, *(cells.get((method, other), BLANK) for other in methods)] for method in methods]
    caption = "How often the row's method beat the column's. Ties, if any, are in brackets."
    return Table("wins", "Win matrix", caption, ["Winner", *methods], rows, labels=1)


def _side_bias(analysis: Analysis) -> Table:
    caption = (
        "From a separate fit with a term for being shown as a (left, or first): its advantage in log odds, "
        "with a 95% interval. The scores above leave this term out."
    )
    values: Columns = {
        "Advantage of a": interval("value"),
        "SE": decimal("se", 3),
        "p": p_column("p"),
        "Votes for a": lambda row: percent(row.share_a),
    }
    return table("side-bias", "Side bias", caption, analysis["side_bias"], _group(analysis), values)


def _preferences(analysis: Analysis) -> Table:
    caption = "The share of its votes that each method won on each clip set, with Wilson's 95% interval."
    frame = analysis["preferences"]
    title, down = "Preference per clip set", {"Clip set": "item"}
    if len(frame) and frame["method"].nunique() > WIDEST_MATRIX:
        labels: Columns = {**down, "Method": "method"}
        values: Columns = {"Share": interval("share")}
        return table("preferences", title, caption, frame, labels, values).folded()
    return cross_table("preferences", title, caption, frame, down, "method", "share").folded()


def _judges(analysis: Analysis) -> list[Table]:
    if analysis["judge_bradley_terry"].empty:
        return []
    scores = "Bradley-Terry scores with 95% intervals, from people's votes and from each judge's."
    caption = (
        "Same vote: the chance that a person's vote on a pair is the judge's or, for “people”, another "
        "person's. The correlations are between the judge's scores and people's."
    )
    values: Columns = {
        "Pairs": "n",
        "Same vote": lambda row: percent(row.agreement),
        "Spearman": decimal("spearman"),
        "Kendall": decimal("kendall"),
    }
    both = beside_people(analysis)
    return [
        cross_table(
            "judge-beside-people",
            "The judge beside people",
            scores,
            both,
            {"Method": "method"},
            "judge",
            "score",
        ),
        table(
            "agreement", "Agreement with people", caption, analysis["agreement"], {"Judge": "judge"}, values
        ),
    ]
