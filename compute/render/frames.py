"""A segment's frames, at the film's size and steady rate."""

from collections.abc import Iterator
from contextlib import closing

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from compute.render.canvas import compose, placed_size
from compute.render.timeline import Segment
from compute.video.decode import TIME_SLACK, pictures_at, read_pictures
from compute.video.photo import read_photo
from compute.video.picture import Size, even, rgb_to_planes
from compute.video.probe import probe

# A photo is enlarged by this much, to leave room for the pan.
PAN_ZOOM = 1.08


def segment_frames(segment: Segment, size: Size, fps: int) -> Iterator[av.VideoFrame]:
    draw = _photo_frames if probe(segment.path).is_photo else _video_frames
    return draw(segment, size, fps)


def _video_frames(segment: Segment, size: Size, fps: int) -> Iterator[av.VideoFrame]:
    # Looking a little into each frame's time keeps rounded timestamps from doubling or dropping frames.
    times = (segment.start + (index + 0.4) / fps for index in range(segment.frame_count(fps)))
    last_time = max(segment.start, segment.end - 2 * TIME_SLACK)
    with closing(read_pictures(segment.path, segment.start)) as pictures:
        drawn = None
        for picture in pictures_at(pictures, (min(time, last_time) for time in times)):
            if picture is not drawn:
                drawn, frame = picture, compose(picture.planes(placed_size(picture.size, size)), size)
            yield frame


def _photo_frames(segment: Segment, size: Size, fps: int) -> Iterator[av.VideoFrame]:
    photo = read_photo(segment.path, round(max(size) * PAN_ZOOM * 2))
    window = placed_size(photo.size, size)
    enlarged = photo.resize(even((round(window[0] * PAN_ZOOM), round(window[1] * PAN_ZOOM))))
    planes = rgb_to_planes(np.asarray(enlarged), VideoReformatter())
    windows = [window, *[(window[0] // 2, window[1] // 2)] * 2]
    for position in np.linspace(0, 1, segment.frame_count(fps)):
        yield compose([_panned(*pair, position) for pair in zip(planes, windows, strict=True)], size)


def _panned(plane: np.ndarray, window: Size, position: float) -> np.ndarray:
    """A window that travels along the longer side, by fractions of a pixel so that it glides."""
    height, width = plane.shape
    across, down = (position, 0.5) if width >= height else (0.5, 1 - position)
    x = (window[0] - 1) / 2 + across * (width - window[0])
    y = (window[1] - 1) / 2 + down * (height - window[1])
    return cv2.getRectSubPix(plane, window, (x, y))
