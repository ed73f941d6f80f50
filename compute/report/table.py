"""A table of text, which the page, the terminal and LaTeX each set in their own way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

import pandas as pd

from compute.report.wording import BLANK, estimate, method_name, number, p_value

MAX_ROWS = 240
# A column is a field's name, or a function of the row.
Columns = Mapping[str, str | Callable[[Any], str]]


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    caption: str
    header: list[str]
    rows: list[list[str]]
    # How many columns, from the left, hold names.
    labels: int
    # A detail starts folded on the page and is left out of the terminal.
    is_detail: bool = False

    def folded(self) -> "Table":
        return replace(self, is_detail=True)


def decimal(field: str, digits: int = 2) -> Callable[[Any], str]:
    return lambda row: number(getattr(row, field), digits)


def interval(field: str, digits: int = 2) -> Callable[[Any], str]:
    return lambda row: estimate(row, field, digits)


def p_column(field: str) -> Callable[[Any], str]:
    return lambda row: p_value(getattr(row, field))


def table(key: str, title: str, caption: str, frame: pd.DataFrame, labels: Columns, values: Columns) -> Table:
    columns = {**labels, **values}
    cells = [attrgetter(column) if isinstance(column, str) else column for column in columns.values()]
    rows = [[str(cell(row)) for cell in cells] for row in frame.head(MAX_ROWS).itertuples()]
    return Table(key, title, _noting_cut(caption, len(frame)), list(columns), rows, len(labels))


def cross_table(
    key: str, title: str, caption: str, frame: pd.DataFrame, down: dict[str, str], across: str, field: str
) -> Table:
    """Set estimates out with a row for each value of the `down` fields, and a column for each of `across`."""
    if frame.empty:
        return table(key, title, caption, frame, {}, {})
    position = frame.groupby(list(down.values()), observed=True, sort=False).ngroup()
    cells: dict[tuple, dict[str, str]] = {}
    for row in frame[position.to_numpy() < MAX_ROWS].itertuples():
        names = tuple(getattr(row, name) for name in down.values())
        cells.setdefault(names, {})[getattr(row, across)] = estimate(row, field)
    columns = frame[across].unique().tolist()
    rows = [
        [*map(method_name, names), *(found.get(column, BLANK) for column in columns)]
        for names, found in cells.items()
    ]
    header = [*down, *map(method_name, columns)]
    return Table(key, title, _noting_cut(caption, position.max() + 1), header, rows, len(down))


def _noting_cut(caption: str, rows: int) -> str:
    cut = f" These are the first {MAX_ROWS} of {rows:,} rows; the CSV files hold them all."
    return caption + cut if rows > MAX_ROWS else caption
