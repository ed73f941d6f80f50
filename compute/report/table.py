"""A table of text, which the page, the terminal and LaTeX each set in their own way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import pandas as pd

from compute.report.wording import BLANK, estimate, method_name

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


def table(
    key: str, title: str, caption: str, frame: pd.DataFrame, labels: Columns, values: Columns, **kind: bool
) -> Table:
    columns = {**labels, **values}
    cells = [attrgetter(column) if isinstance(column, str) else column for column in columns.values()]
    rows = [[str(cell(row)) for cell in cells] for row in frame.head(MAX_ROWS).itertuples()]
    if len(frame) > MAX_ROWS:
        caption += f" These are the first {MAX_ROWS} of {len(frame):,} rows; the CSV files hold them all."
    return Table(key, title, caption, list(columns), rows, len(labels), **kind)


def cross_table(
    key: str,
    title: str,
    caption: str,
    frame: pd.DataFrame,
    down: dict[str, str],
    across: str,
    field: str,
    **kind: bool,
) -> Table:
    """Set estimates out with a row for each value of the `down` fields, and a column for each of `across`."""
    if frame.empty:
        return table(key, title, caption, frame, {}, {})
    cells: dict[tuple, dict[str, str]] = {}
    for row in frame.itertuples():
        names = tuple(getattr(row, name) for name in down.values())
        if names in cells or len(cells) <= MAX_ROWS:
            cells.setdefault(names, {})[getattr(row, across)] = estimate(row, field)
    columns = frame[across].unique().tolist()
    rows = [
        [*(method_name(str(name)) for name in names), *(found.get(column, BLANK) for column in columns)]
        for names, found in cells.items()
    ]
    if len(rows) > MAX_ROWS:
        caption += f" These are the first {MAX_ROWS} rows; the CSV files hold them all."
    return Table(key, title, caption, [*down, *map(method_name, columns)], rows[:MAX_ROWS], len(down), **kind)
