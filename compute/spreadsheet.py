import csv
import io
from collections.abc import Iterable

FORMULA_STARTS = ("=", "+", "-", "@")


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_kept_as_text, row) for row in rows)
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    return text.getvalue().encode("utf-8-sig")


def _kept_as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS) else cell
