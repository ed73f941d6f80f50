"""Tells pictures that show nothing, or nothing sharply, from those that are merely dark or soft behind."""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

# A picture whose brightest spot is below this level is black.
BLACK_LEVEL = 20
# A picture whose strongest edge rises by less than this is blank.
FAINTEST_EDGE = 5.0
BAR_LEVEL = 12
BLOCK = 32
REBLUR = 1.5
# Blurring a sharp edge again flattens it by a factor of about 2.5, and a blurred edge hardly at all.
LEAST_SHARPNESS = 1.28
# Under heavy blur the steepest slopes are grain, which halving the size removes.
LEAST_SHARPNESS_HALVED = 1.42
SHARPEST_SHARE = 0.05


def picture_flags(images: Sequence[Image.Image]) -> list[str]:
    """The commonest fault, if most of the images have one."""
    faults: list[str] = []
    for judged, image in enumerate(images, 1):
        faults += filter(None, [_fault(image)])
        if judged - len(faults) >= len(images) / 2:
            return []
    return [Counter(faults).most_common(1)[0][0]]


def _fault(image: Image.Image) -> str | None:
    rgb = np.asarray(image)
    if cv2.blur(rgb, (3, 3)).max() < BLACK_LEVEL:
        return "black"
    grey = _without_bars(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)).astype(np.float32)
    if _steepest(cv2.GaussianBlur(grey, (0, 0), 2 * REBLUR)).max() < FAINTEST_EDGE:
        return "blank"
    halved = (
        cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        if min(grey.shape) > BLOCK
        else grey
    )
    is_blurred = _sharpness(grey) < LEAST_SHARPNESS or _sharpness(halved) < LEAST_SHARPNESS_HALVED
    return "blurred" if is_blurred else None


def _sharpness(grey: np.ndarray) -> float:
    """That of the sharpest parts, so that a subject in focus is enough. It does not depend on contrast."""
    # A light blur first keeps grain from passing for detail.
    slopes = _steepest(cv2.GaussianBlur(grey, (0, 0), 0.6))
    blurred_slopes = _steepest(cv2.GaussianBlur(grey, (0, 0), REBLUR))
    has_edge = blurred_slopes >= 0.25 * np.quantile(blurred_slopes, 0.95)
    return float(np.quantile(slopes[has_edge] / (blurred_slopes[has_edge] + 0.5), 1 - SHARPEST_SHARE))


def _steepest(grey: np.ndarray) -> np.ndarray:
    """The steepest slope in each block, as the rise over eight pixels."""
    slopes = cv2.magnitude(cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1))
    return cv2.dilate(slopes, np.ones((BLOCK, BLOCK)), anchor=(0, 0))[::BLOCK, ::BLOCK]


def _without_bars(grey: np.ndarray) -> np.ndarray:
    """The edge of a black bar is sharp, whatever the picture is."""
    left, top, width, height = cv2.boundingRect((grey > BAR_LEVEL).astype(np.uint8))
    is_centred = abs(2 * left + width - grey.shape[1]) + abs(2 * top + height - grey.shape[0]) <= 8
    if not is_centred or min(width, height) < BLOCK:
        return grey
    return grey[top + 4 : top + height - 4, left + 4 : left + width - 4]
