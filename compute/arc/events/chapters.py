"""Divides an event into its days or stages."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from compute.arc.events.episodes import LONGEST_BREAK
from compute.arc.events.event import Event, local_time
from compute.arc.events.titles import date_range
from compute.asset import Asset
from compute.capture.record import HOUR

MOST_DAYS_NUMBERED = 21
MOST_STAGES = 8
CLIPS_A_STAGE = 10
MOST_STAGES_A_DAY = 4
# The cosine between neighbours at which the picture has changed wholly, and the least that a clip counts.
WHOLE_CHANGE = 0.7
LEAST_CHANGE = 0.15
BREAK_SECONDS = np.log([120, 2 * HOUR])


def chapters_of(event: Event) -> list[Event]:
    """In order, each with its `name`. One that is too short to divide has one chapter, with none."""
    days = [
        at for at, gap in enumerate(_gaps(event.clips), 1) if gap > LONGEST_BREAK and _is_new_day(event, at)
    ]
    if not days:
        return _stages_of_one_day(event)
    first, last = event.local_times[0].date(), event.local_times[-1].date()
    if (last - first).days < MOST_DAYS_NUMBERED:
        return [
            Event(day.clips, _with_place(f"Day {(day.local_times[0].date() - first).days + 1}", day, event))
            for day in _divided(event, days)
        ]
    gaps = _gaps(event.clips)
    longest = sorted(days, key=lambda at: -gaps[at - 1])[: MOST_STAGES - 1]
    return [Event(stage.clips, date_range(stage, exact=True)) for stage in _divided(event, longest)]


def changes(event: Event) -> np.ndarray:
    """How much each clip differs from the one before: about 1 for a new scene, and little within a burst."""
    cosines = (event.vectors[1:] * event.vectors[:-1]).sum(axis=1)
    return np.clip((1 - cosines) / (1 - WHOLE_CHANGE), LEAST_CHANGE, 1)


def steps(event: Event) -> np.ndarray:
    """How far the event moves on before each clip but the first, in pictures and in time."""
    return changes(event) + breaks(event) / 2


def breaks(event: Event) -> np.ndarray:
    """How long the pause before each clip but the first was, from 0 for none to 1 for hours."""
    return np.interp(np.log(np.maximum(_gaps(event.clips), 1)), BREAK_SECONDS, [0, 1])


def _stages_of_one_day(event: Event) -> list[Event]:
    count = min(len(event.clips) // CLIPS_A_STAGE, MOST_STAGES_A_DAY)
    if count < 2:
        return [Event(event.clips)]
    # The largest step near each even division, so that no stage is a few clips.
    size, moved = len(event.clips) / count, steps(event)
    windows = [
        range(round((number - 0.25) * size), round((number + 0.25) * size)) for number in range(1, count)
    ]
    stages = _divided(event, [max(window, key=lambda at: moved[at - 1]) for window in windows])
    return [
        Event(stage.clips, _with_place(f"Part {number}", stage, event))
        for number, stage in enumerate(stages, 1)
    ]


def _with_place(name: str, chapter: Event, event: Event) -> str:
    return f"{name}: {chapter.place}" if chapter.place not in ("", event.place) else name


def _divided(event: Event, starts: Sequence[int]) -> list[Event]:
    return [
        Event(event.clips[start:stop]) for start, stop in pairwise([0, *sorted(starts), len(event.clips)])
    ]


def _gaps(clips: Sequence[Asset]) -> np.ndarray:
    """In seconds, and zero beside a clip without a time."""
    return np.nan_to_num(np.diff(np.array([clip.filmed_at for clip in clips], float)))


def _is_new_day(event: Event, at: int) -> bool:
    before, after = map(local_time, event.clips[at - 1 : at + 1])
    return bool(before and after and before.date() != after.date())
