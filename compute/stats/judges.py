"""A judge file's names: spelled as people's are, and sorted into judges and automatic metrics."""

from dataclasses import replace

import numpy as np
import pandas as pd

from compute.errors import UserError
from compute.stats.answers import ITEM_SEPARATOR, SOLE_CRITERION, Answers
from compute.stats.design.settings import Scale
from compute.stats.reading.values import normalize_name
from compute.stats.results import PEOPLE, UNNAMED_JUDGE, Analysis

MAX_JUDGES = 8
MAX_METRICS = 64
NAME_COLUMNS = {"item": ["item"], "criterion": ["criterion"], "method": ["method", "a", "b", "winner"]}
NO_CRITERION = {"", SOLE_CRITERION}
# A judge that uses people's scale still strays from it now and then.
MAX_SHARE_OFF_SCALE = 0.1


def align_names(judge: Answers, people: Answers) -> Answers:
    """Spell the judge's names as people's are spelled, and refuse a file that is about something else."""
    if judge.are_votes and not people.are_votes:
        raise UserError("The judge file holds votes, but people gave ratings.")
    rows = _with_criteria(judge, people)
    for label, columns in NAME_COLUMNS.items():
        known = _names(people.rows, columns)
        if label == "item" and not judge.are_votes and people.are_votes:
            pieces = [piece for name in known for piece in name.split(ITEM_SEPARATOR)]
            known = [*pieces, *known, *_names(people.rows, ["a", "b"])]
        own = _names(rows, columns)
        spelling = {normalize_name(name): name for name in known} | {name: name for name in known}
        used = {name: spelling.get(name, spelling.get(normalize_name(name), name)) for name in own}
        # Scores may be of whole methods, of videos that their items identify, or for every criterion.
        is_left_open = not judge.are_votes and set(own) <= (NO_CRITERION if label == "criterion" else {""})
        if set(used.values()).isdisjoint(known) and not is_left_open:
            raise UserError(
                f"No {label} in the judge file is one that people judged: it has "
                f"“{own[0]}” where they have names such as “{known[0]}”."
            )
        for column in set(columns) & set(rows):
            rows[column] = rows[column].map(used)
    return replace(judge, rows=rows if people.are_votes else _with_methods(rows, people.rows))


def _names(rows: pd.DataFrame, columns: list[str]) -> list[str]:
    return list(dict.fromkeys(name for column in columns if column in rows for name in rows[column].unique()))


def _with_criteria(judge: Answers, people: Answers) -> pd.DataFrame:
    rows, known = judge.rows.copy(), people.rows["criterion"].unique()
    own = set(rows["criterion"])
    is_foreign = not own <= NO_CRITERION and set(map(normalize_name, own)).isdisjoint(
        map(normalize_name, known)
    )
    is_unnamed = set(known) <= NO_CRITERION
    if is_foreign and not judge.are_votes and (not judge.names_raters or (is_unnamed and len(own) > 1)):
        # What stands as the criterion is the name of a metric.
        names = (rows["rater"] + ": " if judge.names_raters else "") + rows["criterion"]
        rows, own = rows.assign(rater=names, criterion=SOLE_CRITERION), {SOLE_CRITERION}
    if len(own) == 1 == len(known) and (own <= NO_CRITERION or is_unnamed):
        rows["criterion"] = known[0]
    return rows


def _with_methods(rows: pd.DataFrame, people: pd.DataFrame) -> pd.DataFrame:
    """Scores that name no method get that of their item."""
    if rows["method"].any() or not people["method"].any():
        return rows
    videos = people[["item", "method"]].drop_duplicates()
    if videos["item"].duplicated().any() or not rows["item"].any():
        raise UserError("No method is named in the judge file, so its scores cannot be matched to videos.")
    return rows.assign(method=rows["item"].map(videos.set_index("item")["method"])).dropna(subset="method")


def judge_names(analysis: Analysis, rows: pd.DataFrame, limit: int = MAX_JUDGES) -> pd.Series:
    """The judge behind each of a judge file's rows."""
    names = rows["rater"].replace({"": UNNAMED_JUDGE, PEOPLE: f"{PEOPLE} (judge)"})
    if names.nunique() <= limit:
        return names
    analysis.warnings.append(f"The judge file's {names.nunique()} raters count as repeats of one judge.")
    return pd.Series(UNNAMED_JUDGE, index=rows.index)


def has_own_scale(scores: np.ndarray, scale: Scale, peoples_top: float) -> bool:
    """Whether the scores are an automatic metric's, and not ratings on people's scale."""
    low, high = scale
    is_off, top = (scores < low) | (scores > high), np.abs(scores).max()
    # Ratings, and a judge's stray answers, are whole numbers or means of a few.
    is_measured = ~np.isclose(scores * 60, np.round(scores * 60), rtol=0, atol=0.05)
    if is_measured.mean() > 0.1 and (is_measured[is_off].any() or top <= 1 < peoples_top):
        return True
    return bool(is_off.sum() > max(MAX_SHARE_OFF_SCALE * len(scores), 1) or (top <= 10 and peoples_top > 20))
