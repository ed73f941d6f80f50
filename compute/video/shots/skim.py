"""Samples a large video by its key frames, and decodes what lies between two only where they differ."""

import math
import os
from bisect import bisect
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, groupby, pairwise
from operator import attrgetter
from pathlib import Path

import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from compute.video.decode import TIME_SLACK, read_key_pictures, read_pictures
from compute.video.key_frames import MAX_INTERVAL_SECONDS, suspected_cuts
from compute.video.picture import Picture
from compute.video.shots.motion import MIN_SHAKE_SECONDS, SHAKE_THRESHOLD
from compute.video.shots.samples import (
    MIN_CORRELATION,
    Sample,
    best_match,
    dissimilarity,
    movement,
    sample_of,
    sampled,
)

# A moving camera keeps its colours from one key frame to the next. A cut, fade or dissolve changes them.
MAX_COLOUR_DISTANCE = 0.4
# A cut within one place keeps them too, but changes the view far more than the interval before it did.
MAX_DISSIMILARITY, MAX_RISE = 0.7, 1.5
# The bins and ranges of Y, U and V.
BINS, RANGES = [8, 16, 16], [0, 256, 64, 192, 64, 192]
# A long take is divided at a sample, so skipped frames need samples this close to find a pause in speech.
SKIPPED_STEP_SECONDS = 1 / 15
# Each thread decodes a frame ahead, which is wasted at the end of a short read.
THREADS = min(4, os.cpu_count() or 1)

# A sample that stands for skipped frames has no picture.
Sampled = tuple[Sample, Picture | None]


@dataclass(frozen=True)
class _Interval:
    """From one key frame to the next. It has them only if the frames between can be skipped."""

    start: float
    end: float
    keys: tuple[Picture, Sample, Sample] | None = None


def read_samples(path: Path, start: float = 0.0) -> Generator[Sampled, None, None]:
    if (suspects := suspected_cuts(path)) is None:
        with closing(read_pictures(path, start, fast=True)) as pictures:
            yield from sampled(pictures)
        return
    last = None
    with closing(read_key_pictures(path, start)) as keys:
        for is_skipped, run in groupby(_intervals(keys, start, suspects), lambda each: bool(each.keys)):
            found = _skipped(run, last) if is_skipped else sampled(_decoded(path, run))  # noqa: B031
            for last, picture in found:
                yield last, picture


def shake_samples(path: Path, samples: list[Sample]) -> list[Sample]:
    """Key frames cannot show shake. Where a shot has no decoded stretch, one is decoded from its middle."""
    runs = [list(run) for is_skipped, run in groupby(samples, attrgetter("is_skipped")) if not is_skipped]
    longest = max(runs, key=len, default=samples)
    if longest[-1].start - longest[0].start >= MIN_SHAKE_SECONDS or len(runs) < 3 or _is_fixed(samples):
        return longest
    start = runs[len(runs) // 2][0].start
    found: list[Sample] = []
    with closing(read_pictures(path, start, fast=True, threads=THREADS)) as pictures:
        for sample, _ in sampled(pictures):
            found.append(sample)
            if sample.start - start >= MIN_SHAKE_SECONDS:
                break
    return found


def _is_fixed(samples: list[Sample]) -> bool:
    """Whether most key frames show the same view as the one before."""
    keys = [sample for sample in samples if not sample.is_skipped]
    matches = [best_match(one, other) for one, other in pairwise(keys)]
    moved = [
        strength < MIN_CORRELATION or math.hypot(*shift) > SHAKE_THRESHOLD for shift, strength in matches
    ]
    return 2 * sum(moved) < len(moved)


def _intervals(keys: Iterable[Picture], start: float, suspects: list[float]) -> Iterator[_Interval]:
    """No key frame shows what comes before the first or after the last, so those frames are decoded."""
    scaler, opening, unlike = VideoReformatter(), None, 0.0
    for key in keys:
        sample = sample_of(key, scaler)
        before, unlike = unlike, dissimilarity(opening[1], sample) if opening else 0.0
        is_suspect = bisect(suspects, start) < bisect(suspects, key.start)
        is_new_view = unlike > max(MAX_DISSIMILARITY, MAX_RISE * before)
        if opening and not (is_suspect or is_new_view) and _is_one_shot(opening[1], sample):
            yield _Interval(start, key.start, (*opening, sample))
        elif key.start > start + TIME_SLACK:
            yield _Interval(start, key.start)
        start, opening = key.start, (key, sample)
    yield _Interval(start, math.inf)


def _is_one_shot(one: Sample, other: Sample) -> bool:
    distance = cv2.compareHist(_colours(one), _colours(other), cv2.HISTCMP_HELLINGER)
    return other.start - one.start <= MAX_INTERVAL_SECONDS and distance <= MAX_COLOUR_DISTANCE


def _colours(sample: Sample) -> np.ndarray:
    luma = cv2.resize(sample.luma, sample.chroma.shape[1::-1], interpolation=cv2.INTER_AREA)
    return cv2.calcHist([luma.astype(np.uint8), sample.chroma], [0, 1, 2], None, BINS, RANGES)


def _skipped(run: Iterable[_Interval], last: Sample | None) -> Iterator[Sampled]:
    """Each key frame is repeated until the next, and the repeats share out the movement between the two."""
    for interval in run:
        assert interval.keys
        picture, sample, following = interval.keys
        if last:
            sample.shift, sample.change = movement(last, sample)
            last = None
        yield sample, picture
        count = max(2, round((interval.end - interval.start) / SKIPPED_STEP_SECONDS))
        (x, y), change = movement(sample, following)
        repeat = replace(sample, shift=(x / count, y / count), change=change / count, is_skipped=True)
        for start, end in pairwise(np.linspace(interval.start, interval.end, count + 1)[1:].tolist()):
            yield replace(repeat, start=round(start, 3), end=end), None


def _decoded(path: Path, run: Iterator[_Interval]) -> Iterator[Picture]:
    first = next(run)
    with closing(read_pictures(path, first.start, fast=True, threads=THREADS)) as pictures:
        picture = next(pictures, None)
        for interval in chain([first], run):
            while picture and picture.start < interval.end - TIME_SLACK:
                yield picture
                picture = next(pictures, None)
