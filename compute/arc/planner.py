"""Decides which films a collection gets. Events come first; storylines serve where there is no order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

import numpy as np

from compute.arc.events.chapters import chapters_of
from compute.arc.events.detection import find_events
from compute.arc.events.episodes import ONE_SUBJECT
from compute.arc.events.event import MAIN_EVENT_FILES, MOST, Event, in_shooting_order
from compute.arc.events.planner import EventPlanner
from compute.arc.events.titles import date_range, event_title
from compute.arc.talk.detection import all_talks, find_talks
from compute.arc.talk.editor import SpeechEditor, Transcriber
from compute.arc.theme_planner import ThemePlanner
from compute.arc.trims import speaks
from compute.asset import Asset
from compute.errors import UserError
from compute.features.relevance import coverage
from compute.language.assistant import FirstCut
from compute.models.phrases import PhraseEmbedder, phrase_vectors
from compute.story import MIN_CLIPS, Brief, Steering, StoryPlan

NO_STEERING = Steering()
# One day of a trip gets a film of its own from this many clips.
FULL_DAY_CLIPS = 12
FEWEST_EVENTS_FOR_OVERVIEW = 3


class Planner:
    def __init__(
        self,
        assets: Sequence[Asset],
        brief: Brief,
        count: int,
        seed: int,
        steering: Steering = NO_STEERING,
        embed_phrases: PhraseEmbedder = phrase_vectors,
        examples: Sequence[Asset] = (),
        events: Sequence[Event] | None = None,
        transcribed: Transcriber = list,
    ) -> None:
        """`examples` are clips of `steering.like` that no story may have.

        `events` may hold more clips than the assets, such as flagged ones. They are found unless given.
        """
        self.assets, self.count, self.about, self.steering = assets, count, brief.about, steering
        self.events = find_events([*assets, *examples], embed_phrases) if events is None else events
        self.by_id = {asset.id: asset for asset in assets}
        self.event_of = {clip.id: event for event in self.events for clip in event.clips}
        self.of_events = EventPlanner(brief, seed, steering, embed_phrases)
        self.of_themes = ThemePlanner(
            assets, brief, count, seed, steering, embed_phrases, examples, self.of_events.titles
        )
        self.speech_editor = SpeechEditor(self.by_id, transcribed, brief, steering)
        self.notes = self.of_themes.notes

    @property
    def is_short_talk(self) -> bool:
        """Other footage with so few clips has been refused."""
        return len(self.assets) < MIN_CLIPS

    def first_cuts(self) -> list[FirstCut]:
        """Best first."""
        if self.is_short_talk:
            return [self.of_events.uncut(self._short_talk())]
        is_steered = self.about or self.steering.include or self.steering.like or self.steering.event
        cuts = list(islice(filter(None, self._steered() if is_steered else self._all()), self.count))
        if self.steering.event and not cuts:
            raise UserError(f"A film needs {MIN_CLIPS} usable clips, and that event has too few.")
        if not is_steered and (untold := len(self._main_events()) - self.count) > 0:
            self.notes.append(
                f"Events without a film: {untold}. Ask for more stories, or choose one on the timeline."
            )
        return cuts or self.of_themes.first_cuts()

    def finished(self, plan: StoryPlan, cut: FirstCut) -> StoryPlan:
        plan = self.of_events.finished(plan, cut) if cut.facts else self.of_themes.finished(plan)
        return self.speech_editor.recut(plan)

    def _short_talk(self) -> Event:
        clips, talks = in_shooting_order(self.assets), find_talks(self.assets)
        event = self.event_of.get(clips[0].id, Event(clips))
        return replace(event, clips=clips, name=event.name or (talks[0].name if len(talks) == 1 else ""))

    def _all(self) -> Iterator[FirstCut | None]:
        main = self._main_events()
        yield from map(self._film_of, main)
        small = [event for event in self._by_size() if event not in main and event.file_count >= MIN_CLIPS]
        in_events = sum(len(self._usable(event).clips) for event in (*main, *small))
        yield self._overview(main)
        told = {clip.id for event in (*main, *small) for clip in event.clips}
        talks = find_talks([asset for asset in self.assets if asset.id not in told])
        if not main and sum(len(talk.clips) for talk in talks) > len(self.assets) / 2:
            yield from map(self._film_of, [all_talks(talks), *talks] if len(talks) > 1 else talks)
            talks = []
            yield from self.of_themes.first_cuts(self._is_unspoken)
        elif len(self.assets) - in_events > len(self.assets) / 2 and not self._is_one_album():
            yield from self.of_themes.first_cuts()
        elif len(self.events) > 1 or in_events < len(self.assets):
            yield from self.of_themes.first_cuts(self._spans_events)
        yield from map(self._film_of, [*small, *talks])
        for event in main[:1] if len(main) == 1 else ():
            yield from self._days_of(event)

    def _steered(self) -> Iterator[FirstCut | None]:
        """Nothing where the request is not for events, which leaves it to the themes."""
        steering = self.steering
        events = self._main_events()
        if steering.event:
            events = [self.event_of[steering.event]] if steering.event in self.event_of else []
            if outside := [pk for pk in steering.include if self.event_of.get(pk) not in events]:
                raise UserError(f"Clip {outside[0]} must appear, but is not of that event.")
        elif steering.include:
            events = [
                event for event in events if all(self.event_of.get(pk) is event for pk in steering.include)
            ]
        elif steering.like:
            events = self._events_like(steering.like, events)
        if self.about and not steering.event:
            events = [event for event in events if self._is_about(event)]
        return map(self._film_of, events)

    def _events_like(self, example: Sequence[int], events: Sequence[Event]) -> list[Event]:
        """For a film of one event: the other events, most alike first, or else another cut of it."""
        own = self.event_of.get(example[0])
        if not own or own not in events or any(self.event_of.get(pk) is not own for pk in example):
            return []
        centre = own.vectors.mean(axis=0)
        others = [event for event in events if event is not own]
        has_more = len({clip.id for clip in self._usable(own).clips}.difference(example)) >= 2
        return sorted(others, key=lambda event: -event.vectors.mean(axis=0) @ centre) or [own] * has_more

    def _is_about(self, event: Event) -> bool:
        places = {name for clip in event.clips if clip.place for name in clip.place.names}
        facts = " ".join([event_title(event, ""), date_range(event, exact=True), *places])
        return bool(coverage(self.about, [facts])[0] == 1)

    def _film_of(self, event: Event) -> FirstCut | None:
        return self.of_events.first_cut(self._usable(event))

    def _days_of(self, event: Event) -> Iterator[FirstCut | None]:
        for chapter in chapters_of(self._usable(event)):
            if chapter.name.startswith("Day") and FULL_DAY_CLIPS <= len(chapter.clips) < MOST * len(
                event.clips
            ):
                yield self.of_events.first_cut(Event(chapter.clips, group_name=event.name))

    def _overview(self, main: Sequence[Event]) -> FirstCut | None:
        """The best of each dated event, in order."""
        events = [self._usable(event) for event in self.events if event.local_times]
        events = [event for event in events if event.clips]
        has_several = sum(bool(event.local_times) for event in main) > 1
        if len(events) < FEWEST_EVENTS_FOR_OVERVIEW or not (has_several or self._is_one_album()):
            return None
        clips = in_shooting_order(clip for event in events for clip in event.clips)
        # Events may interleave, as a project does with the outings between its days.
        runs = [Event(list(run)) for _, run in groupby(clips, key=lambda clip: self.event_of[clip.id])]
        names = {event.group_name for event in events}
        whole = Event(clips, group_name=names.pop() if len(names) == 1 else "")
        return self.of_events.first_cut(whole, [Event(run.clips, date_range(run)) for run in runs])

    def _is_one_album(self) -> bool:
        """Whether small events add up to a whole, unlike stock clips that each bear some date."""
        dated = [asset for asset in self.assets if asset.id in self.event_of and asset.filmed_at is not None]
        if len(dated) <= len(self.assets) / 2:
            return False
        total = np.sum([asset.embedding for asset in dated], axis=0)
        likeness = (total @ total - len(dated)) / (len(dated) * (len(dated) - 1))
        return bool(likeness >= ONE_SUBJECT) or sum(asset.is_photo for asset in dated) > len(dated) / 2

    def _is_unspoken(self, clips: Sequence[Asset]) -> bool:
        return not any(map(speaks, clips))

    def _spans_events(self, clips: Sequence[Asset]) -> bool:
        events = [self.event_of.get(clip.id) for clip in clips]
        return all(events.count(event) <= len(clips) / 2 for event in events if event)

    def _main_events(self) -> list[Event]:
        return [
            event
            for event in self._by_size()
            if event.file_count >= MAIN_EVENT_FILES
            or len(self._usable(event).clips) >= MOST * len(self.assets)
        ]

    def _by_size(self) -> list[Event]:
        return sorted(self.events, key=lambda event: -event.file_count)

    def _usable(self, event: Event) -> Event:
        return replace(event, clips=[self.by_id[clip.id] for clip in event.clips if clip.id in self.by_id])
