"""Flags black, blank and blurred frames, but not dark ones or those with shallow focus, and rates others."""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

# A picture whose brightest spot is below this level is black.
BLACK_LEVEL = 20
# A picture whose strongest edge rises by less than this is blank.
MIN_EDGE = 10.0
BAR_LEVEL = 12
BLOCK = 24
BLURS = (0.6, 1.5)
# The wider blur flattens a sharp edge by a factor of about 2.3, and a soft edge hardly at all.
MIN_SHARPNESS = 1.5
# Slight blur shows only at full size, which is measured unless the halved picture is clearly sharp.
CLEARLY_SHARP = 1.9
MIN_FULL_SIZE_SHARPNESS = 1.3
SHARPEST_FRACTION = 0.05
# A border or a printed date is sharp, whatever the picture is, so a rating leaves out this much a side.
MARGIN = 0.06
# The sharpness that is rated a half, and the rise in it that multiplies the odds by e.
HALF_FOCUS = 1.5
FOCUS_SCALE = 0.12
# A well exposed picture has highlights at least this bright, and shadows at least this far below white.
HIGHLIGHT_LEVEL = 160
SHADOW_DEPTH = 110


def picture_flags(images: Sequence[Image.Image]) -> list[str]:
    """The commonest fault, if most of the images have one."""
    faults: list[str] = []
    for checked, image in enumerate(images, 1):
        faults += filter(None, [_fault(image)])
        if checked - len(faults) >= len(images) / 2:
            return []
    return [Counter(faults).most_common(1)[0][0]]


def technical_quality(image: Image.Image) -> float:
    """Focus times exposure, from 0 to 1. Any good photo is near 1, and a sharper one is always higher."""
    focus, exposure = focus_and_exposure(image)
    return focus * exposure


def focus_and_exposure(image: Image.Image) -> tuple[float, float]:
    grey = _without_bars(np.asarray(image.convert("L")))
    top, left = (int(MARGIN * side) for side in grey.shape)
    grey = grey[top : len(grey) - top, left : grey.shape[1] - left].astype(np.float32)
    # A few lights are enough for a night scene.
    shadows, highlights = np.quantile(grey[::2, ::2], [0.02, 0.997])
    exposure = min(1, highlights / HIGHLIGHT_LEVEL, (255 - shadows) / SHADOW_DEPTH)
    return float(1 / (1 + np.exp((HALF_FOCUS - _least_sharpness(grey)) / FOCUS_SCALE))), float(exposure)


def _least_sharpness(grey: np.ndarray) -> float:
    """Of four directions, since a camera that moves blurs only the edges that lie across its path."""
    narrow, wide = (_directed_slopes(cv2.GaussianBlur(grey, (0, 0), blur)) for blur in BLURS)
    return min(map(_sharpness, narrow, wide))


def _directed_slopes(grey: np.ndarray) -> list[np.ndarray]:
    x, y = _gradients(grey)
    return [_block_maxima(np.abs(slopes)) for slopes in (x, y, (x + y) * 0.5**0.5, (x - y) * 0.5**0.5)]


def _fault(image: Image.Image) -> str | None:
    # Halving the size keeps grain from counting as detail.
    halved = image.reduce(2)
    if cv2.blur(np.asarray(halved), (2, 2)).max() < BLACK_LEVEL:
        return "black"
    steepest, sharpness = _edges(halved)
    if steepest < MIN_EDGE:
        return "blank"
    is_slightly_blurred = sharpness < CLEARLY_SHARP and _edges(image)[1] < MIN_FULL_SIZE_SHARPNESS
    return "blurred" if sharpness < MIN_SHARPNESS or is_slightly_blurred else None


def _edges(image: Image.Image) -> tuple[float, float]:
    """The strongest edge, and the sharpness of the sharpest parts, so that a subject in focus is enough."""
    grey = _without_bars(np.asarray(image.convert("L"))).astype(np.float32)
    slopes, blurred_slopes = (
        _block_maxima(cv2.magnitude(*_gradients(cv2.GaussianBlur(grey, (0, 0), blur)))) for blur in BLURS
    )
    return float(blurred_slopes.max()), _sharpness(slopes, blurred_slopes)


def _sharpness(slopes: np.ndarray, blurred_slopes: np.ndarray) -> float:
    has_edge = blurred_slopes >= 0.25 * np.quantile(blurred_slopes, 0.95)
    return float(np.quantile(slopes[has_edge] / (blurred_slopes[has_edge] + 0.5), 1 - SHARPEST_FRACTION))


def _gradients(grey: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Across and down, as the rise over eight pixels."""
    return cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)


def _block_maxima(slopes: np.ndarray) -> np.ndarray:
    bands = np.array([slopes[top : top + BLOCK].max(axis=0) for top in range(0, len(slopes), BLOCK)])
    return np.maximum.reduceat(bands, range(0, bands.shape[1], BLOCK), axis=1)


def _without_bars(grey: np.ndarray) -> np.ndarray:
    """The edge of a black bar is sharp, whatever the picture is."""
    left, top, width, height = cv2.boundingRect((grey > BAR_LEVEL).astype(np.uint8))
    is_centred = abs(2 * left + width - grey.shape[1]) + abs(2 * top + height - grey.shape[0]) <= 4
    if not is_centred or min(width, height) < BLOCK:
        return grey
    return grey[top + 2 : top + height - 2, left + 2 : left + width - 2]
