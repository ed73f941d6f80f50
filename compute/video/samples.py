"""Tiny versions of a video's frames, and the measures that shot detection and quality read from them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from compute.video.picture import Picture, planes_of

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
    shift: tuple[float, float] = (0, 0)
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
    return min(_unlike_blocks(*_overlap(one, other, shift)) for shift in {(0, 0), _shift(one, other)})


def _shift(one: Sample, other: Sample) -> tuple[float, float]:
    if min(one.contrast, other.contrast) < FLAT_CONTRAST:
        return 0, 0
    windowed = [(sample.luma - sample.brightness) * WINDOW for sample in (one, other)]
    (x, y), match = cv2.phaseCorrelate(*windowed)
    return (x / SIDE, y / SIDE) if match > WEAKEST_MATCH and max(abs(x), abs(y)) < SIDE / 3 else (0, 0)


def _overlap(one: Sample, other: Sample, shift: tuple[float, float]) -> tuple[np.ndarray, np.ndarray]:
    x, y = round(shift[0] * SIDE), round(shift[1] * SIDE)
    return (
        one.luma[max(0, -y) : SIDE - max(0, y), max(0, -x) : SIDE - max(0, x)],
        other.luma[max(0, y) : SIDE - max(0, -y), max(0, x) : SIDE - max(0, -x)],
    )


def _change(one: Sample, other: Sample, shift: tuple[float, float]) -> float:
    luma = min(_mean_difference(one.luma, other.luma), _mean_difference(*_overlap(one, other, shift)))
    return luma + _mean_difference(one.chroma, other.chroma)


def _mean_difference(one: np.ndarray, other: np.ndarray) -> float:
    return cv2.norm(one, other, cv2.NORM_L1) / one.size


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
