"""What a large video's index tells about its key frames, without decoding any."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from compute.video.container import VideoFile, open_video

# Smaller videos are quick to decode whole.
MIN_PIXELS = 1920 * 1080
MIN_KEY_FRAMES = 4
# Closer key frames save little. Between further ones, a whole shot could be missed.
MIN_INTERVAL_SECONDS, MAX_INTERVAL_SECONDS = 0.25, 2.1
# The frame after a cut has nothing to be predicted from. It is this much larger than the interval's third
# largest, since the second may be another cut, and at least this share of the nearest key frames.
SPIKE_RATIO, SPIKE_SHARE = 1.6, 0.3
# Encoders start a key frame early at a cut.
EARLY_SHARE = 0.9


def suspected_cuts(path: Path) -> list[float] | None:
    """A time within each interval between key frames that was encoded as if it held a cut.

    None unless reading only the key frames is both safe and much quicker.
    """
    with open_video(path) as video:
        # Other containers do not list their frames.
        is_indexed = video.container.format.name.startswith("mov")
        if not is_indexed or video.stream.width * video.stream.height < MIN_PIXELS:
            return None
        intervals = list(_intervals(video))
    if len(intervals) < MIN_KEY_FRAMES:
        return None
    # Early key frames at cuts shorten some intervals, so the usual one is among the longer.
    lengths = [(end - start, len(sizes)) for (start, sizes), (end, _) in pairwise(intervals)]
    seconds, frames = np.quantile(lengths, 0.75, axis=0)
    if not MIN_INTERVAL_SECONDS <= seconds <= MAX_INTERVAL_SECONDS:
        return None
    return [
        (start + end) / 2
        for (start, sizes), (end, following) in pairwise(intervals)
        if max((end - start) / seconds, len(sizes) / frames) < EARLY_SHARE or _has_spike(sizes, following[0])
    ]


def _intervals(video: VideoFile) -> Iterator[tuple[float, list[int]]]:
    """Each key frame's time, with its size and those of the frames up to the next."""
    start, sizes = 0.0, list[int]()
    for entry in video.stream.index_entries:
        if entry.is_keyframe:
            if sizes:
                yield start, sizes
            start, sizes = video.seconds(video.stream, entry.timestamp), []
        sizes.append(entry.size)
    if sizes:
        yield start, sizes


def _has_spike(sizes: list[int], next_key_size: int) -> bool:
    largest, _, third, *_ = sorted([*sizes[1:], 0, 0, 0], reverse=True)
    return largest > max(SPIKE_RATIO * third, SPIKE_SHARE * min(sizes[0], next_key_size))
