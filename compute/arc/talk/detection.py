"""Finds the files in which someone mostly talks. Each has an order of its own, with or without a date."""

from collections.abc import Sequence
from itertools import groupby

from compute.arc.events.event import Event, shooting_order
from compute.arc.events.folders import given_name
from compute.arc.trims import Trimmable, spoken_seconds
from compute.asset import Asset

MIN_SPOKEN_SHARE = 0.3


def find_talks(clips: Sequence[Asset]) -> list[Event]:
    """One for each such file, in the order of shooting."""
    ordered = sorted(clips, key=lambda clip: (clip.excerpt.digest, clip.excerpt.start))
    files = [list(own) for _, own in groupby(ordered, lambda clip: clip.excerpt.digest)]
    return [
        Event(own, _name(own[0].excerpt.path.stem))
        for own in sorted(files, key=lambda own: shooting_order(own[0]))
        if is_talk(own)
    ]


def is_talk(clips: Sequence[Trimmable]) -> bool:
    return (
        0 < MIN_SPOKEN_SHARE * sum(clip.excerpt.seconds for clip in clips) <= sum(map(spoken_seconds, clips))
    )


def _name(stem: str) -> str:
    """Cameras and recorders put numbers in all their names."""
    return "" if any(map(str.isdigit, stem)) else given_name(stem)


def all_talks(talks: Sequence[Event]) -> Event:
    clips = [clip for talk in talks for clip in talk.clips]
    folders = {clip.excerpt.path.parent for clip in clips}
    return Event(clips, given_name(folders.pop().name) if len(folders) == 1 else "")
