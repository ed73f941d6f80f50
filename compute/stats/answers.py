"""The long forms of answers. Studies write them too, so this imports nothing heavy."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from compute.stats.design.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

RATING_COLUMNS = ("rater", "item", "method", "criterion", "score")
VOTE_COLUMNS = ("rater", "item", "a", "b", "winner", "criterion")
# An optional column of votes: by how many steps of a graded scale the winner was preferred. A tie has 0.
STRENGTH = "strength"
TIE = "tie"
# A vote on videos made from different material belongs to both: its item reads "one / other".
ITEM_SEPARATOR = " / "
# The criterion of ratings that name none. That of votes is empty.
SOLE_CRITERION = "score"
AVERAGE = "average"
# Starts the name of every simulated rater, so that exported answers stay identifiable as simulated.
SIMULATED = "simulated-"
# The most that files of answers may hold.
MAX_MEGABYTES = 50


@dataclass(frozen=True)
class Source:
    """How one file was read. `columns` gives each role's headings, and `unused` the other headings."""

    file: str
    layout: str
    columns: dict[str, list[str]]
    unused: list[str]

    @property
    def description(self) -> str:
        roles = "; ".join(f"{quoted(headings)} as {role}" for role, headings in self.columns.items())
        unused = f" Not used: {quoted(self.unused)}." if self.unused else ""
        return f"{self.file} ({self.layout}): read {roles}.{unused}"


@dataclass(frozen=True)
class Answers:
    """Ratings or votes in long form. A column that the source lacks holds empty text."""

    rows: "pd.DataFrame"
    warnings: list[str] = field(default_factory=list)
    # Empty for a study's own answers.
    sources: list[Source] = field(default_factory=list)
    # Those of the study that exported the file.
    settings: Settings = field(default_factory=Settings)

    def __post_init__(self) -> None:
        if self.are_votes and "criterion" not in self.rows:
            object.__setattr__(self, "rows", self.rows.assign(criterion=""))

    @property
    def are_votes(self) -> bool:
        return "winner" in self.rows

    @property
    def names_raters(self) -> bool:
        return bool(self.rows["rater"].any())


def average_name(criteria: Container[str]) -> str:
    """The name for the mean of these criteria, which none of them has."""
    name = AVERAGE
    while name in criteria:
        name += " of criteria"
    return name


def quoted(texts: Sequence[str], limit: int = 8) -> str:
    """The first few texts in quotation marks, each cut to a length that fits in a sentence."""
    shown = ", ".join(f"“{text[:59]}…”" if len(text) > 60 else f"“{text}”" for text in texts[:limit])
    return f"{shown} and {len(texts) - limit:,} more" if len(texts) > limit else shown
