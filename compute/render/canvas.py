"""Places pictures in the film's frame."""

import math

import av
import cv2
import numpy as np

from compute.render.framing.plan import MAX_CROP
from compute.render.framing.windows import Window
from compute.video.picture import Planes, Size, even, fit_within, plane_sizes, planes_of

# Enlarging by more than this takes a cubic filter. A linear one is several times as quick, but softer.
MAX_LINEAR_SCALE = 1.01
CUBIC_MARGIN = 3
FILL_LONG_SIDE = 64
FILL_BLUR = 2.5
FILL_BRIGHTNESS = 0.6
BLACK = (16, 128, 128)


def placed_size(shape: Size, frame: Size) -> Size:
    """The size to which a picture of this shape is scaled before it is placed."""
    inside, covering = fit_within(shape, frame), covering_size(shape, frame)
    return even(inside) if max(covering) > max(inside) * (1 + MAX_CROP) else covering


def covering_size(shape: Size, frame: Size) -> Size:
    """The smallest size in this shape that leaves no gap in the frame."""
    scale = max(frame[0] / shape[0], frame[1] / shape[1])
    width, height = even((round(shape[0] * scale), round(shape[1] * scale)))
    return max(width, frame[0]), max(height, frame[1])


def scaled_for(window: Window, size: Size) -> Size:
    """The size of a whole picture whose window has this size."""
    return even((round(size[0] / window.width), round(size[1] / window.height)))


def cut_out(picture: Planes, window: Window, size: Size, snap: bool = False) -> Planes:
    """The window at this size, with subpixel precision so that a move is smooth.

    `snap` puts it on whole pixels instead, which keeps a still crop sharp and needs no copy.
    """
    pairs = zip(picture, plane_sizes(size), strict=True)
    return [_cut_out(plane, window, wanted, snap) for plane, wanted in pairs]


def framed(picture: Planes, size: Size) -> av.VideoFrame:
    """As `compose`, but where the picture leaves no gap the frame shares its pixels."""
    if picture[0].shape[1] < size[0] or picture[0].shape[0] < size[1]:
        return compose(picture, size)
    return av.VideoFrame.from_dlpack(tuple(map(_centre, picture, plane_sizes(size))), "yuv420p")


def compose(picture: Planes, size: Size) -> av.VideoFrame:
    """A new frame with the picture in its middle, on a blurred and dimmed copy where it leaves a gap."""
    frame = av.VideoFrame(*size, "yuv420p")
    height, width = picture[0].shape
    for target, source, black in zip(planes_of(frame), picture, BLACK, strict=True):
        if width < size[0] or height < size[1]:
            _fill(target, source, black)
        shared = min(target.shape[1], source.shape[1]), min(target.shape[0], source.shape[0])
        _centre(target, shared)[:] = _centre(source, shared)
    return frame


def backdrop(frame: av.VideoFrame) -> av.VideoFrame:
    """A blurred and dimmed copy."""
    copy = av.VideoFrame(frame.width, frame.height, "yuv420p")
    for target, source, black in zip(planes_of(copy), planes_of(frame), BLACK, strict=True):
        _fill(target, source, black)
    return copy


def blend(old: av.VideoFrame, new: av.VideoFrame, share_of_new: float) -> av.VideoFrame:
    frame = av.VideoFrame(old.width, old.height, "yuv420p")
    for one, other, target in zip(planes_of(old), planes_of(new), planes_of(frame), strict=True):
        cv2.addWeighted(one, 1 - share_of_new, other, share_of_new, 0, target)
    return frame


def _cut_out(plane: np.ndarray, window: Window, size: Size, snap: bool) -> np.ndarray:
    height, width = plane.shape
    left, top = window.left * width, window.top * height
    x_scale, y_scale = size[0] / (window.width * width), size[1] / (window.height * height)
    if x_scale > MAX_LINEAR_SCALE:
        x, y = max(0, int(left) - CUBIC_MARGIN), max(0, int(top) - CUBIC_MARGIN)
        right, bottom = int(window.right * width) + CUBIC_MARGIN, int(window.bottom * height) + CUBIC_MARGIN
        plane = cv2.resize(plane[y:bottom, x:right], None, None, x_scale, y_scale, cv2.INTER_CUBIC)
        left, top, x_scale, y_scale = (left - x) * x_scale, (top - y) * y_scale, 1, 1
    if snap and max(abs(x_scale - 1), abs(y_scale - 1)) < MAX_LINEAR_SCALE - 1:
        # Of a window between two pixels, the earlier is taken.
        left, top, x_scale, y_scale = math.floor(left + 0.25), math.floor(top + 0.25), 1, 1
        if min(left, top) >= 0 and (inside := plane[top:, left:][: size[1], : size[0]]).shape == size[::-1]:
            return inside
    # OpenCV's coordinates are those of the pixels' middles.
    matrix = [[1 / x_scale, 0, left + 0.5 / x_scale - 0.5], [0, 1 / y_scale, top + 0.5 / y_scale - 0.5]]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(plane, np.array(matrix), size, None, flags, cv2.BORDER_REPLICATE)


def _fill(target: np.ndarray, source: np.ndarray, black: int) -> None:
    size = target.shape[1], target.shape[0]
    background = _centre_crop(source, size)
    width, height = fit_within(size, (FILL_LONG_SIDE, FILL_LONG_SIDE))
    # Averaging in two steps flickers no more than in one, and several times as quick.
    small = cv2.resize(
        cv2.resize(background, (width * 4, height * 4)), (width, height), interpolation=cv2.INTER_AREA
    )
    blurred = cv2.GaussianBlur(small, (0, 0), FILL_BLUR)
    target[:] = cv2.resize(
        cv2.convertScaleAbs(blurred, None, FILL_BRIGHTNESS, black * (1 - FILL_BRIGHTNESS)), size
    )


def _centre_crop(plane: np.ndarray, shape: Size) -> np.ndarray:
    return _centre(plane, fit_within(shape, (plane.shape[1], plane.shape[0])))


def _centre(plane: np.ndarray, size: Size) -> np.ndarray:
    left, top = (plane.shape[1] - size[0]) // 2, (plane.shape[0] - size[1]) // 2
    return plane[top : top + size[1], left : left + size[0]]
