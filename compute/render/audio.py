"""A segment's sound, at an even loudness and with soft edges."""

import math
from collections.abc import Iterable, Iterator

import av
import numpy as np

from compute.render.timeline import Segment
from compute.video.filters import filtered
from compute.video.probe import probe
from compute.video.sound import SAMPLE_RATE, read_sound, silence, sound_frame

TARGET_LUFS = -20.0
# More would turn the hiss of a quiet room into a roar.
LARGEST_BOOST_DB = 18.0
HIGHEST_PEAK = 0.85
# What the meter reads of silence, and of sound too short to measure.
UNMEASURED_LUFS = -70.0
FADE_SAMPLES = SAMPLE_RATE // 50


def segment_sound(segment: Segment, fps: int) -> Iterator[av.AudioFrame]:
    """Exactly as long as the segment's frames."""
    length = round(segment.frame_count(fps) * SAMPLE_RATE / fps)
    if not probe(segment.path).has_audio:
        return _frames(silence(length))
    gain, audible = _measure(read_sound(segment.path, segment.start, length))
    return _frames(_shaped(read_sound(segment.path, segment.start, length), gain, audible))


def _frames(blocks: Iterable[np.ndarray]) -> Iterator[av.AudioFrame]:
    position = 0
    for block in blocks:
        yield sound_frame(block, position)
        position += block.shape[1]


def _measure(blocks: Iterable[np.ndarray]) -> tuple[float, range]:
    """The gain that evens the loudness (EBU R 128), and the samples from the first sound to the last."""
    loudness, peak, position, first, last = UNMEASURED_LUFS, 0.0, 0, None, 0
    for frame in filtered(_frames(blocks), _meter()):
        loudness = float(frame.metadata.get("lavfi.r128.I", loudness))
        levels = np.abs(frame.to_ndarray()).max(axis=0)
        if (sounding := np.flatnonzero(levels)).size:
            first = position + sounding[0] if first is None else first
            last, peak = position + sounding[-1], max(peak, float(levels.max()))
        position += frame.samples
    decibels = min(TARGET_LUFS - loudness, LARGEST_BOOST_DB) if loudness > UNMEASURED_LUFS else 0
    return min(10 ** (decibels / 20), HIGHEST_PEAK / peak if peak else math.inf), range(first or 0, last)


def _meter() -> av.filter.Graph:
    graph = av.filter.Graph()
    source = graph.add_abuffer(sample_rate=SAMPLE_RATE, format="fltp", layout="stereo")
    meter, planar = graph.add("ebur128", metadata="1"), graph.add("aformat", sample_fmts="fltp")
    graph.link_nodes(source, meter, planar, graph.add("abuffersink")).configure()
    return graph


def _shaped(blocks: Iterable[np.ndarray], gain: float, audible: range) -> Iterator[np.ndarray]:
    """A wave that is cut off clicks, so the sound fades in and out where it begins and ends."""
    position = 0
    for block in blocks:
        places = np.arange(position, position + block.shape[1])
        from_edge = np.minimum(places - audible.start, audible.stop - places)
        yield block * (gain * np.clip(from_edge / FADE_SAMPLES, 0, 1))
        position += block.shape[1]
