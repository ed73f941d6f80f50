"""What is known of the speech in some seconds of a file. All times are seconds of that file."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

TimeRange = tuple[float, float]


class Word(NamedTuple):
    start: float
    end: float
    text: str  # With its punctuation, and the space before it in languages that have one.
    opens: bool = False  # It is the first of a sentence.
    closes: bool = False

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


@dataclass(frozen=True)
class Speech:
    """`voiced` holds the ranges between pauses, whole even where one passes the clip's edge."""

    voiced: Sequence[TimeRange] = ()
    words: Sequence[Word] = ()  # In the order of their middles.
    track: int | None = None  # The stream with the speech, if that is not the file's default one.

    def voiced_in(self, start: float, end: float) -> list[TimeRange]:
        near = ((first, last) for first, last in self.voiced if first < end and start < last)
        return [(max(first, start), min(last, end)) for first, last in near] if start < end else []

    def seconds_in(self, start: float, end: float) -> float:
        return sum(last - first for first, last in self.voiced_in(start, end))

    def words_in(self, start: float, end: float) -> list[Word]:
        first, stop = (bisect_left(self.words, time, key=lambda word: word.middle) for time in (start, end))
        return list(self.words[first:stop])

    def is_inside(self, time: float) -> bool:
        return any(start < time < end for start, end in self.voiced)


NO_SPEECH = Speech()


class Recording(NamedTuple):
    """A passage of a file's speech."""

    path: Path
    track: int | None
    voiced: tuple[TimeRange, ...]


def text_of(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words).strip()
