"""Other clips for a story that exists already: for a storyline by rows of the scores, for events by id."""

from collections.abc import Container, Mapping, Sequence

import numpy as np

from compute.arc.content import Content
from compute.arc.events.chapters import chapters_of
from compute.arc.events.event import Event, in_shooting_order
from compute.arc.events.shots import DOCUMENT, MERIT_SCALE, ShotChooser
from compute.arc.scores import ClipScores
from compute.arc.selection import Selector
from compute.arc.structure import Structure
from compute.arc.themes import Theme, same_kind
from compute.models.phrases import PhraseEmbedder
from compute.order.exact import MAX_ITEMS


def alternative_rows(
    scores: ClipScores, kept: Sequence[int], leaving: Sequence[int], count: int
) -> list[int]:
    """Best first: what suits the clips that stay, and resembles the one that goes."""
    story = [*kept, *leaving]
    pool = np.setdiff1d(np.arange(len(scores)), story)
    if not (story and len(pool)):
        return []
    suits = _theme(scores, story).fit[pool] * (1 + _selector(scores, kept, 0).worth(pool, kept or leaving))
    resembles = (scores.vectors[pool] @ scores.vectors[list(leaving)].T).sum(axis=1)
    return pool[np.argsort(-(suits + resembles), kind="stable")[:count]].tolist()


def refill_rows(scores: ClipScores, pinned: Sequence[int], rejected: Sequence[int], count: int) -> list[int]:
    """The pinned clips and new ones, in story order. A stray is never brought in to fill a place."""
    if not (story := [*pinned, *rejected]):
        return []
    free = np.ones(len(scores), bool)
    free[list(rejected)] = False
    rows = _selector(scores, pinned, count).select(_theme(scores, story), free, at_least=count).rows
    if not 0 < len(rows) <= MAX_ITEMS:
        return rows
    chosen = scores.of(rows)
    return [rows[at] for at in Structure(chosen, chosen.likeliest_storyline()).order()]


def _theme(scores: ClipScores, story: Sequence[int]) -> Theme:
    """Whatever shares the story's storyline, or looks like one of its clips."""
    told = scores.fit(scores.of(story).likeliest_storyline())
    return Theme(np.maximum(told * (told[list(story)].mean() > 0.5), same_kind(scores, story).max(axis=0)))


def _selector(scores: ClipScores, required: Sequence[int], count: int) -> Selector:
    ones = np.ones(len(scores))
    return Selector(scores, ones, ones * np.nan, ones, count, required=required)


class EventSuggester:
    """A clip gives way only to one of its chapter, shot between the same two clips of the film."""

    def __init__(
        self,
        events: Sequence[Event],
        usable: Container[int],
        sharpness: Mapping[int, float],
        embed: PhraseEmbedder,
    ) -> None:
        """The events hold all their clips, so that one which is no longer usable keeps its place."""
        whole = Event(in_shooting_order(clip for event in events for clip in event.clips))
        self.ids = [clip.id for clip in whole.clips]
        self.rows = {pk: row for row, pk in enumerate(self.ids)}
        self.chapters = np.full(len(self.ids), -1)
        for event in events:
            clips = [clip for clip in event.clips if clip.id in usable]
            for chapter in chapters_of(Event(clips)) if clips else ():
                self.chapters[[self.rows[clip.id] for clip in chapter.clips]] = self.chapters.max() + 1
        self.chooser = ShotChooser(
            whole,
            Content.of(whole.vectors, embed),
            np.array([sharpness.get(pk, 1) for pk in self.ids], float),
            np.ones(len(self.ids)),
            [len(self.ids)],
        )

    def alternatives(self, clip_ids: Sequence[int], position: int) -> list[int]:
        """Best first. For a clip from elsewhere, they are those that could follow the one before it."""
        own = self.rows.get(clip_ids[position])
        kept = [self.rows[pk] for at, pk in enumerate(clip_ids) if at != position and pk in self.rows]
        if own is None:
            earlier = [self.rows[pk] for pk in clip_ids[:position] if pk in self.rows]
            own = earlier[-1] if earlier else -1
        first = max((row for row in kept if row <= own), default=-1) + 1
        pool = np.arange(first, min((row for row in kept if row > own), default=len(self.ids)))
        pool = pool[
            (pool != own) & (self.chapters[pool] >= 0) & (self.chooser.content.document[pool] < DOCUMENT[1])
        ]
        if own >= first and self.chapters[own] >= 0:
            pool = pool[self.chapters[pool] == self.chapters[own]]
        vectors = self.chooser.event.vectors
        # A near repeat of a shot that stays comes last.
        nearest = (vectors[pool] @ vectors[kept].T).max(axis=1, initial=0)
        gains = np.exp(MERIT_SCALE * self.chooser.merits[pool]) * (1 - nearest)
        return [self.ids[row] for row in pool[np.argsort(-gains, kind="stable")]]

    def refilled(
        self, clip_ids: Sequence[int], pinned: Container[int], rejected: Container[int]
    ) -> list[int]:
        """`pinned` are positions. A clip for which there is no other stays."""
        found = list(clip_ids)
        for at in range(len(found)):
            if at not in pinned:
                found[at] = next((pk for pk in self.alternatives(found, at) if pk not in rejected), found[at])
        return found
