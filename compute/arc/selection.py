"""Chooses each story's clips: those that belong to its theme, and that each show something new."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from compute.arc.scores import ClipScores
from compute.arc.themes import Theme
from compute.story import MIN_CLIPS

FULL_STORY = 5
USUAL_STORY = 7
# A short target length is met by fewer clips, not by a faster pace than this.
BRISK_SECONDS = 2.5
# Shorter stories are offered only to make up this many.
FEWEST_STORIES = 4
# So are those that score less than this share of the best one.
WORTH_TELLING = 0.55
# What a story loses if an earlier one has the very same subjects.
RETOLD = 0.35
POOL = 60
# From the cosine between two pictures: how much they belong together.
RELATED = ([0.45, 0.72], [0.0, 1.0])
# Repeating starts here, and is complete halfway from here to 1.
REPEATS_FROM = 0.76
# The second clip of one kind of shot adds this much less than the first.
SAME_SHOT = 0.6
# What ties two clips, beside related pictures, which count 1. Sharing the theme is the least.
LEAST_TIE = 0.5
SAME_SUBJECT = 1.0
SAME_DAY = 0.5
SAME_DAY_SECONDS = 12 * 3600
# Once a story is full, a further clip must bring this share of what the others brought on average.
WORTH_ADDING = 0.7


@dataclass(frozen=True, eq=False)
class Selection:
    rows: list[int]
    theme: Theme
    score: float
    subjects: np.ndarray  # Of unit length, to compare with another story's.


@dataclass(frozen=True, eq=False)
class Selector:
    scores: ClipScores
    quality: np.ndarray  # From 0, for a clip that is to be passed over, to 1.
    times: np.ndarray  # When each was filmed, or NaN.
    seconds: np.ndarray  # How long each could be shown.
    most_clips: int
    target_seconds: float | None = None
    required: Sequence[int] = ()
    fewest_stories: int = FEWEST_STORIES

    def stories(self, themes: Sequence[Theme]) -> Iterator[Selection]:
        """The best story, then the best of the clips that are left, and so on."""
        free = self.quality > 0
        selections = [self.select(theme, free) for theme in themes]
        told: list[Selection] = []
        while selections := [selection for selection in selections if len(selection.rows) >= MIN_CLIPS]:
            best = max(selections, key=lambda selection: self._standing(selection, told))
            is_full, _, score = self._standing(best, told)
            if len(told) >= self.fewest_stories and not (
                is_full and score >= WORTH_TELLING * (told[0].score if told else 0)
            ):
                return
            yield best
            told.append(best)
            taken = set(best.rows).difference(self.required)
            free[list(taken)] = False
            selections = [
                self.select(selection.theme, free) if taken & set(selection.rows) else selection
                for selection in selections
            ]
            selections = [
                selection for selection in selections if set(selection.rows).difference(self.required)
            ]

    def select(self, theme: Theme, free: np.ndarray, *, at_least: int = 0) -> Selection:
        """Add the clip that brings most, again and again. A repeat comes in only to make up `at_least`."""
        appeal, pool = theme.fit * self.quality, self._pool(theme, free)
        rows, gains = list(self.required), [1.0] * len(self.required)
        while len(pool) and len(rows) < self.most_clips:
            offers = appeal[pool] * self.worth(pool, rows)
            best = int(offers.argmax() if offers.any() else appeal[pool].argmax())
            if len(rows) >= at_least and (not offers[best] or self._is_complete(rows, gains, offers[best])):
                break
            rows.append(int(pool[best]))
            gains.append(offers[best])
            pool = np.delete(pool, best)
        # The first clip's gain says nothing of how the clips go together.
        fullness = min(len(rows), USUAL_STORY) ** 0.5
        score = theme.merit * float(np.mean(gains[1:] or [0])) * fullness
        subjects = self.scores.subjects[rows].sum(axis=0)
        return Selection(rows, theme, score, subjects / (np.linalg.norm(subjects) or 1))

    def fallback(self) -> Selection:
        """Where no theme fills a story: the few clips that are most alike, or enough for a target length."""
        vectors, is_allowed = self.scores.vectors, self.quality > 0
        centre = vectors[list(self.required) or slice(None)].mean(axis=0)
        most_clips = self.most_clips if self.target_seconds else max(MIN_CLIPS, len(self.required))
        lenient = replace(self, quality=self.quality + 0.01, most_clips=most_clips)
        free = is_allowed | (is_allowed.sum() < MIN_CLIPS)
        return lenient.select(Theme(0.8 + vectors @ centre / 5), free, at_least=MIN_CLIPS)

    def take_spares(self, selection: Selection, free: np.ndarray, count: int) -> list[int]:
        """The next best clips for a story, which are then no longer `free`."""
        pool = self._pool(selection.theme, free)
        offers = selection.theme.fit[pool] * self.worth(pool, selection.rows)
        spares = [int(pool[at]) for at in np.argsort(-offers, kind="stable")[:count] if offers[at]]
        free[spares] = False
        return spares

    def worth(self, pool: np.ndarray, rows: Sequence[int]) -> np.ndarray:
        """What each clip of the pool would add to these. A near-repeat adds nothing."""
        offered, chosen = self.scores.of(pool), self.scores.of(rows)
        if not rows:
            return np.interp(offered.vectors @ offered.vectors.T, *RELATED).mean(axis=1)
        likeness = offered.vectors @ chosen.vectors.T
        is_same_day = np.abs(self.times[pool, None] - self.times[list(rows)]) < SAME_DAY_SECONDS
        is_same_subject = (offered.subjects @ chosen.subjects.T).clip(max=1)
        ties = np.interp(likeness, *RELATED) + SAME_SUBJECT * is_same_subject + SAME_DAY * is_same_day
        belonging = (LEAST_TIE + ties.mean(axis=1)) / (LEAST_TIE + 1 + SAME_SUBJECT)
        return (
            belonging
            * np.sqrt(1 - np.interp(likeness.max(axis=1), *self._repeats))
            * (1 - SAME_SHOT * offered.chances @ chosen.chances.T).prod(axis=1)
        )

    def _pool(self, theme: Theme, free: np.ndarray) -> np.ndarray:
        rows = np.setdiff1d(np.flatnonzero(free & (theme.fit > 0.5) & (self.quality > 0)), self.required)
        return rows[
            np.argsort(-(theme.fit * self.quality)[rows], kind="stable")[
                : max(POOL, self.most_clips * bool(self.target_seconds))
            ]
        ]

    @cached_property
    def _repeats(self) -> tuple[list[float], list[float]]:
        """Where all the footage looks alike, as at one event, it takes more to be a repeat."""
        centre = self.scores.vectors.mean(axis=0)
        start = min(max(REPEATS_FROM, float(centre @ centre)), 0.98)
        return [start, (1 + start) / 2], [0.0, 1.0]

    def _is_complete(self, rows: Sequence[int], gains: Sequence[float], offer: float) -> bool:
        if self.target_seconds:
            wanted = max(MIN_CLIPS, min(self.target_seconds / BRISK_SECONDS, USUAL_STORY))
            return len(rows) >= wanted and self.seconds[list(rows)].sum() >= self.target_seconds
        if len(rows) < FULL_STORY:
            return False
        return len(rows) >= USUAL_STORY or offer < WORTH_ADDING * np.mean(gains)

    def _standing(self, selection: Selection, told: Sequence[Selection]) -> tuple[bool, bool, float]:
        """Whether it is a full story, whether it is long enough, and its score after what has been told."""
        retold = max((float(selection.subjects @ earlier.subjects) for earlier in told), default=0)
        return (
            len(selection.rows)
            >= min(FULL_STORY, self.most_clips, (self.target_seconds or np.inf) / BRISK_SECONDS),
            bool(self.seconds[selection.rows].sum() >= (self.target_seconds or 0)),
            selection.score * (1 - RETOLD * retold),
        )
