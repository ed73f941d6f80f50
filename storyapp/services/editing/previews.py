"""Lets a browser play a story that has not been rendered, from a small copy of each part."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from django.urls import reverse

from compute.arc.trims import trim_limits
from compute.errors import UserError
from compute.files import content_key
from compute.render.framing.plan import keyframes
from compute.render.framing.windows import Keyframe
from compute.render.text.captions import Cue, cues
from compute.render.timeline import RECIPE, SLACK_SECONDS, Segment, Span, Timeline
from compute.video.frames import save_frames
from storyapp.models import Clip, Job, Story
from storyapp.services.editing.edits import shown_clips
from storyapp.services.editing.finish_previews import PreviewCard, music_address, preview_cards
from storyapp.services.editing.preview_sound import SoundPiece, sound_pieces
from storyapp.services.editing.subjects import request_subjects
from storyapp.services.editing.timelines import timeline_of
from storyapp.services.editing.transcripts import is_transcribing
from storyapp.services.media.originals import original_path

EXCERPT_LONG_SIDE = 640
STILL_LONG_SIDE = 1280


@dataclass(frozen=True)
class PreviewShot:
    """Plays from `start` up to `end`, in seconds of the film."""

    start: float
    end: float
    video: str
    poster: str
    is_muted: bool
    keyframes: Sequence[Keyframe]
    still: str | None
    aspect: float


@dataclass(frozen=True)
class Preview:
    shape: str
    fit: str
    seconds: float = 0
    title_card: str = ""
    title_seconds: float = 0
    music: str | None = None
    film: str | None = None
    shots: Sequence[PreviewShot] = ()
    captions: Sequence[Cue] = ()
    cards: Sequence[PreviewCard] = ()
    fade_seconds: float = 0
    closed_captions: Sequence[Cue] = ()
    sound: Sequence[SoundPiece] = ()
    is_framing_pending: bool = False
    is_transcript_pending: bool = False


def preview_of(story: Story) -> Preview:
    edit = story.edit
    finish, film = edit.finish, film_address(story)
    if not edit.clips:
        return Preview(finish.shape, finish.fit, film=film)
    # Asked first, so that keyframes and captions that are called final are so.
    job = request_subjects(story)
    clips = shown_clips([story])
    is_transcript_pending = is_transcribing(clip for clip in clips.values() if clip.voiced or finish.captions)
    timeline = timeline_of(edit, story.run.collection)
    rows = zip(edit.clip_ids, timeline.segments, timeline.spans, strict=True)
    return Preview(
        finish.shape,
        finish.fit,
        timeline.seconds,
        timeline.title,
        timeline.title_frames / timeline.fps,
        music_address(finish.music) if finish.music else None,
        film,
        [_shot(clips[clip_id], segment, span, timeline) for clip_id, segment, span in rows],
        cues(timeline) if finish.captions else [],
        preview_cards(story, timeline),
        timeline.fade_frames / timeline.fps,
        [] if finish.captions else cues(timeline),
        sound_pieces(story, timeline, clips),
        is_framing_pending=bool(job and job.state in Job.UNFINISHED),
        is_transcript_pending=is_transcript_pending,
    )


def film_address(story: Story) -> str | None:
    return reverse("api-story-video", args=[story.pk]) if story.video_path else None


def _shot(clip: Clip, segment: Segment, span: Span, timeline: Timeline) -> PreviewShot:
    video = f"{reverse('api-clip-excerpt', args=[clip.pk])}?start={segment.start:.4f}&end={segment.end:.4f}"
    still = reverse("api-clip-still", args=[clip.pk]) if clip.is_photo else None
    poster = reverse("clip-thumbnail", args=[clip.pk])
    width, height = clip.source.width, clip.source.height
    path = keyframes(segment, (width, height), clip.is_photo, timeline.size, timeline.fit)
    return PreviewShot(span.start, span.end, video, poster, segment.muted, path, still, width / height)


def clip_excerpt(clip: Clip, start: float, end: float, is_muted: bool = False) -> Path:
    """In the clip's own shape, so that one copy serves every shape and fit."""
    earliest, latest = trim_limits(clip)
    if not earliest - SLACK_SECONDS <= start < end <= latest + SLACK_SECONDS:
        raise UserError(f"An excerpt of this clip must lie between {earliest:.3f} and {latest:.3f} s.")
    key = content_key(RECIPE, clip.key, start, end, is_muted or [clip.voiced, clip.sound_track])
    path = clip.collection.cache_folder / "excerpts" / f"{key}.mp4"
    if not path.exists():
        from compute.render.cache import Cache
        from compute.render.encode import render
        from compute.video.picture import at_most, even

        source = clip.source
        size = even(at_most((source.width, source.height), EXCERPT_LONG_SIDE))
        segment = Segment(original_path(clip), start, end, source.digest, is_muted, speech=clip.speech)
        timeline = Timeline([segment], *size)
        with TemporaryDirectory() as scratch:
            render(timeline, path, Path(scratch))
        Cache(path.parent).prune()
    return path


def clip_still(clip: Clip) -> Path:
    """A photo, or a video's middle, large enough for the browser to move over."""
    path = clip.collection.cache_folder / "excerpts" / f"{content_key(clip.key, STILL_LONG_SIDE)}.jpg"
    if not path.exists():
        from compute.render.cache import Cache
        from compute.video.decode import frames_at

        save_frames(frames_at(original_path(clip), [(clip.start + clip.end) / 2], STILL_LONG_SIDE), [path])
        Cache(path.parent).prune()
    return path
