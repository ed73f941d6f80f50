"""Turns a table into one row an answer, with the roles as its columns."""

from dataclasses import replace

import numpy as np
import pandas as pd

from compute.errors import UserError
from compute.stats.answers import ITEM_SEPARATOR, STRENGTH, quoted
from compute.stats.reading.headings import LABELS, SUMMARIES, are_criteria, bare, key, role_of
from compute.stats.reading.mapping import Mapping, split_by
from compute.stats.reading.table import Table
from compute.stats.reading.values import reject_first

# Between the cells of several columns that have one role.
SEPARATOR = ", "


def chosen_rows(table: Table, only: dict[str, list[str]]) -> Table:
    for heading, values in only.items():
        kept = table.cells[heading].isin(values)
        if not kept.any():
            has = quoted(list(table.cells[heading].unique()))
            raise UserError(f"No row has {quoted(values)} in “{heading}”, which holds {has}.")
        note = f"Only the rows whose “{heading}” is {quoted(values)} were read: {kept.sum()} of {len(kept)}."
        table = replace(table, cells=table.cells[kept], notes=(*table.notes, note))
    return table


def without_summaries(table: Table, mapping: Mapping) -> Table:
    """A row of totals has a word such as “Total” for its only label."""
    headings = [table.headings[0], *(name for role in (*LABELS, "a", "b") for name in mapping[role])]
    labels = table.cells[[name for name in dict.fromkeys(headings) if name not in mapping.answers]]
    if len(labels.columns) < (1 if mapping.across else 2):
        return table
    cells = labels.to_numpy()
    rows = np.flatnonzero((cells != "").sum(axis=1) == 1)
    only_labels = cells[rows].sum(axis=1)
    totals = {label for label in set(only_labels) if key(label) in SUMMARIES}
    mask = pd.Series(False, labels.index)
    mask.iloc[rows[[label in totals for label in only_labels]]] = True
    return table.without_rows(mask, "rows of summaries")


def long_table(table: Table, mapping: Mapping) -> pd.DataFrame:
    """Text cells, indexed by row number, with a `score` or a `winner`."""
    cells, headings = table.cells, mapping.answers
    answers = cells[headings].to_numpy()
    # In a wide table, an empty cell is a question that was not asked.
    row, column = np.nonzero((answers != "") | (len(headings) == 1))
    parts = {
        role: [cells[name].to_numpy()[row] for name in mapping[role]]
        for role in (*LABELS, "a", "b", "loser", STRENGTH)
    }
    for role, names in _named_by_headings(table, mapping).items():
        parts[role].append(np.array(names, object)[column])
    if role := row_role(table, mapping):
        place = np.unique(row, return_inverse=True)[1]
        parts[role].append(np.array([f"{role} {number + 1}" for number in place], object))
    long = {role: _joined(columns) for role, columns in parts.items() if columns}
    long["winner" if mapping["winner"] else "score"] = answers[row, column]
    frame = pd.DataFrame(long, cells.index[row], dtype=object)
    return _with_methods_from_names(frame, mapping.names) if mapping.names else frame


def _with_methods_from_names(long: pd.DataFrame, pattern: str) -> pd.DataFrame:
    def part(role: str, names: pd.Series) -> pd.Series:
        parts = {name: split_by(pattern, name) for name in names.unique()}
        return names.map({name: found.get(role, name) for name, found in parts.items() if found})

    columns = ["a", "b"] if "winner" in long else ["item"]
    if not set(columns) <= set(long):
        raise UserError(f"A pattern of names needs a column for {' and '.join(columns)}.")
    methods = {name: part("method", long[name]) for name in columns}
    for name in columns:
        reject_first(long[name], methods[name].isna(), "the name {} does not follow the pattern.")
    if "winner" not in long:
        return long.assign(method=methods["item"], item=part("item", long["item"]))
    if "item" not in long and "{item}" in pattern:
        one, other = part("item", long["a"]), part("item", long["b"])
        items = [ITEM_SEPARATOR.join(sorted(set(pair))) for pair in zip(one, other, strict=True)]
        long = long.assign(item=items)
    is_named = (long["winner"] == long["a"]) | (long["winner"] == long["b"])
    return long.assign(**methods, winner=np.where(is_named, part("method", long["winner"]), long["winner"]))


def row_role(table: Table, mapping: Mapping) -> str:
    """What a row stands for where no column names it."""
    if not mapping.has("rater") and (table.is_survey or "item" in mapping.across_roles):
        return "rater"
    is_row_a_video = (
        not mapping.has("item") and not mapping["method"] and mapping.across in ("rater", "method")
    )
    return "item" if is_row_a_video and not mapping["rater"] else ""


def _joined(columns: list[np.ndarray]) -> np.ndarray:
    if len(columns) == 1:
        return columns[0]
    return np.array([SEPARATOR.join(filter(None, cells)) for cells in zip(*columns, strict=True)], object)


def _named_by_headings(table: Table, mapping: Mapping) -> dict[str, list[str]]:
    """For each role that the answers' headings name, the name in each heading."""
    headings = mapping.answers
    names = [bare(heading) for heading in headings]
    if len(set(names)) < len(names):
        names = headings
    if mapping.across in LABELS:
        return {mapping.across: names}
    if not mapping.across:
        says_nothing = role_of(names[0]) or key(names[0]) in ("response", "answer", "value")
        is_named = are_criteria(names) if mapping["winner"] else not says_nothing
        return {"criterion": names} if len(names) > 1 or (is_named and not mapping["criterion"]) else {}
    parts = []
    for heading, name in zip(headings, names, strict=True):
        found = split_by(mapping.across, name) or split_by(mapping.across, table.wording.get(heading, ""))
        if not found:
            raise UserError(f"The heading “{heading}” does not follow the pattern “{mapping.across}”.")
        parts.append(found)
    return {role: [each[role] for each in parts] for role in mapping.across_roles}
