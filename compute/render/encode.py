"""Renders a timeline to an H.264/AAC MP4."""

import math
from collections.abc import Callable
from itertools import count
from pathlib import Path

from compute.progress import Progress, silent
from compute.render.join import join
from compute.render.prepare import prepared
from compute.render.timeline import Timeline

STAGE = "Rendering (seconds of film)"


def render(timeline: Timeline, out: Path, cache_folder: Path, progress: Progress = silent) -> float:
    """Write the film and return its length in seconds."""
    total, done, parts = math.ceil(timeline.seconds) + 1, 0.0, []
    for segment in timeline.segments:
        progress(STAGE, int(done), total)
        parts.append(prepared(segment, timeline, cache_folder, _ticker(progress, int(done), total)))
        done += segment.frame_count(timeline.fps) / timeline.fps
    join(parts, timeline.fps, out)
    progress(STAGE, total, total)
    return timeline.seconds


def _ticker(progress: Progress, done: int, total: int) -> Callable[[], None]:
    seconds = count(done + 1)
    return lambda: progress(STAGE, next(seconds), total)
