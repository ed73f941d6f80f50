"""Decides, from two key frames, whether the frames between them can hold a cut, a fade or a dissolve."""

from bisect import bisect
from collections import deque

import cv2
import numpy as np

from compute.video.key_frames import MAX_INTERVAL_SECONDS
from compute.video.shots.boundaries import SampleRange, find_shots
from compute.video.shots.samples import Sample, dissimilarity

# A moving camera keeps its colours from one key frame to the next. A cut, fade or dissolve changes them.
MAX_COLOUR_DISTANCE = 0.4
# The bins and ranges of Y, U and V.
BINS, RANGES = [8, 16, 16], [0, 256, 64, 192, 64, 192]
# A cut within one place keeps them too, but changes the view far more than the interval before it did.
MAX_DISSIMILARITY, MAX_RISE = 0.7, 1.5
# Until a file proves to be edited, an interval may change this much more than recent ones did by motion.
MOTION_MARGIN = 1.25
# Of the intervals remembered, the latest may hold the start of a dissolve, and do not count as motion.
RECENT_INTERVALS, UNSETTLED_INTERVALS = 6, 2
WATCHED_SECONDS = 6.0


class IntervalScreen:
    """Is asked about a file's intervals in order, and is shown the samples that come of each."""

    def __init__(self, suspects: list[float]) -> None:
        self.suspects = suspects
        self.changes = deque([np.zeros(2)] * RECENT_INTERVALS, RECENT_INTERVALS)
        self.samples: deque[Sample] = deque()
        self.is_edited = False

    def watch(self, sample: Sample) -> None:
        self.samples.append(sample)
        while self.samples[0].start < sample.start - WATCHED_SECONDS:
            self.samples.popleft()

    def can_skip(self, one: Sample, other: Sample) -> bool:
        if self.samples and not self.is_edited:
            self.is_edited = list(find_shots(list(self.samples))) != [SampleRange(0, len(self.samples))]
        limits = np.array([MAX_COLOUR_DISTANCE, max(MAX_DISSIMILARITY, MAX_RISE * self.changes[-1][1])])
        if not self.is_edited:
            motion = np.max(list(self.changes)[:-UNSETTLED_INTERVALS], axis=0)
            limits = np.maximum(limits, MOTION_MARGIN * motion)
        self.changes.append(np.array([_colour_distance(one, other), dissimilarity(one, other)]))
        is_suspect = bisect(self.suspects, one.start) < bisect(self.suspects, other.start)
        is_short = other.start - one.start <= MAX_INTERVAL_SECONDS
        return is_short and not is_suspect and bool((self.changes[-1] <= limits).all())


def _colour_distance(one: Sample, other: Sample) -> float:
    return cv2.compareHist(_colours(one), _colours(other), cv2.HISTCMP_HELLINGER)


def _colours(sample: Sample) -> np.ndarray:
    luma = cv2.resize(sample.luma, sample.chroma.shape[1::-1], interpolation=cv2.INTER_AREA)
    return cv2.calcHist([luma.astype(np.uint8), sample.chroma], [0, 1, 2], None, BINS, RANGES)
