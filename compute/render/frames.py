"""A segment's frames, at the film's size and constant frame rate."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import Image

from compute.errors import UserError
from compute.render.canvas import cut_out, framed, placed_size, scaled_for
from compute.render.framing.plan import keyframes
from compute.render.framing.windows import WHOLE, Keyframe, Window, window_at
from compute.render.timeline import Segment
from compute.video.crop import cropped_around
from compute.video.decode import TIME_SLACK, pictures_at, read_pictures
from compute.video.limits import check_seconds
from compute.video.photo import is_photo, read_photo
from compute.video.picture import Picture, Planes, Size, at_most, even, rgb_to_planes
from compute.video.probe import file_version, probe

Frames = Generator[av.VideoFrame, None, None]

# Each frame is sampled this far into its interval, so rounded timestamps neither repeat nor drop frames.
SAMPLE_OFFSET = 0.4
# A zoom reads a photo at up to this many times the film's resolution, so that detail does not shimmer.
OVERSAMPLING = 1.4
# Below this share of a video's picture, only the part that stays is scaled.
SMALL_WINDOW = 0.9


def segment_frames(
    segment: Segment, size: Size, fps: int, fit: str = "fill", threads: int = 0, first: int = 0
) -> Frames:
    """From the frame numbered `first`."""
    check_seconds(segment.end)
    if is_photo(segment.path):
        media = probe(segment.path)
        shape = media.width, media.height
        path = keyframes(segment, shape, True, size, fit)
        times = np.linspace(0, segment.end - segment.start, segment.frame_count(fps))
        return _photo_frames(segment, shape, size, path, times[first:].tolist())
    return _video_frames(segment, size, fps, fit, threads, first)


def _video_frames(segment: Segment, size: Size, fps: int, fit: str, threads: int, first: int) -> Frames:
    numbers = range(first, segment.frame_count(fps))
    last_time = max(segment.start, segment.end - 2 * TIME_SLACK)
    times = [min(segment.start + (number + SAMPLE_OFFSET) / fps, last_time) for number in numbers]
    # A stream may change its shape midway.
    path_for = cache(lambda shape: keyframes(segment, shape, False, size, fit))
    start = segment.start + first / fps
    with closing(read_pictures(segment.path, start, threads=threads, only_at=times)) as pictures:
        drawn = None
        for time, picture in zip(times, pictures_at(pictures, times), strict=True):
            if time >= picture.end:
                _check_length(segment)
            if picture is not drawn:
                # The window moves only when the picture does, or a subject that it follows would judder.
                path = path_for(picture.size)
                window = window_at(path, picture.start - segment.start)
                drawn, frame = picture, framed(_scaled(picture, window, size, len(path) < 2), size)
            yield frame


def _check_length(segment: Segment) -> None:
    """Probing refuses a truncated file. It decodes a frame, so it waits until a picture is missing."""
    if segment.start >= (duration := probe(segment.path).duration):
        raise UserError(f"The clip starts after the video's end, which is at {duration:.1f} s.")


def _scaled(picture: Picture, window: Window, frame: Size, is_still: bool) -> Planes:
    if window == WHOLE:
        return picture.planes(placed_size(picture.size, frame))
    size = _placed_window(picture.size, window, frame)
    if window.width * window.height >= SMALL_WINDOW:
        return cut_out(picture.planes(scaled_for(window, size)), window, size, snap=is_still)
    part, place = cropped_around(picture, window)
    window = _within(Window(*place), window)
    scaled = even(at_most(part.size, max(scaled_for(window, size))))
    return cut_out(part.planes(scaled), window, size, snap=is_still)


def _placed_window(shape: Size, window: Window, frame: Size) -> Size:
    # Scaled up, so that rounding cannot change the shape of a very small picture.
    size = round(1000 * shape[0] * window.width), round(1000 * shape[1] * window.height)
    width, height = placed_size(size, frame)
    return min(width, frame[0]), min(height, frame[1])


def _photo_frames(
    segment: Segment, shape: Size, frame: Size, path: Sequence[Keyframe], times: Sequence[float]
) -> Frames:
    windows = [keyframe.window for keyframe in path]
    closest = min(windows, key=lambda window: window.width)
    size, area = _placed_window(shape, closest, frame), _area(windows)
    is_zoom = any(window.width != closest.width for window in windows)
    detail = min(max(1, shape[0] * closest.width / size[0]), OVERSAMPLING if is_zoom else 1)
    scaled = scaled_for(_within(area, closest), (round(size[0] * detail), round(size[1] * detail)))
    planes = _photo_planes(segment.path, file_version(segment.path), area, scaled)
    for time in times:
        yield framed(cut_out(planes, _within(area, window_at(path, time)), size), frame)


@lru_cache(maxsize=4)
def _photo_planes(path: Path, _version: tuple[int, ...], area: Window, scaled: Size) -> Planes:
    """An area of the photo at this size. It is kept for the dissolves on both sides of it."""
    photo = read_photo(path, round(1.5 * max(scaled[0] / area.width, scaled[1] / area.height)))
    width, height = photo.size
    box = area.left * width, area.top * height, min(1, area.right) * width, min(1, area.bottom) * height
    return rgb_to_planes(np.asarray(photo.resize(scaled, Image.Resampling.BICUBIC, box)), VideoReformatter())


def _area(windows: Sequence[Window]) -> Window:
    """The smallest that holds them all."""
    left, top = min(each.left for each in windows), min(each.top for each in windows)
    right, bottom = max(each.right for each in windows), max(each.bottom for each in windows)
    return Window(left, top, right - left, bottom - top)


def _within(area: Window, window: Window) -> Window:
    """The window in fractions of the area."""
    left, top = (window.left - area.left) / area.width, (window.top - area.top) / area.height
    return Window(left, top, window.width / area.width, window.height / area.height)
