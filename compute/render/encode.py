"""Renders a timeline to an H.264/AAC MP4."""

import math
from collections.abc import Callable
from pathlib import Path

from compute.memory import bounded_memory
from compute.progress import Progress, silent
from compute.render.cache import open_cache
from compute.render.chunks import ChunkEncoder
from compute.render.encoder_pool import encoder_pool
from compute.render.join import join
from compute.render.sound.soundtrack import soundtrack
from compute.render.timeline import Timeline

STAGE = "Rendering (seconds of film)"


def render(timeline: Timeline, out: Path, cache_folder: Path, progress: Progress = silent) -> float:
    """Write the film and return its length in seconds. Chunks stay in the cache folder for later renders."""
    total = math.ceil(timeline.seconds) + 1
    progress(STAGE, 0, total)
    with (
        bounded_memory() as release_memory,
        open_cache(cache_folder) as cache,
        encoder_pool(_frame_counter(timeline, progress, total)) as encoders,
    ):
        sound = encoders.pool.submit(soundtrack, timeline, cache)
        chunks = ChunkEncoder(timeline, cache, encoders, release_memory).chunks()
        join(chunks, sound.result(), timeline.fps, out)
    progress(STAGE, total, total)
    return timeline.seconds


def _frame_counter(timeline: Timeline, progress: Progress, total: int) -> Callable[[int], None]:
    """Counts frames, and reports each new second of film. Frames under a dissolve are drawn twice."""
    seconds_per_frame = timeline.seconds / (timeline.title_frames + sum(map(len, timeline.frames)))
    frames = reported = 0

    def count(more: int) -> None:
        nonlocal frames, reported
        frames += more
        if int(frames * seconds_per_frame) > reported:
            reported = int(frames * seconds_per_frame)
            progress(STAGE, reported, total)

    return count
