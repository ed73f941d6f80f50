"""Tiny versions of a video's frames, and the measures that shot detection and quality read from them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from compute.video.picture import Picture, planes_of

Shift = tuple[float, float]
STILL: Shift = (0, 0)
# Every shape is squeezed into a square, so shifts are fractions of the frame whichever way up it is.
SIDE = 64
WINDOW = cv2.createHanningWindow((SIDE, SIDE), cv2.CV_32F)
SHORTEST_STEP_SECONDS = 1 / 40
# Phase correlation that responds more weakly than this has found no common movement.
WEAKEST_MATCH = 0.25
# The variance of a block that holds only noise.
NOISE_VARIANCE = 12.0
# Pictures with less contrast than this have no structure to compare.
FLAT_CONTRAST = 2.5


@dataclass(frozen=True, slots=True)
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


def sampled(pictures: Iterable[Picture]) -> Iterator[tuple[Sample, Picture]]:
    scaler, previous = VideoReformatter(), None
    for picture in pictures:
        if previous is None or picture.start >= previous.start + SHORTEST_STEP_SECONDS:
            previous = sample_of(picture, scaler, previous)
            yield previous, picture


def sample_of(picture: Picture, scaler: VideoReformatter, previous: Sample | None = None) -> Sample:
    tiny = scaler.reformat(
        picture.frame, SIDE, SIDE, "yuv420p", dst_color_range=ColorRange.MPEG, interpolation="AREA", threads=1
    )
    y, u, v = planes_of(tiny)
    luma = y.astype(np.float32)
    mean, deviation = cv2.meanStdDev(luma)
    edges = cv2.Laplacian(luma, cv2.CV_32F)
    detail = _block_means(edges * edges, 4).ravel()
    sample = Sample(
        picture.start, picture.end, luma, cv2.merge([u, v]), mean.item(), deviation.item(), detail
    )
    if previous is None:
        return sample
    shift = _shift(previous, sample)
    return replace(sample, shift=shift, change=_change(previous, sample, shift))


def change_between(one: Sample, other: Sample) -> float:
    """The mean difference in levels that a movement of the camera does not explain."""
    return _change(one, other, _shift(one, other))


def unlikeness(one: Sample, other: Sample) -> float:
    """Near 0 for the same scene, even when it has moved or is lit otherwise, and near 1 for another."""
    return min(
        _unlike_blocks(*overlap((one, STILL), (other, shift))) for shift in (STILL, best_match(one, other)[0])
    )


def best_match(one: Sample, other: Sample) -> tuple[Shift, float]:
    """The shift that best lays one picture on the other, by phase correlation, and its strength."""
    (x, y), strength = cv2.phaseCorrelate(*[(each.luma - each.brightness) * WINDOW for each in (one, other)])
    return ((x / SIDE, y / SIDE), strength) if max(abs(x), abs(y)) < SIDE / 3 else (STILL, 0)


def overlap(*placed: tuple[Sample, Shift]) -> list[np.ndarray]:
    """The part that all the pictures share once each one's shift is undone."""
    offsets = [(round(x * SIDE), round(y * SIDE)) for _, (x, y) in placed]
    across, down = zip(*offsets, strict=True)
    return [
        sample.luma[y - min(down) : SIDE + y - max(down), x - min(across) : SIDE + x - max(across)]
        for (sample, _), (x, y) in zip(placed, offsets, strict=True)
    ]


def mean_difference(one: np.ndarray, other: np.ndarray) -> float:
    return cv2.norm(one, other, cv2.NORM_L1) / one.size


def _shift(one: Sample, other: Sample) -> Shift:
    """The camera's movement. A subject that moves before a still background does not count."""
    if min(one.contrast, other.contrast) < FLAT_CONTRAST:
        return STILL
    shift, strength = best_match(one, other)
    if strength < WEAKEST_MATCH:
        return STILL
    if max(map(abs, shift)) * SIDE <= 0.5:
        return shift
    moved, unmoved = (
        _block_means(cv2.absdiff(*overlap((one, STILL), (other, each))), 8) for each in (shift, STILL)
    )
    return shift if np.sum(moved > unmoved + 1) <= np.sum(unmoved > moved + 1) else STILL


def _change(one: Sample, other: Sample, shift: Shift) -> float:
    luma = min(mean_difference(*overlap((one, STILL), (other, each))) for each in (STILL, shift))
    return luma + mean_difference(one.chroma, other.chroma)


def _unlike_blocks(one: np.ndarray, other: np.ndarray) -> float:
    """One minus the correlation, averaged over the blocks that hold any detail."""
    mean_one, mean_other = _block_means(one, 8), _block_means(other, 8)
    variance_one = np.maximum(_block_means(one * one, 8) - mean_one**2, 0.1)
    variance_other = np.maximum(_block_means(other * other, 8) - mean_other**2, 0.1)
    covariance = _block_means(one * other, 8) - mean_one * mean_other
    variance = np.maximum(variance_one, variance_other)
    weights = variance / (variance + NOISE_VARIANCE)
    return float(np.average(1 - covariance / np.sqrt(variance_one * variance_other), weights=weights))


def _block_means(values: np.ndarray, blocks: int) -> np.ndarray:
    return cv2.resize(values, (blocks, blocks), interpolation=cv2.INTER_AREA)
