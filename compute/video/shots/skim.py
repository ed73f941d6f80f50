"""Samples a large video by its key frames, and decodes what lies between two only where they differ."""

import math
import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, groupby, pairwise
from operator import attrgetter
from pathlib import Path

import numpy as np
from av.video.reformatter import VideoReformatter

from compute.video.decode import TIME_SLACK, read_key_pictures, read_pictures
from compute.video.key_frames import suspected_cuts
from compute.video.picture import Picture
from compute.video.shots.intervals import IntervalScreen
from compute.video.shots.motion import MIN_SHAKE_SECONDS, SHAKE_THRESHOLD
from compute.video.shots.samples import (
    MIN_CORRELATION,
    Sample,
    best_match,
    movement,
    sample_of,
    sampled,
)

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
    screen, last = IntervalScreen(suspects), None
    with closing(read_key_pictures(path, start)) as keys:
        for is_skipped, run in groupby(_intervals(keys, start, screen), lambda each: bool(each.keys)):
            found = _skipped(run, last) if is_skipped else sampled(_decoded(path, run))  # noqa: B031
            for last, picture in found:
                screen.watch(last)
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


def _intervals(keys: Iterable[Picture], start: float, screen: IntervalScreen) -> Iterator[_Interval]:
    """No key frame shows what comes before the first or after the last, so those frames are decoded."""
    scaler, opening = VideoReformatter(), None
    for key in keys:
        sample = sample_of(key, scaler)
        if opening and screen.can_skip(opening[1], sample):
            yield _Interval(start, key.start, (*opening, sample))
        elif key.start > start + TIME_SLACK:
            yield _Interval(start, key.start)
        start, opening = key.start, (key, sample)
    yield _Interval(start, math.inf)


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
