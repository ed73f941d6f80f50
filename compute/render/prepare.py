"""Encodes each segment once, and keeps it for every film that uses it."""

import gc
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import av

from compute.errors import UserError
from compute.files import content_key, file_digest, written_by_rename
from compute.render.audio import segment_sound
from compute.render.frames import segment_frames
from compute.render.timeline import Segment, Timeline
from compute.render.writer import X264_OPTIONS, add_h264, encoded, interleave, new_file, numbered
from compute.video.limits import check_file, check_seconds
from compute.video.picture import Size
from compute.video.probe import file_version, probe
from compute.video.sound import SAMPLE_RATE

# Raise this whenever the same segment would come out differently.
RECIPE = 1


def prepared(segment: Segment, timeline: Timeline, cache_folder: Path, on_second: Callable[[], None]) -> Path:
    """The segment as H.264 with uncompressed sound, which can be joined at any sample."""
    size, fps = (timeline.width, timeline.height), timeline.fps
    try:
        check_file(segment.path)
        content = _content_hash(segment.path, cache_folder)
        key = content_key(RECIPE, content, float(segment.start), float(segment.end), size, fps, X264_OPTIONS)
        target = cache_folder / f"{key}.mov"
        if not target.exists():
            _check_range(segment)
            _write(segment, size, fps, target, on_second)
            # PyAV's frames and filter graphs refer to themselves, and Python cannot see how much they hold.
            gc.collect()
    except UserError as error:
        raise UserError(f"{segment.path.name}: {error}") from error
    return target


def _write(segment: Segment, size: Size, fps: int, target: Path, on_second: Callable[[], None]) -> None:
    with new_file(target, "mov") as file:
        video = add_h264(file, size, fps)
        audio = file.add_stream("pcm_s16le", SAMPLE_RATE, layout="stereo")
        frames = _announced(numbered(segment_frames(segment, size, fps), fps), fps, on_second)
        interleave(file, encoded(video, frames), encoded(audio, segment_sound(segment, fps)))


def _check_range(segment: Segment) -> None:
    check_seconds(segment.end)
    media = probe(segment.path)
    if not media.is_photo and segment.start >= media.duration:
        raise UserError(f"The clip starts after the video's end, which is at {media.duration:.1f} s.")


def _announced(frames: Iterable[av.VideoFrame], fps: int, on_second: Callable[[], None]) -> Iterator:
    for count, frame in enumerate(frames, 1):
        yield frame
        if count % fps == 0:
            on_second()


def _content_hash(path: Path, cache_folder: Path) -> str:
    """Hashing gigabytes takes longer than joining a film, so it is done once for each version of a file."""
    note = cache_folder / f"{content_key(file_version(path))}.sha256"
    if not note.exists():
        with written_by_rename(note) as scratch:
            scratch.write_text(file_digest(path))
    return note.read_text()
