"""A story's cards and music, in forms that a browser can show and play."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from django.conf import settings
from django.urls import reverse

from compute.audio.library import BundledTrack
from compute.files import content_key, written_by_rename
from compute.render.timeline import RECIPE, Timeline
from storyapp.models import Story, Track
from storyapp.services.editing.timelines import unframed_timeline


@dataclass(frozen=True)
class PreviewCard:
    """Times are in seconds of the film."""

    start: float
    end: float
    fade_in: float
    fade_out: float
    heading: str
    subheading: str
    picture: str


def preview_cards(story: Story, timeline: Timeline) -> list[PreviewCard]:
    return [
        PreviewCard(
            card.frames.start / timeline.fps,
            card.frames.stop / timeline.fps,
            *card.fades,
            card.heading,
            card.subheading,
            f"{reverse('api-story-card', args=[story.pk, number])}?version={story.current.number}",
        )
        for number, card in enumerate(timeline.cards)
    ]


def card_preview(story: Story, number: int) -> Path | None:
    """None if the story has no card with this number."""
    collection = story.run.collection
    timeline = unframed_timeline(story.edit, collection) if story.edit.clips else None
    if not timeline or number >= len(timeline.cards):
        return None
    card = timeline.cards[number]
    path = collection.cache_folder / "cards" / f"{content_key(RECIPE, card.appearance, timeline.size)}.png"
    if not path.exists():
        from compute.render.cache import Cache
        from compute.render.text.cards import card_picture

        with written_by_rename(path) as scratch:
            card_picture(card, timeline.size).save(scratch, "PNG", compress_level=3)
        Cache(path.parent).prune()
    return path


def music_address(music: int | str) -> str:
    if isinstance(music, str):
        return reverse("api-music-sound", args=[music])
    return f"{reverse('api-track-sound', args=[music])}?preview=true"


def music_preview(track: Track | BundledTrack) -> Path:
    """A copy at a voice's loudness. It is AAC, since browsers play neither AIFF, WMA nor ALAC."""
    cache = track.collection.cache_folder if isinstance(track, Track) else Path(settings.CACHE_ROOT)
    path = cache / "music" / f"{content_key(RECIPE, track.digest)}.m4a"
    if not path.exists():
        from compute.audio.decode import SAMPLE_RATE, read_audio
        from compute.render.sound.loudness import VOICE, normalised
        from compute.render.sound.soundtrack import write_aac

        read = partial(read_audio, track.path, 0, round(track.structure.seconds * SAMPLE_RATE))
        with written_by_rename(path) as scratch:
            write_aac(normalised(read, VOICE), scratch)
    return path
