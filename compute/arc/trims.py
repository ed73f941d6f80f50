"""Chooses the seconds that a story shows of a clip. Every automatic trim is made here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from compute.excerpt import Excerpt
from compute.features.stretches import centred
from compute.speech.cuts import whole_sentences
from compute.speech.transcript import Speech, TimeRange
from compute.story import StoryPlan

# Seconds on screen for each role. The ends and the peak get more than the rise.
PACE = {"opening": 4.0, "rise": 3.0, "peak": 4.0, "close": 4.5}
SECONDS_A_SHOT = 3.4
# A person may hold a photo for longer than an automatic trim does.
LONGEST_PHOTO_SECONDS = 30
LONGEST_HOLD = 6
# The shots of a small event are held longer, towards a film of this many seconds.
SHORTEST_FILM = 20
# Long sentences make a film overrun its target sooner than make the other shots flash.
SHORTEST_SHOT = 1.0


class Trimmable(Protocol):
    """An `Asset`, or the app's own row for a clip."""

    @property
    def excerpt(self) -> Excerpt: ...

    @property
    def is_photo(self) -> bool: ...

    @property
    def best_seconds(self) -> TimeRange | None: ...

    @property
    def speech(self) -> Speech | None: ...


def trim_limits(clip: Trimmable) -> TimeRange:
    return (0, LONGEST_PHOTO_SECONDS) if clip.is_photo else (clip.excerpt.start, clip.excerpt.end)


def longest_trim(clip: Trimmable) -> float:
    return LONGEST_HOLD if clip.is_photo else clip.excerpt.seconds


def default_trim(clip: Trimmable) -> TimeRange:
    return _sparing_speech(clip, _best_seconds(clip))


def trim_to(clip: Trimmable, seconds: float, *, is_heard: bool = True) -> TimeRange:
    """Around the middle of its best seconds, or all of a shorter clip. Whole sentences may make it longer."""
    middle = 0 if clip.is_photo else sum(_best_seconds(clip)) / 2
    trim = centred(middle, float(seconds), trim_limits(clip))
    return _sparing_speech(clip, trim) if is_heard else trim


def trim_story(plan: StoryPlan, clips: Sequence[Trimmable], target: float | None) -> StoryPlan:
    """To each role's pace, or to a target length. `clips` are the plan's, in its order.

    Speech cannot be cut to any length, so its clips are trimmed first and the others make up for them.
    """
    pace = np.array([PACE[role] for role in plan.roles or ["rise"] * len(clips)])
    available = np.array([longest_trim(clip) for clip in clips])
    waiting = sorted(range(len(clips)), key=lambda at: not speaks(clips[at]))
    found: dict[int, TimeRange] = {}
    for done, at in enumerate(waiting):
        length = min(pace[at], available[at])
        if target:
            left, rest = target - sum(end - start for start, end in found.values()), waiting[done:]
            length = _shares(left, pace[rest], available[rest])[0]
        if speaks(clips[waiting[0]]):
            length = max(length, min(SHORTEST_SHOT, available[at]))
        found[at] = trim_to(clips[at], length)
    return replace(plan, trims=[found[at] for at in range(len(clips))])


def speaks(clip: Trimmable) -> bool:
    return spoken_seconds(clip) > 0


def spoken_seconds(clip: Trimmable) -> float:
    return speech.seconds_in(clip.excerpt.start, clip.excerpt.end) if (speech := clip.speech) else 0


def _best_seconds(clip: Trimmable) -> TimeRange:
    return clip.best_seconds or (clip.excerpt.start, clip.excerpt.end)


def _sparing_speech(clip: Trimmable, trim: TimeRange) -> TimeRange:
    return (
        whole_sentences(speech, trim, trim_limits(clip))
        if (speech := clip.speech) and speech.voiced
        else trim
    )


def _shares(total: float, pace: np.ndarray, available: np.ndarray) -> np.ndarray:
    """In proportion to the pace, with what a short clip cannot take spread over the rest."""
    scales = np.sort([0, *(available / pace)])
    totals = [np.minimum(scale * pace, available).sum() for scale in scales]
    return np.minimum(np.interp(total, totals, scales) * pace, available)
