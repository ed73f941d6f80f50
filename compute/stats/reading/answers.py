"""Anyone's tables of ratings or votes, checked and brought into one of the two long forms."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from subprocess import SubprocessError
from typing import IO

from compute.errors import UserError
from compute.stats.answers import MAX_MEGABYTES, Answers, Source
from compute.stats.reading.cells import is_workbook, read_content, read_rows
from compute.stats.reading.exports import prepared
from compute.stats.reading.headings import LABELS
from compute.stats.reading.isolation import call_isolated
from compute.stats.reading.long_form import long_form
from compute.stats.reading.mapping import IGNORE, ROLES, SETTINGS, SIDES, Mapping, column_list
from compute.stats.reading.proposal.draft import Draft
from compute.stats.reading.proposal.propose import propose
from compute.stats.reading.reshape import long_table, row_role
from compute.stats.reading.settings import read_settings
from compute.stats.reading.table import FILE, Table, combined, find_table

# What parsing may take, in bytes: a minimum, and more for each byte of the files.
MIN_MEMORY, MEMORY_PER_BYTE, MAX_MEMORY = 256 * 2**20, 200, 2 * 2**30
FIRST_ROWS = 5
SHOWN_DOUBTS = 4
# Each file's content by its name.
Files = dict[str, bytes]


@dataclass(frozen=True)
class Reading:
    """What was made of some files. There are answers only if there is neither a doubt nor a fault."""

    name: str
    headings: list[str]
    first_rows: list[list[str]]
    mapping: Mapping
    doubts: list[str]
    # Why the mapping does not give answers, even if it is the right one.
    fault: str = ""
    answers: Answers | None = None

    @property
    def problems(self) -> list[str]:
        return [*self.doubts[:SHOWN_DOUBTS], *filter(None, [self.fault])]

    def certain_answers(self) -> Answers:
        if self.doubts:
            raise LayoutError(self)
        if not self.answers:
            raise UserError(f"{self.name}: {self.fault}")
        return self.answers


class LayoutError(UserError):
    """It is not certain which column is what. `reading.mapping` is the likeliest way to read them."""

    def __init__(self, reading: Reading) -> None:
        super().__init__(f"{reading.name}: {' '.join(reading.problems)} {column_list(reading.headings)}")
        self.reading = reading


def read_file(path: Path, mapping: Mapping | None = None) -> Answers:
    return read(load([path]), mapping).certain_answers()


def read_answers(
    file: IO[bytes], name: str, *, is_upload: bool = False, people: Answers | None = None
) -> Answers:
    return read(gather([(name, file)]), is_upload=is_upload, people=people).certain_answers()


def load(paths: Sequence[Path]) -> Files:
    """Files go by their names, or by their paths if two have one name."""
    are_distinct = len({path.name for path in paths}) == len(paths)
    files: Files = {}
    for path in paths:
        try:
            with path.open("rb") as file:
                _add(files, os.fsencode(path.name if are_distinct else path).decode(errors="replace"), file)
        except OSError as error:
            raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    return files


def gather(named: Sequence[tuple[str, IO[bytes]]]) -> Files:
    files: Files = {}
    for number, (name, file) in enumerate(named, 1):
        _add(files, f"{number}-{name}" if name in files else name, file)
    return files


def _add(files: Files, name: str, file: IO[bytes]) -> None:
    try:
        content = read_content(file)
    except UserError as error:
        raise UserError(f"{name}: {error}") from error
    if twin := next((other for other in files if files[other] == content), None):
        raise UserError(f"{name} is the same as {twin}, so its answers would count twice.")
    files[name] = content
    if sum(map(len, files.values())) > MAX_MEGABYTES * 2**20:
        raise UserError(f"Together, the files are larger than the limit of {MAX_MEGABYTES} MB.")


def read(
    files: Files, mapping: Mapping | None = None, *, is_upload: bool = False, people: Answers | None = None
) -> Reading:
    """With `people`, the files are a judge's: they may hold metrics, and share people's headings.

    A workbook of a few kilobytes can expand to gigabytes, so workbooks and uploads get a child process.
    """
    criteria = list(people.rows["criterion"].unique()) if people else None
    shared = people.sources[0].columns if people and people.sources else {}
    parse = partial(_read, files, mapping or Mapping(), criteria, shared)
    if not (is_upload or any(map(is_workbook, files.values()))):
        return parse()
    memory = min(MIN_MEMORY + MEMORY_PER_BYTE * sum(map(len, files.values())), MAX_MEMORY)
    try:
        return call_isolated(parse, memory)
    except SubprocessError as error:
        raise UserError(
            f"{_name(files)}: The table is too large to read in {memory // 2**20:,} MB of memory, or is "
            "damaged. Delete any cells far from the table and any very long texts, or save the table alone "
            "as CSV."
        ) from error


def _name(files: Files) -> str:
    first, *others = files
    return f"{first} and {len(others)} more" if len(others) > 2 else ", ".join(files)


def _read(files: Files, given: Mapping, criteria: list[str] | None, shared: dict[str, list[str]]) -> Reading:
    name, table = _name(files), combined({name: _table(name, files[name], given) for name in files})
    for role in (*LABELS, "a", "b", "winner"):
        headings = shared.get(role, [])
        if not given.has(role) and all(
            each in table.cells and each not in given.headings for each in headings
        ):
            given = given.adding(role, headings)
    try:
        draft = propose(table, given, criteria)
    except UserError as error:
        return Reading(name, table.headings, _first_rows(table), given, [], str(error))
    reading = Reading(name, table.headings, _first_rows(draft.table), draft.mapping, draft.doubts)
    if not draft.mapping.answers:
        return reading
    warnings = [*draft.table.notes, *draft.notes]
    try:
        rows = long_form(long_table(draft.table, draft.mapping), draft.mapping.sides, warnings)
        settings = read_settings(table.cells, draft.mapping[SETTINGS])
    except UserError as error:
        return replace(reading, fault=str(error))
    answers = Answers(rows, [f"{name}: {warning}" for warning in warnings], [_source(name, draft)], settings)
    return reading if draft.doubts else replace(reading, answers=answers)


def _table(name: str, content: bytes, given: Mapping) -> Table:
    try:
        return prepared(find_table(read_rows(content), given.headings))
    except UserError as error:
        raise UserError(f"{name}: {error}") from error


def _first_rows(table: Table) -> list[list[str]]:
    return [[cell[:200] for cell in row] for row in table.cells.head(FIRST_ROWS).to_numpy().tolist()]


def _source(name: str, draft: Draft) -> Source:
    table, mapping = draft.table, draft.mapping
    columns = {role: mapping[role] for role in ROLES if role != IGNORE and mapping[role]}
    used = {FILE, *mapping.only, *(heading for headings in columns.values() for heading in headings)}
    unused = [heading for heading in table.filled_headings if heading not in used]
    across = " and ".join(mapping.across_roles) or ("criterion" if len(mapping.answers) > 1 else "")
    layout = [
        table.tool and f"{table.tool} export",
        row_role(table, mapping) and f"one row for each {row_role(table, mapping)}",
        mapping.names and f"names like “{mapping.names}”",
        f"one column for each {across}" if across else "one row for each answer",
        ", ".join(f"“{code}” for {side}" for code, side in zip(mapping.sides, SIDES, strict=False)),
    ]
    return Source(name, ", ".join(filter(None, layout)), columns, sorted(unused, key=table.is_metadata))
