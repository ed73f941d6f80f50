import csv
import io
import re
from collections.abc import Iterable

# Where a spreadsheet may take a cell to begin. One that splits at semicolons also ignores our quotes.
CELL_START = r"(^|[;\t\r\n])"
FORMULA_SIGN = re.compile("[-=+@]")
BEFORE_FORMULA = rf"(?=[ \"]*{FORMULA_SIGN.pattern})"


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_escape_formula, row) for row in rows)
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    return text.getvalue().encode("utf-8-sig")


def _escape_formula(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first."""
    # Looking for a sign first is several times quicker.
    has_sign = isinstance(cell, str) and FORMULA_SIGN.search(cell)
    return re.sub(CELL_START + BEFORE_FORMULA, r"\1'", str(cell)) if has_sign else cell


def unescape_formula(cell: str) -> str:
    """Without the apostrophes that an export put in."""
    return re.sub(f"{CELL_START}'{BEFORE_FORMULA}", r"\1", cell) if "'" in cell else cell
