"""A clip's frame, preview and video. They live in the cache, so each is made when it is found absent."""

from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from compute.errors import UserError
from compute.files import written_by_rename
from compute.progress import silent
from storyapp.models import Clip

FRAME_SIDE = 512
JPEG_QUALITY = 88
PLAYER_SIZE = (854, 480)


def save_frame(clip: Clip, frame: Image.Image) -> None:
    with written_by_rename(clip.frame_path) as scratch:
        frame.save(scratch, quality=JPEG_QUALITY)


def clip_frame(clip: Clip) -> Path:
    if not clip.frame_path.exists():
        from compute.video.decode import frames_at

        save_frame(clip, frames_at(_original(clip), [(clip.start + clip.end) / 2], FRAME_SIDE)[0])
    return clip.frame_path


def clip_preview(clip: Clip) -> Path:
    """The clip's best seconds, small and silent."""
    if not clip.preview_path.exists():
        from compute.render.copies import preview

        preview(_original(clip), clip.best_start, clip.best_end, clip.preview_path)
    return clip.preview_path


def clip_video(clip: Clip) -> Path:
    """The whole clip with its sound, in a form that any browser plays."""
    if not clip.video_path.exists():
        from compute.render.encode import render
        from compute.render.timeline import Segment, Timeline

        timeline = Timeline([Segment(_original(clip), clip.start, clip.end)], *PLAYER_SIZE)
        with TemporaryDirectory() as scratch:
            render(timeline, clip.video_path, Path(scratch), silent)
    return clip.video_path


def _original(clip: Clip) -> Path:
    if not clip.source.is_present:
        raise UserError(f"The original {clip.source.path} is no longer there.")
    return Path(clip.source.path)
