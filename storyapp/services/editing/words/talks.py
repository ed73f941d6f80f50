"""The parts of a story that play one clip's sound, and how they are laid out again when that is cut."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from compute.edit import Edit, Part
from compute.render.timeline import SLACK_SECONDS
from compute.speech.transcript import TimeRange
from compute.speech.word_cuts import merged
from storyapp.models import Clip, Story
from storyapp.services.editing.edits import LONGEST_NOTE, SHORTEST_SECONDS, check_position, clips_by_id
from storyapp.services.editing.segments import segments_of

# Where a cut takes a cutaway's start, the speaker shows for this long first. A briefer cutaway is dropped.
SHORTEST_SHOT = 0.7


@dataclass(frozen=True)
class Talk:
    """Consecutive parts that play one clip's sound in its order, with any cutaways over it."""

    clip: Clip
    sounds: Mapping[int, TimeRange]  # By position in the story, the clip's seconds that the part plays.

    @property
    def places(self) -> slice:
        return slice(min(self.sounds), max(self.sounds) + 1)

    @property
    def kept(self) -> list[TimeRange]:
        return merged(list(self.sounds.values()), SLACK_SECONDS)

    def place_of(self, time: float) -> tuple[int, float] | None:
        """The part that plays this second of the clip, and how far into it."""
        places = ((at, time - start) for at, (start, end) in self.sounds.items() if start <= time < end)
        return next(places, None)


def talk_at(story: Story, position: int) -> Talk:
    check_position(story.edit, position)
    parts = story.edit.clips
    clips = clips_by_id(story.run.collection, story.edit.clip_ids)
    speaker, sounds = parts[0].id, dict[int, TimeRange]()
    for at, (part, segment) in enumerate(zip(parts, segments_of(parts, clips), strict=True)):
        goes_on = at - 1 in sounds and part.id == speaker and part.start >= sounds[at - 1][1] - SLACK_SECONDS
        if not (segment.voice_over or (goes_on and not part.is_cutaway)):
            if at > position:
                break
            speaker, sounds = part.id, {}
        sounds[at] = segment.sound.start, segment.sound.end
    return Talk(clips[speaker], sounds)


def laid_out(talk: Talk, edit: Edit, ranges: Sequence[TimeRange]) -> Iterator[Part]:
    """Each range opens on the speaker, since a cutaway can only go on with the sound before it."""
    cutaways = [at for at in list(talk.sounds)[1:] if edit.clips[at].is_cutaway]
    speaking = [edit.clips[at] for at in talk.sounds if at not in cutaways]
    narrated = [part for part in speaking if part.narration]

    def speaker(start: float, end: float) -> Iterator[Part]:
        """A line of narration goes to the first new part that ends after its own began."""
        if end - start > SLACK_SECONDS:
            nearest = max(speaking, key=lambda part: min(part.end, end) - max(part.start, start))
            lines = [part for part in narrated if part.start < end or end == ranges[-1][1]]
            narrated[: len(lines)] = []
            narration = " ".join(part.narration for part in lines)[:LONGEST_NOTE]
            yield replace(nearest, start=start, end=end, narration=narration, is_cutaway=False)

    for start, end in ranges:
        time = start
        for at in list(cutaways):
            part, sound = edit.clips[at], talk.sounds[at]
            if shown := _cutaway_within(sound, start, end):
                yield from speaker(time, shown[0])
                yield part if shown == sound else replace(part, end=part.start + shown[1] - shown[0])
                time = shown[1]
                cutaways.remove(at)
        yield from speaker(time, end)


def _cutaway_within(sound: TimeRange, start: float, end: float) -> TimeRange | None:
    """What is left of it in a range. The speaker's shots beside it must not be too short to save."""
    first = sound[0] if sound[0] - start >= SHORTEST_SECONDS else start + SHORTEST_SHOT
    last = end - SHORTEST_SHOT if SLACK_SECONDS < end - sound[1] < SHORTEST_SECONDS else min(sound[1], end)
    return (first, last) if (first, last) == sound or last - first >= SHORTEST_SHOT else None
