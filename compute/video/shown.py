"""Tells from timestamps alone which packets' frames show at given times, so that others need no decoding."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat

import av

from compute.video.container import VideoFile

# H.264 and HEVC store a frame at most this many packets from its place in time.
MAX_REORDERING = 16


def with_shown(
    video: VideoFile, packets: Iterable[av.Packet], times: Sequence[float]
) -> Iterator[tuple[av.Packet, bool]]:
    """Each packet, with whether its frame may show at one of the ascending times.

    A frame shows until the next one starts. A packet's own duration is no guide where the rate varies.
    After the last that is needed comes an empty packet, which drains the decoder.
    """
    waiting: deque[tuple[av.Packet | None, float | None]] = deque()
    starts: deque[float] = deque(maxlen=2 * MAX_REORDERING + 1)
    has_key_frame = False
    for packet in chain(packets, repeat(None, MAX_REORDERING)):
        start = None if packet is None or packet.pts is None else video.seconds(video.stream, packet.pts)
        waiting.append((packet, start))
        if packet is not None and start is not None and not packet.is_discard:
            starts.append(start)
        if len(waiting) <= MAX_REORDERING:
            continue
        if has_key_frame and min(starts, default=math.inf) <= times[-1] < min(at or 0 for _, at in waiting):
            yield av.Packet(), True
            return
        oldest, start = waiting.popleft()
        if oldest is not None:
            has_key_frame |= oldest.is_keyframe
            yield oldest, start is None or _is_shown(start, starts, times)


def _is_shown(start: float, starts: Sequence[float], times: Sequence[float]) -> bool:
    """The first and the last frame are held beyond the ends."""
    end = min((other for other in starts if other > start), default=math.inf)
    is_first = all(other >= start for other in starts)
    return (0 if is_first else bisect_left(times, start)) < bisect_left(times, end)
