"""A collection's events as people see them. It reads what is stored and loads no model."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from compute.arc.content import Content
from compute.arc.events.chapters import chapters_of
from compute.arc.events.event import MAIN_EVENT_FILES, MOST, Event
from compute.arc.events.titles import date_range, event_title
from compute.errors import UserError
from compute.files import content_key
from compute.story import MIN_CLIPS
from storyapp.models import Collection, Story
from storyapp.services.library.clips import listed_clips, usable_clips
from storyapp.services.library.events import EventFinder
from storyapp.services.signals.context import stored_context


class CollectionTimeline:
    def __init__(self, collection: Collection, finder: EventFinder | None = None) -> None:
        self.collection, self.context = collection, stored_context()
        self._finder = finder or EventFinder(collection, self.context)
        self.events: list[TimelineEvent] = []
        for event in self._finder.events():
            self.events.append(TimelineEvent(self, event, self.events[-1] if self.events else None))
        self.by_clip = {clip.id: each for each in self.events for clip in each.whole.clips}

    def with_new_marks(self) -> "CollectionTimeline":
        """After a correction. The footage is not read again."""
        return CollectionTimeline(self.collection, self._finder)

    def event_of(self, clip_id: int) -> "TimelineEvent":
        if clip_id not in self.by_clip:
            raise UserError(f"Clip {clip_id} is in no event: it has no date, or has not been analysed yet.")
        return self.by_clip[clip_id]

    @cached_property
    def outside_count(self) -> int:
        """Of the clips that are in no event."""
        return len(set(listed_clips(self.collection).values_list("pk", flat=True)).difference(self.by_clip))

    @cached_property
    def usable_ids(self) -> set[int]:
        return set(usable_clips(self.collection).values_list("pk", flat=True))

    @cached_property
    def hidden_ids(self) -> set[int]:
        return set(self.collection.clips.filter(is_hidden=True).values_list("pk", flat=True))

    @cached_property
    def boundary_marks(self) -> dict[int, bool | None]:
        return dict(self.collection.clips.exclude(starts_event=None).values_list("pk", "starts_event"))

    @cached_property
    def stories(self) -> dict["TimelineEvent | None", list[Story]]:
        """Each under the event that most of its clips are of, newest first."""
        found = defaultdict(list)
        for story in Story.objects.with_current().filter(run__collection=self.collection):
            counts = Counter(map(self.by_clip.get, story.edit.clip_ids))
            for event, count in counts.most_common(1):
                if count >= MOST * counts.total():
                    found[event].append(story)
        return found


@dataclass(frozen=True)
class Chapter:
    name: str
    dates: str
    clip_ids: Sequence[int]


@dataclass(frozen=True, eq=False, repr=False)
class TimelineEvent:
    timeline: CollectionTimeline
    whole: Event  # With the clips that stories may not use.
    previous: "TimelineEvent | None"

    @property
    def id(self) -> int:
        """Of its first clip."""
        return self.whole.clips[0].id

    @cached_property
    def clip_ids(self) -> list[int]:
        return [clip.id for clip in self.whole.clips]

    @cached_property
    def usable(self) -> Event:
        usable_ids = self.timeline.usable_ids
        return replace(self.whole, clips=[clip for clip in self.whole.clips if clip.id in usable_ids])

    @property
    def shown(self) -> Event:
        """The clips that its film is planned from, so that the title and the chapters agree with that."""
        return self.usable if self.usable.clips else self.whole

    @cached_property
    def title(self) -> str:
        return event_title(
            self.shown, Content.of(self.shown.vectors, self.timeline.context.embed_phrases).kind
        )

    @property
    def name(self) -> str:
        """As typed on the timeline."""
        return self.whole.name if self.whole.has_typed_name else ""

    @property
    def dates(self) -> str:
        return date_range(self.shown, exact=True)

    @cached_property
    def chapters(self) -> list[Chapter]:
        hidden = self.timeline.hidden_ids
        return [
            Chapter(each.name, date_range(each, exact=True), ids)
            for each in chapters_of(self.shown)
            if (ids := [clip.id for clip in each.clips if clip.id not in hidden])
        ]

    @property
    def clip_count(self) -> int:
        return len(self.shown.clips)

    @property
    def left_out_count(self) -> int:
        return len(self.whole.clips) - len(self.usable.clips)

    @property
    def stories(self) -> list[Story]:
        return self.timeline.stories.get(self, [])

    @property
    def can_be_told(self) -> bool:
        return len(self.usable.clips) >= MIN_CLIPS

    @property
    def is_split_off(self) -> bool:
        return self.timeline.boundary_marks.get(self.id) is True

    @property
    def is_merged(self) -> bool:
        return any(self.timeline.boundary_marks.get(pk) is False for pk in self.clip_ids[1:])

    @property
    def is_small(self) -> bool:
        """One that the person has named or corrected matters to them, whatever its size."""
        return len(self.clip_ids) < MAIN_EVENT_FILES and not (
            self.name or self.is_split_off or self.is_merged
        )

    @property
    def version(self) -> str:
        """Changes with its clips, its name and the event before it."""
        return content_key(self.clip_ids, self.name, self.previous and self.previous.clip_ids)
