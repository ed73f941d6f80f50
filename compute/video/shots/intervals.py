"""Decides, from two key frames, whether the frames between them can hold a cut, a fade or a dissolve."""

from bisect import bisect
from collections import deque

import cv2
import numpy as np

from compute.video.key_frames import MAX_INTERVAL_SECONDS
from compute.video.shots.boundaries import SampleRange, find_shots
from compute.video.shots.samples import FLAT_CONTRAST, Sample, dissimilarity

# A moving camera keeps its colours from one key frame to the next. A cut, fade or dissolve changes them.
MAX_COLOUR_DISTANCE = 0.4
# A dark picture keeps its colours as it fades, but not its contrast. This is the logarithm of a ratio.
MAX_CONTRAST_CHANGE = 0.2
# The bins and ranges of Y, U and V.
BINS, RANGES = [8, 16, 16], [0, 256, 64, 192, 64, 192]
# A cut within one place keeps them too, but changes the view far more than the interval before it did.
MAX_DISSIMILARITY, MAX_RISE = 0.7, 1.5
# Until a file proves to be edited, an interval may change this much more than recent ones did by motion.
MOTION_MARGIN = 1.25
# Of the intervals remembered, the latest may hold the start of a dissolve, and do not count as motion.
RECENT_INTERVALS, UNSETTLED_INTERVALS = 6, 2
WATCHED_SECONDS = 6.0
# A jolt in the last samples can pass for a cut until more follow, so a transition must be seen this often.
SIGHTINGS_IF_EDITED = 2
# An interval this much longer than any before may have lost a damaged key frame.
MAX_GROWTH = 1.6


class IntervalScreen:
    """Is asked about a file's intervals in order, and is shown the samples that come of each."""

    def __init__(self, suspects: list[float]) -> None:
        self.suspects = suspects
        self.changes = deque([np.zeros(3)] * RECENT_INTERVALS, RECENT_INTERVALS)
        self.samples: deque[Sample] = deque()
        self.sightings, self.longest = 0, 0.0

    def watch(self, sample: Sample) -> None:
        self.samples.append(sample)
        while self.samples[0].start < sample.start - WATCHED_SECONDS:
            self.samples.popleft()

    def can_skip(self, one: Sample, other: Sample) -> bool:
        if self.samples and self.sightings < SIGHTINGS_IF_EDITED:
            is_one_shot = list(find_shots(list(self.samples))) == [SampleRange(0, len(self.samples))]
            self.sightings = 0 if is_one_shot else self.sightings + 1
        view_limit = max(MAX_DISSIMILARITY, MAX_RISE * self.changes[-1][0])
        limits = np.array([view_limit, MAX_COLOUR_DISTANCE, MAX_CONTRAST_CHANGE])
        if not self.sightings:
            motion = np.max(list(self.changes)[:-UNSETTLED_INTERVALS], axis=0)
            limits = np.maximum(limits, MOTION_MARGIN * motion)
        self.changes.append(_changes(one, other))
        is_suspect = bisect(self.suspects, one.start) < bisect(self.suspects, other.start)
        seconds = other.start - one.start
        is_short = seconds <= min(MAX_INTERVAL_SECONDS, MAX_GROWTH * (self.longest or seconds))
        self.longest = max(self.longest, seconds)
        return is_short and not is_suspect and bool((self.changes[-1] <= limits).all())


def _changes(one: Sample, other: Sample) -> np.ndarray:
    """Of the view, the colours and the contrast."""
    colours = cv2.compareHist(_colours(one), _colours(other), cv2.HISTCMP_HELLINGER)
    contrast = abs(np.log((one.contrast + FLAT_CONTRAST) / (other.contrast + FLAT_CONTRAST)))
    return np.array([dissimilarity(one, other), colours, contrast])


def _colours(sample: Sample) -> np.ndarray:
    luma = cv2.resize(sample.luma, sample.chroma.shape[1::-1], interpolation=cv2.INTER_AREA)
    return cv2.calcHist([luma.astype(np.uint8), sample.chroma], [0, 1, 2], None, BINS, RANGES)
