"""A preview's sound: the film's own mix, in pieces that are made as playback comes to them."""

import math
from dataclasses import dataclass

from django.urls import reverse

from compute.errors import UserError
from compute.render.timeline import Timeline
from storyapp.models import Clip, Story
from storyapp.services.editing.edits import shown_clips
from storyapp.services.editing.timelines import unframed_timeline
from storyapp.services.media.originals import original_path

PIECE_SECONDS = 6
# Speech this near to a piece may duck its music.
MARGIN_SECONDS = 2


@dataclass(frozen=True)
class SoundPiece:
    start: float
    end: float
    url: str


def sound_pieces(story: Story, timeline: Timeline, clips: dict[int, Clip]) -> list[SoundPiece]:
    """None for a film of photos with no music."""
    if not timeline.music and all(clips[pk].is_photo for pk in story.edit.clip_ids):
        return []
    return [
        SoundPiece(
            start,
            min(start + PIECE_SECONDS, timeline.seconds),
            f"{reverse('api-story-sound', args=[story.pk, number])}?version={story.current.number}",
        )
        for number, start in enumerate(range(0, math.ceil(timeline.seconds), PIECE_SECONDS))
    ]


def piece_as_flac(story: Story, number: int) -> bytes | None:
    """FLAC, since pieces of AAC would join with gaps. A clip whose original is missing is silent."""
    from compute.render.cache import open_cache
    from compute.render.sound.soundtrack import flac_excerpt

    collection, start = story.run.collection, number * PIECE_SECONDS
    if not story.edit.clips or start >= (timeline := unframed_timeline(story.edit, collection)).seconds:
        return None
    near = [
        at
        for at, span in enumerate(timeline.spans)
        if span.start < start + PIECE_SECONDS + MARGIN_SECONDS and start - MARGIN_SECONDS < span.end
    ]
    missing = {clip.excerpt.path for clip in shown_clips([story]).values() if not _has_original(clip)}
    heard = [at for at in near if timeline.segments[at].sound.path not in missing]
    # The film's own cache, so that a render need not measure these sounds again.
    with open_cache(collection.cache_folder / "segments") as cache:
        return flac_excerpt(timeline, cache, range(start, start + PIECE_SECONDS), heard)


def _has_original(clip: Clip) -> bool:
    try:
        return bool(original_path(clip))
    except UserError:
        return False
