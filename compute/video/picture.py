"""Turns decoded frames into pictures as they should be shown: upright, with square pixels, in BT.709."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import cast

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter
from PIL import Image

from compute.video import colour

Size = tuple[int, int]
# Y, U and V: 8 bits, 4:2:0, limited range, BT.709.
Planes = list[np.ndarray]

# FFmpeg's numbers for the matrices that a frame may be tagged with.
BT709_MATRIX, BT601_MATRIX, BT2020_MATRIX = 1, 6, 9
BT601_MATRICES = (5, BT601_MATRIX)
LUMA_WEIGHTS = {BT709_MATRIX: colour.BT709_WEIGHTS, BT2020_MATRIX: colour.BT2020_WEIGHTS}
KNOWN_MATRICES = (0, 1, 4, 5, 6, 7, 9)
# Quick rounding on the way to RGB darkens a picture by up to three levels.
PRECISE = Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT

# The codecs' threads already use every core, and OpenCV's would only spin on pictures this small.
cv2.setNumThreads(1)


def fit_within(size: Size, box: Size) -> Size:
    scale = min(box[0] / size[0], box[1] / size[1])
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def at_most(size: Size, long_side: int) -> Size:
    return fit_within(size, (long_side, long_side)) if max(size) > long_side else size


def even(size: Size) -> Size:
    return max(2, size[0] - size[0] % 2), max(2, size[1] - size[1] % 2)


def planes_of(frame: av.VideoFrame) -> Planes:
    """Views, not copies, of the planes of a planar frame."""
    sample = np.uint8 if frame.format.components[0].bits <= 8 else np.uint16
    return [
        np.frombuffer(cast(bytes, plane), sample).reshape(plane.height, -1)[:, : plane.width]
        for plane in frame.planes
    ]


def plane_sizes(size: Size) -> list[Size]:
    return [size, *[(size[0] // 2, size[1] // 2)] * 2]


def enlarged(planes: Planes, size: Size) -> Planes:
    pairs = zip(planes, plane_sizes(size), strict=True)
    return [cv2.resize(plane, wanted, interpolation=cv2.INTER_CUBIC) for plane, wanted in pairs]


def rgb_to_planes(rgb: np.ndarray, scaler: VideoReformatter) -> Planes:
    frame = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(rgb), "rgb24")
    return _bt709_planes(frame, scaler, (frame.width, frame.height))


def _tone_mapped_planes(frame: av.VideoFrame, scaler: VideoReformatter, size: Size) -> Planes:
    """For HDR and wide gamuts. Scaling comes first, so that fewer pixels are converted."""
    keeps_matrix = frame.colorspace in LUMA_WEIGHTS and not (frame.format.is_rgb or frame.format.has_palette)
    scaled = scaler.reformat(
        frame,
        *size,
        format="yuv420p10le",
        dst_colorspace=None if keeps_matrix else Colorspace.ITU709,
        dst_color_range=ColorRange.MPEG,
        interpolation=Interpolation.BICUBIC | (0 if keeps_matrix else PRECISE),
        threads=1,
    )
    weights = LUMA_WEIGHTS[scaled.colorspace]
    return colour.planes_to_bt709(planes_of(scaled), weights, frame.color_trc, frame.color_primaries)


def _bt709_planes(frame: av.VideoFrame, scaler: VideoReformatter, size: Size) -> Planes:
    is_bt601 = frame.colorspace in BT601_MATRICES and not (frame.format.is_rgb or frame.format.has_palette)
    converted = scaler.reformat(
        frame,
        *size,
        format="yuv420p",
        dst_colorspace=None if is_bt601 else Colorspace.ITU709,
        dst_color_range=ColorRange.MPEG,
        # Any other change of matrix goes through RGB.
        interpolation=Interpolation.BICUBIC
        | (0 if is_bt601 or frame.colorspace == BT709_MATRIX else PRECISE),
        threads=1,
    )
    return colour.from_bt601(planes_of(converted)) if is_bt601 else planes_of(converted)


@dataclass(frozen=True)
class Display:
    """How the frames of one stream are to be shown, with the scalers that do it."""

    pixel_aspect: Fraction
    is_transposed: bool
    flip_code: int | None
    downscaler: VideoReformatter
    rgb_scaler: VideoReformatter
    yuv_scaler: VideoReformatter

    @classmethod
    def of(cls, stream: av.VideoStream, frame: av.VideoFrame) -> "Display":
        matrix = frame.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)
        # The matrix shows the point (x, y) at (ax + cy, bx + dy).
        is_transposed = abs(b) > abs(a)
        flips = (c < 0, b < 0) if is_transposed else (a < 0, d < 0)
        flip_code = {(True, False): 1, (False, True): 0, (True, True): -1}.get(flips)
        scalers = (VideoReformatter() for _ in range(3))
        return cls(Fraction(stream.sample_aspect_ratio or 1), is_transposed, flip_code, *scalers)

    @property
    def rotation(self) -> int:
        """Degrees clockwise, apart from any mirroring."""
        is_flipped_vertically = self.flip_code in (0, -1)
        if self.is_transposed:
            return -90 if is_flipped_vertically else 90
        return 180 if is_flipped_vertically else 0

    def oriented(self, size: Size) -> Size:
        return (size[1], size[0]) if self.is_transposed else size

    def upright(self, pixels: np.ndarray) -> np.ndarray:
        oriented = cv2.transpose(pixels) if self.is_transposed else pixels
        return oriented if self.flip_code is None else cv2.flip(oriented, self.flip_code)


@dataclass(frozen=True)
class Picture:
    """A frame, shown from `start` to `end`. Nothing is converted until it is asked for."""

    frame: av.VideoFrame
    display: Display
    size: Size
    start: float
    end: float

    @classmethod
    def of(cls, frame: av.VideoFrame, display: Display, start: float, end: float) -> "Picture":
        if frame.colorspace not in KNOWN_MATRICES:
            frame.colorspace = _default_matrix(frame)
        size = display.oriented((max(1, round(frame.width * display.pixel_aspect)), frame.height))
        return cls(frame, display, size, start, end)

    def shrunk(self, long_side: int) -> "Picture":
        """A downscaled copy, to save memory."""
        size = at_most(self.size, long_side)
        layout = "rgb24" if self.frame.format.has_palette else None
        frame = self.display.downscaler.reformat(
            self.frame, *self.display.oriented(size), format=layout, interpolation="AREA", threads=1
        )
        return replace(self, frame=frame, size=size)

    def image(self, long_side: int) -> Image.Image:
        return Image.fromarray(self._rgb(at_most(self.size, long_side)))

    def planes(self, size: Size) -> Planes:
        stored, wanted = (self.frame.width, self.frame.height), self.display.oriented(size)
        # OpenCV enlarges in a third of FFmpeg's time, but only FFmpeg reduces without jagged edges.
        is_enlarged = stored[0] < wanted[0] and stored[1] < wanted[1]
        convert = _tone_mapped_planes if self._needs_conversion else _bt709_planes
        planes = convert(self.frame, self.display.yuv_scaler, even(stored) if is_enlarged else wanted)
        return [
            self.display.upright(plane) for plane in (enlarged(planes, wanted) if is_enlarged else planes)
        ]

    @property
    def _needs_conversion(self) -> bool:
        return colour.needs_conversion(self.frame.color_trc, self.frame.color_primaries)

    def _rgb(self, size: Size) -> np.ndarray:
        rgb = self.display.rgb_scaler.reformat(
            self.frame,
            *self.display.oriented(size),
            format="rgb48le" if self._needs_conversion else "rgb24",
            interpolation=Interpolation.BICUBIC | PRECISE,
            threads=1,
        ).to_ndarray()
        if self._needs_conversion:
            rgb = colour.to_bt709(rgb, self.frame.color_trc, self.frame.color_primaries)
        return self.display.upright(rgb)


def _default_matrix(frame: av.VideoFrame) -> int:
    """What players assume of untagged video."""
    if frame.color_trc in colour.HDR_TRANSFERS:
        return BT2020_MATRIX
    is_high_definition = max(frame.width, frame.height) >= 1280 or min(frame.width, frame.height) > 576
    return BT709_MATRIX if is_high_definition else BT601_MATRIX
