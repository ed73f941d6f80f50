"""Places pictures in the film's frame."""

import av
import cv2
import numpy as np

from compute.video.picture import Planes, Size, even, fit_within, planes_of

# A picture this near to the frame's shape is cropped to fill it: a sliver of fill looks like a fault.
LARGEST_CROP = 0.06
FILL_LONG_SIDE = 64
FILL_BLUR = 2.5
FILL_BRIGHTNESS = 0.6
BLACK = (16, 128, 128)


def placed_size(shape: Size, frame: Size) -> Size:
    """The size to which a picture of this shape is scaled before it is placed."""
    inside = fit_within(shape, frame)
    scale = max(frame[0] / inside[0], frame[1] / inside[1])
    if scale > 1 + LARGEST_CROP:
        return even(inside)
    width, height = even((round(inside[0] * scale), round(inside[1] * scale)))
    return max(width, frame[0]), max(height, frame[1])


def compose(picture: Planes, size: Size) -> av.VideoFrame:
    """A new frame with the picture in its middle, on a blurred and dimmed copy where it leaves a gap."""
    frame = av.VideoFrame(*size, "yuv420p")
    height, width = picture[0].shape
    for target, source, black in zip(planes_of(frame), picture, BLACK, strict=True):
        if width < size[0] or height < size[1]:
            _fill(target, source, black)
        shared = min(target.shape[1], source.shape[1]), min(target.shape[0], source.shape[0])
        _middle(target, shared)[:] = _middle(source, shared)
    return frame


def _fill(target: np.ndarray, source: np.ndarray, black: int) -> None:
    size = target.shape[1], target.shape[0]
    behind = _middle(source, fit_within(size, (source.shape[1], source.shape[0])))
    width, height = fit_within(size, (FILL_LONG_SIDE, FILL_LONG_SIDE))
    # Averaging in two steps is as steady as in one, and several times as quick.
    small = cv2.resize(
        cv2.resize(behind, (width * 4, height * 4)), (width, height), interpolation=cv2.INTER_AREA
    )
    blurred = cv2.GaussianBlur(small, (0, 0), FILL_BLUR)
    target[:] = cv2.resize(
        cv2.convertScaleAbs(blurred, None, FILL_BRIGHTNESS, black * (1 - FILL_BRIGHTNESS)), size
    )


def _middle(plane: np.ndarray, size: Size) -> np.ndarray:
    left, top = (plane.shape[1] - size[0]) // 2, (plane.shape[0] - size[1]) // 2
    return plane[top : top + size[1], left : left + size[0]]
