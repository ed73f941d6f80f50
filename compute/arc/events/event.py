"""An event is what happened once: an afternoon, a trip, a project."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from itertools import groupby

import numpy as np

from compute.asset import Asset
from compute.capture.names import natural_key

# A place or a folder stands for an event if it holds this share of the clips.
MOST = 0.85
# An event of fewer files gets its film after those that span events.
MAIN_EVENT_FILES = 6
# Earlier hours belong to the evening before.
DAY_BEGINS = timedelta(hours=4)


@dataclass(frozen=True)
class EventMark:
    """A person's correction, kept on one clip so that it lasts when footage is added."""

    starts_event: bool | None = None  # False joins the clip's event to the one before.
    name: str = ""


@dataclass(frozen=True, eq=False)
class Event:
    clips: Sequence[Asset]  # In the order of shooting.
    name: str = ""  # The person's own, from the timeline or a folder that holds only this event.
    group_name: str = ""  # Of a folder or collection that holds other events too.
    has_typed_name: bool = False  # The name was typed on the timeline, so it is the whole title.

    @cached_property
    def vectors(self) -> np.ndarray:
        return np.stack([clip.embedding for clip in self.clips])

    @cached_property
    def file_count(self) -> int:
        return len({clip.excerpt.digest for clip in self.clips})

    @cached_property
    def local_times(self) -> list[datetime]:
        """Of the clips that have one."""
        return [time for time in map(local_time, self.clips) if time]

    @property
    def days(self) -> set[date]:
        return {(time - DAY_BEGINS).date() for time in self.local_times}

    @property
    def start(self) -> float:
        return min((clip.filmed_at for clip in self.clips if clip.filmed_at is not None), default=math.inf)

    @property
    def end(self) -> float:
        return max((clip.filmed_at for clip in self.clips if clip.filmed_at is not None), default=math.inf)

    @cached_property
    def place(self) -> str:
        """The smallest place that holds most of the clips."""
        located = [clip.place.names for clip in self.clips if clip.place]
        # A camera without GPS was near the phone within a day of it. At other times it was anywhere.
        days = {_day(clip) for clip in self.clips if clip.place}
        known = days | {day + step for day in days if day is not None for step in (-1, 1)}
        if sum(_day(clip) in known for clip in self.clips) < MOST * len(self.clips):
            return ""
        counts = Counter(name for names in located for name in set(names))
        # A country is last among a clip's names, so the smallest place stands furthest from the end.
        depths = {name: len(names) - at for names in located for at, name in enumerate(names)}
        return max(
            (name for name in counts if counts[name] >= MOST * len(located)),
            key=depths.__getitem__,
            default="",
        )


def local_time(clip: Asset) -> datetime | None:
    if clip.filmed_at is None:
        return None
    return datetime.fromtimestamp(clip.filmed_at + clip.utc_offset, UTC).replace(tzinfo=None)


def _day(clip: Asset) -> int | None:
    time = local_time(clip)
    return time.toordinal() if time else None


def shooting_order(clip: Asset) -> tuple[float, list[str | int], float]:
    """Undated clips come last, by name."""
    time = math.inf if clip.filmed_at is None else clip.filmed_at
    return time, natural_key(str(clip.excerpt.path)), clip.excerpt.start


def in_shooting_order(clips: Iterable[Asset]) -> list[Asset]:
    """Only clips of the same time have their names read, which is slow."""
    by_time = sorted(clips, key=lambda clip: math.inf if clip.filmed_at is None else clip.filmed_at)
    ties = (list(same) for _, same in groupby(by_time, lambda clip: clip.filmed_at))
    return [clip for same in ties for clip in (sorted(same, key=shooting_order) if same[1:] else same)]
