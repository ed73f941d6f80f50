"""Downscaled frames, and the measures of them that shot detection and quality flags use."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from compute.video.picture import Picture, planes_of

Shift = tuple[float, float]
STILL: Shift = (0, 0)
# Every frame is scaled to a square, so shifts are fractions of the frame whichever way up it is.
SIDE = 64
WINDOW = cv2.createHanningWindow((SIDE, SIDE), cv2.CV_32F)
MIN_STEP_SECONDS = 1 / 40
# Phase correlation that responds more weakly than this has found no common movement.
MIN_CORRELATION = 0.25
# A difference below this fraction of the contrast is too small for any shift to be worth seeking.
MIN_MOVEMENT = 0.03
# The variance of a block that holds only noise.
NOISE_VARIANCE = 12.0
# Pictures with less contrast than this have no structure to compare.
FLAT_CONTRAST = 2.5


@dataclass(slots=True)
class Sample:
    """`shift` (in frame sides) and `change` (in levels, once shifted) are from the sample before."""

    start: float
    end: float
    luma: np.ndarray
    chroma: np.ndarray
    brightness: float
    contrast: float
    detail: np.ndarray
    shift: Shift = STILL
    change: float = 0.0
    is_skipped: bool = False  # It repeats a key frame, in place of a frame that was not decoded.


def sampled(pictures: Iterable[Picture]) -> Iterator[tuple[Sample, Picture]]:
    scaler, previous = VideoReformatter(), None
    for picture in pictures:
        if previous is None or picture.start >= previous.start + MIN_STEP_SECONDS:
            previous = sample_of(picture, scaler, previous)
            yield previous, picture


def sample_of(picture: Picture, scaler: VideoReformatter, previous: Sample | None = None) -> Sample:
    # Picking some pixels and averaging those is far quicker than averaging them all.
    picked = scaler.reformat(
        picture.frame,
        4 * SIDE,
        2 * SIDE,
        "yuv420p",
        dst_color_range=ColorRange.MPEG,
        interpolation="POINT",
        threads=1,
    )
    y, u, v = (_averaged(plane) for plane in planes_of(picked))
    luma = y.astype(np.float32)
    mean, deviation = cv2.meanStdDev(luma)
    edges = cv2.Laplacian(luma, cv2.CV_32F)
    detail = _block_means(edges * edges, 4).ravel()
    sample = Sample(
        picture.start, picture.end, luma, cv2.merge([u, v]), mean.item(), deviation.item(), detail
    )
    if previous:
        sample.shift, sample.change = movement(previous, sample)
    return sample


def movement(one: Sample, other: Sample) -> tuple[Shift, float]:
    """The camera's shift, and the mean difference in levels that the shift does not explain."""
    difference = mean_difference(one.luma, other.luma)
    has_structure = min(one.contrast, other.contrast) >= FLAT_CONTRAST
    shift = _camera_shift(one, other) if has_structure and difference > MIN_MOVEMENT * one.contrast else STILL
    if _is_whole_pixels(shift):
        difference = min(difference, mean_difference(*overlap((one, STILL), (other, shift))))
    return shift, difference + mean_difference(one.chroma, other.chroma)


def dissimilarity(one: Sample, other: Sample) -> float:
    """Near 0 for the same scene, even when it has moved or is lit otherwise, and near 1 for another."""
    return min(
        _block_dissimilarity(*overlap((one, STILL), (other, shift)))
        for shift in (STILL, best_match(one, other)[0])
    )


def best_match(one: Sample, other: Sample) -> tuple[Shift, float]:
    """The shift that best aligns two pictures, by phase correlation, and its strength."""
    (x, y), strength = cv2.phaseCorrelate(*[(each.luma - each.brightness) * WINDOW for each in (one, other)])
    return ((x / SIDE, y / SIDE), strength) if max(abs(x), abs(y)) < SIDE / 3 else (STILL, 0)


def overlap(*placed: tuple[Sample, Shift]) -> list[np.ndarray]:
    """The part that all the pictures share once each one's shift is undone."""
    offsets = [(round(x * SIDE), round(y * SIDE)) for _, (x, y) in placed]
    xs, ys = zip(*offsets, strict=True)
    return [
        sample.luma[y - min(ys) : SIDE + y - max(ys), x - min(xs) : SIDE + x - max(xs)]
        for (sample, _), (x, y) in zip(placed, offsets, strict=True)
    ]


def mean_difference(one: np.ndarray, other: np.ndarray) -> float:
    return cv2.norm(one, other, cv2.NORM_L1) / one.size


def _camera_shift(one: Sample, other: Sample) -> Shift:
    """A subject that moves before a still background does not count."""
    shift, strength = best_match(one, other)
    if strength < MIN_CORRELATION:
        return STILL
    if not _is_whole_pixels(shift):
        return shift
    moved = _block_means(cv2.absdiff(*overlap((one, STILL), (other, shift))), 8)
    gain = _block_means(cv2.absdiff(one.luma, other.luma), 8) - moved
    return shift if np.count_nonzero(gain > 1) >= np.count_nonzero(gain < -1) else STILL


def _is_whole_pixels(shift: Shift) -> bool:
    return max(abs(shift[0]), abs(shift[1])) * SIDE > 0.5


def _block_dissimilarity(one: np.ndarray, other: np.ndarray) -> float:
    """One minus the correlation, averaged over the blocks that hold any detail."""
    mean_one, mean_other = _block_means(one, 8), _block_means(other, 8)
    variance_one = np.maximum(_block_means(one * one, 8) - mean_one**2, 0.1)
    variance_other = np.maximum(_block_means(other * other, 8) - mean_other**2, 0.1)
    covariance = _block_means(one * other, 8) - mean_one * mean_other
    variance = np.maximum(variance_one, variance_other)
    weights = variance / (variance + NOISE_VARIANCE)
    return float(np.average(1 - covariance / np.sqrt(variance_one * variance_other), weights=weights))


def _averaged(plane: np.ndarray) -> np.ndarray:
    """To a quarter of the width and half the height, by halvings, for which OpenCV has a quick way."""
    return cv2.resize(cv2.resize(plane, None, fx=0.5, fy=0.5), None, fx=0.5, fy=1)


def _block_means(values: np.ndarray, blocks: int) -> np.ndarray:
    return cv2.resize(values, (blocks, blocks), interpolation=cv2.INTER_AREA)
