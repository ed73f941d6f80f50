"""Reads people's own labels: which pairs of clips belong together."""

import csv
from collections import defaultdict
from pathlib import Path

from compute.errors import UserError

COLUMNS = ("set", "a", "b", "together")
LABELS = {"1": True, "yes": True, "true": True, "0": False, "no": False, "false": False}

LabelledPairs = dict[tuple[Path, Path], bool]


def read_pairs(path: Path) -> dict[str, LabelledPairs]:
    """By set. Clips are named by their paths from the table's folder."""
    sets: dict[str, LabelledPairs] = defaultdict(dict)
    for line, (name, a, b, label) in _rows(path):
        one, other = sorted((path.parent / clip).resolve() for clip in (a, b))
        together = LABELS.get(label.lower())
        if together is None or not a or not b or one == other:
            raise UserError(f"Line {line} of {path} must name two different clips, then 1 or 0.")
        if sets[name].setdefault((one, other), together) != together:
            raise UserError(f"Line {line} of {path} contradicts an earlier line about {a} and {b}.")
    if not sets:
        raise UserError(f"{path} lists no pairs.")
    for name, pairs in sets.items():
        if len(set(pairs.values())) < 2:
            raise UserError(f'The set "{name}" needs a pair that belongs together and one that does not.')
    return dict(sets)


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            table = csv.DictReader(file, restval="")
            table.fieldnames = [name.strip().lower() for name in table.fieldnames or []]
            if not set(COLUMNS) <= set(table.fieldnames):
                raise UserError(f"{path} needs the columns {', '.join(COLUMNS)}, separated by commas.")
            rows = [(table.line_num, [row[name].strip() for name in COLUMNS]) for row in table]
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    except (UnicodeError, csv.Error) as error:
        raise UserError(f"{path} is not a CSV table in UTF-8.") from error
    return [(line, cells) for line, cells in rows if any(cells)]
