"""Which column is read as what."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Any

from compute.errors import UserError
from compute.stats.answers import STRENGTH, quoted
from compute.stats.reading.cells import clean_cell
from compute.stats.reading.headings import LABELS

SETTINGS, IGNORE = "settings", "ignore"
ROLES = (*LABELS, "score", "a", "b", "winner", "loser", STRENGTH, SETTINGS, IGNORE)
SIDES = ("a", "b", "a tie")
PLACEHOLDER = re.compile(r"\{(\w*)\}")
LISTED_COLUMNS = 60
# The time that a pattern takes to fail grows as the length to the power of its open parts.
MAX_MATCHED_LENGTH, MAX_STARS = 1000, 3


@dataclass(frozen=True)
class Mapping:
    """`columns` gives each role's headings. The cells of several columns with one label's role are joined.

    `across` is what the headings of the score or winner columns name: a role, or a pattern such as
    "{method}_{item}". `sides` are the winner's codes for a, b and a tie. `only` keeps the rows that have one
    of a heading's values. `names` is the pattern of the videos' names, such as "*/{method}/{item}.mp4".
    """

    columns: dict[str, list[str]] = field(default_factory=dict)
    across: str = ""
    sides: tuple[str, ...] = ()
    only: dict[str, list[str]] = field(default_factory=dict)
    names: str = ""

    @classmethod
    def parse(
        cls,
        column: Iterable[str] = (),
        across: str = "",
        sides: str = "",
        only: Iterable[str] = (),
        names: str = "",
    ) -> "Mapping":
        """From the options of `storyreel analyze`."""
        codes = tuple(map(clean_cell, next(csv.reader([" ".join(sides.splitlines())])))) if sides else ()
        mapping = cls(_pairs(column, "ROLE=HEADING"), across, codes, _pairs(only, "HEADING=VALUE"), names)
        if unknown := [role for role in mapping.columns if role not in ROLES]:
            raise UserError(f"{quoted(unknown[:1])} is not a role. The roles are {', '.join(ROLES)}.")
        roles = mapping.across_roles
        if across and (not roles or not set(roles) <= set(LABELS) or len(set(roles)) < len(roles)):
            raise UserError(
                f"The headings can name one of {', '.join(LABELS)}, or follow a pattern such as "
                f"“{{method}}_{{item}}”, not “{across}”."
            )
        if names and sorted(PLACEHOLDER.findall(names)) not in (["method"], ["item", "method"]):
            raise UserError(f"The pattern “{names}” must hold {{method}} once, and may hold {{item}} once.")
        if max(across.count("*"), names.count("*")) > MAX_STARS:
            raise UserError(f"A pattern can have at most {MAX_STARS} stars.")
        if codes and (len(codes) not in (2, 3) or len(set(codes)) < len(codes) or not all(codes)):
            raise UserError("Give different codes for a, for b and, if there is one, for a tie: 1,2,0.")
        if mapping["score"] and mapping["winner"]:
            raise UserError("Name score columns or winner columns, not both.")
        return mapping

    def __getitem__(self, role: str) -> list[str]:
        return self.columns.get(role, [])

    @property
    def answers(self) -> list[str]:
        return self["winner"] or self["score"]

    @property
    def headings(self) -> list[str]:
        return [heading for headings in self.columns.values() for heading in headings]

    @property
    def across_roles(self) -> list[str]:
        return [self.across] if self.across in LABELS else PLACEHOLDER.findall(self.across)

    def has(self, role: str) -> bool:
        # The names in a and b can give the item. Those of ratings are in the item column.
        in_names = role in PLACEHOLDER.findall(self.names) and (role == "method" or self["a"])
        return bool(self[role] or in_names) or role in self.across_roles

    def adding(self, role: str, headings: Sequence[str]) -> "Mapping":
        return replace(self, columns=self.columns | {role: [*self[role], *headings]}) if headings else self

    def options(self) -> dict[str, Any]:
        """What `parse` takes."""
        return {
            "column": [f"{role}={heading}" for role in ROLES for heading in self[role]],
            "across": self.across,
            "sides": _csv_line(self.sides),
            "names": self.names,
            "only": [f"{name}={value}" for name, values in self.only.items() for value in values],
        }

    def arguments(self, prefix: str = "--") -> list[str]:
        options = [
            (name, value)
            for name, values in self.options().items()
            for value in (values if isinstance(values, list) else [values])
        ]
        return [
            part
            for name, value in options
            if value
            for part in ([f"{prefix}{name}={value}"] if value.startswith("-") else [prefix + name, value])
        ]

    def resolved(self, headings: Sequence[str]) -> "Mapping":
        """With the headings as the table spells them."""
        columns = {
            role: list(dict.fromkeys(found for name in names for found in _find(name, headings)))
            for role, names in self.columns.items()
        }
        only = {_find(name, headings)[0]: values for name, values in self.only.items()}
        return replace(self, columns=columns, only=only)


def split_by(pattern: str, text: str) -> dict[str, str] | None:
    """The parts of a text that follows a pattern, by role. A star stands for any text."""
    expression = "".join(
        f"(?P<{part}>.+?)" if number % 2 else re.escape(part).replace(r"\*", ".*")
        for number, part in enumerate(PLACEHOLDER.split(pattern))
    )
    match = re.fullmatch(expression, text) if len(text) <= MAX_MATCHED_LENGTH else None
    return match.groupdict() if match else None


def column_list(headings: Sequence[str]) -> str:
    return f"The columns are {quoted(headings, LISTED_COLUMNS)}."


def _csv_line(cells: Sequence[str]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="").writerow(cells)
    return line.getvalue()


def _pairs(texts: Iterable[str], form: str) -> dict[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not (name and equals):
            raise UserError(f"“{text}” must have the form {form}.")
        pairs.setdefault(name.strip(), []).append(clean_cell(value))
    return pairs


def _find(name: str, headings: Sequence[str]) -> list[str]:
    if name in headings:
        return [name]
    found = [heading for heading in headings if heading.casefold() == name.casefold()]
    # Only the star is special, since brackets are common in headings.
    pattern = re.sub(r"[\[?]", r"[\g<0>]", name)
    if found := found or [heading for heading in headings if fnmatchcase(heading, pattern)]:
        return found
    raise UserError(f"There is no column “{name}”. {column_list(headings)}")
