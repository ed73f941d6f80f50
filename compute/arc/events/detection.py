"""Finds a collection's events from times, places, folders and pictures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from compute.arc.content import Content
from compute.arc.events.episodes import dated_episodes, undated_episodes
from compute.arc.events.event import Event, EventMark, in_shooting_order, shooting_order
from compute.arc.events.folders import named
from compute.asset import Asset
from compute.models.phrases import PhraseEmbedder

NO_MARK = EventMark()


def find_events(
    clips: Sequence[Asset],
    embed: PhraseEmbedder,
    marks: Mapping[int, EventMark] | None = None,
    collection_name: str = "",
) -> list[Event]:
    return corrected_events(unmarked_events(clips, embed), clips, marks or {}, collection_name)


def unmarked_events(clips: Sequence[Asset], embed: PhraseEmbedder) -> list[Event]:
    """A clip with neither a time nor a place in a sequence is in none."""
    events = _dated_events(clips, embed)
    dated = {clip for event in events for clip in event.clips}
    return [*events, *undated_episodes([clip for clip in clips if clip not in dated])]


def corrected_events(
    events: Sequence[Event], clips: Sequence[Asset], marks: Mapping[int, EventMark], collection_name: str
) -> list[Event]:
    """Split, joined and named. The earliest come first, and the undated last.

    `clips` are all that the events were found among, and `marks` are by clip id.
    """
    return named(_corrected(events, marks), clips, collection_name) if events else []


def _dated_events(clips: Sequence[Asset], embed: PhraseEmbedder) -> list[Event]:
    episodes = dated_episodes(clips)
    if len(episodes) < 2:
        return episodes
    from compute.arc.events.linking import Linker

    project = Content.of(np.concatenate([each.vectors for each in episodes]), embed).project
    shares = np.split(project, np.cumsum([len(each.clips) for each in episodes])[:-1])
    return Linker(episodes, [each.mean() for each in shares]).events()


def _corrected(events: Sequence[Event], marks: Mapping[int, EventMark]) -> list[Event]:
    parts = [part for event in events for part in _split(event, marks)]
    joined: list[Event] = []
    for part in sorted(parts, key=lambda part: shooting_order(part.clips[0])):
        if joined and _is_joined(part, marks):
            joined[-1] = Event(in_shooting_order([*joined[-1].clips, *part.clips]))
        else:
            joined.append(part)
    return [_with_typed_name(event, marks) for event in joined]


def _is_joined(part: Event, marks: Mapping[int, EventMark]) -> bool:
    """The mark was put on a first clip. After an older one, with a lower id, the two are joined already."""
    for at, clip in enumerate(part.clips):
        if (starts_event := marks.get(clip.id, NO_MARK).starts_event) is not None:
            return not starts_event and all(earlier.id > clip.id for earlier in part.clips[:at])
    return False


def _with_typed_name(event: Event, marks: Mapping[int, EventMark]) -> Event:
    name = next(filter(None, (marks.get(clip.id, NO_MARK).name for clip in event.clips)), "")
    return replace(event, name=name, has_typed_name=bool(name))


def _split(event: Event, marks: Mapping[int, EventMark]) -> Iterator[Event]:
    starts = [at for at, clip in enumerate(event.clips) if not at or marks.get(clip.id, NO_MARK).starts_event]
    for start, stop in pairwise([*starts, len(event.clips)]):
        yield Event(event.clips[start:stop])
