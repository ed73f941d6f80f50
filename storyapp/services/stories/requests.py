"""What a person asks of ideation, and the clips that this leaves it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from compute.errors import UserError
from compute.ideation.ideate import allows_short_talk, check_enough_clips, check_steering
from compute.ideation.method import StoryOptions
from compute.ideation.methods import DEFAULT_METHOD, method_named
from compute.render.finishing.styles import DEFAULT_STYLE, style_named
from compute.story import Brief, Steering
from storyapp.models import Clip, Collection, SourceState, Story
from storyapp.services.library.clips import listed_clips, usable_clips
from storyapp.services.media.originals import check_originals

MAX_COUNT = 100
MAX_SEED = 2**32 - 1
LONGEST_SUBJECT = 200
MOST_EXCLUDED = 1000
LARGEST_ID = 2**63 - 1
# The fields that a run records among its options.
STEERING = ("seconds", "include", "exclude", "like", "event")


@dataclass(frozen=True)
class IdeationRequest:
    method: str = DEFAULT_METHOD
    about: str = ""
    count: int = 20
    seed: int = 0
    options: dict[str, Any] = field(default_factory=dict)
    seconds: float | None = None
    include: Sequence[int] = ()  # Clips that every story must have.
    exclude: Sequence[int] = ()
    like: int | None = None  # A story.
    event: int | None = None  # A clip, whose event alone is to be told.
    style: str = DEFAULT_STYLE

    def __post_init__(self) -> None:
        style_named(self.style)
        if not 1 <= self.count <= MAX_COUNT:
            raise UserError(f"The number of stories must be from 1 to {MAX_COUNT}, not {self.count}.")
        if not 0 <= self.seed <= MAX_SEED:
            raise UserError(f"The seed must be from 0 to {MAX_SEED}, not {self.seed}.")
        if len(self.about) > LONGEST_SUBJECT:
            raise UserError(f"The subject can have at most {LONGEST_SUBJECT} characters.")
        if len(self.exclude) > MOST_EXCLUDED:
            raise UserError(f"At most {MOST_EXCLUDED} clips can be left out. Hide the others in the library.")
        if both := set(self.include) & set(self.exclude):
            raise UserError(f"Clip {min(both)} cannot both appear and be left out.")
        if wrong := [
            pk
            for pk in (*self.include, *self.exclude, *self._examples, *self._event_clips)
            if not 0 < pk <= LARGEST_ID
        ]:
            raise UserError(f"No clip or story has the id {wrong[0]}.")
        check_steering(method_named(self.method), self._steering(self._examples), self.brief)

    def checked_options(self) -> StoryOptions:
        return method_named(self.method).checked_options(self.options)

    @property
    def pace(self) -> float:
        """A style cannot shorten a film of a given length, so a quick one needs more shots."""
        return style_named(self.style).pace if self.seconds else 1

    @property
    def brief(self) -> Brief:
        options = self.checked_options()
        return Brief(options.max_clips, options.narrate, self.about.strip())

    def steering(self, collection: Collection) -> Steering:
        if self.like is None:
            return self._steering([])
        story = Story.objects.filter(pk=self.like, run__collection=collection).first()
        if not (example := story and story.edit.clip_ids):
            raise UserError(f"This collection has no story {self.like}.")
        return self._steering(example)

    def clips(self, collection: Collection) -> list[Clip]:
        """A clip that must appear does, even if it is flagged or hidden."""
        usable = story_clips(collection)
        present = listed_clips(collection).filter(source__state=SourceState.PRESENT)
        named = {*self.include, *self.exclude}
        asked = named.union(self._event_clips)
        if unknown := asked.difference(collection.clips.filter(pk__in=asked).values_list("pk", flat=True)):
            raise UserError(f"This collection has no clip {min(unknown)}.")
        included = list(present.filter(pk__in=self.include))
        if gone := set(self.include).difference(clip.pk for clip in included):
            raise UserError(f"The original of clip {min(gone)} is no longer there.")
        clips = [*included, *(clip for clip in usable if clip.pk not in named)]
        steering = self._steering(self._examples)
        check_enough_clips(clips, allows_short_talk(method_named(self.method), steering, self.brief))
        return clips

    @property
    def _examples(self) -> list[int]:
        return [] if self.like is None else [self.like]

    @property
    def _event_clips(self) -> list[int]:
        return [] if self.event is None else [self.event]

    def _steering(self, example: Sequence[int]) -> Steering:
        return Steering(self.seconds, tuple(sorted(set(self.include))), tuple(example), self.event, self.pace)


def story_clips(collection: Collection) -> list[Clip]:
    """The clips that stories may use, if there are enough."""
    check_originals(collection)
    clips = list(usable_clips(collection))
    check_enough_clips(clips)
    return clips
