"""Decodes a range of a file's audio, positioned by timestamps so that it stays in sync with the video."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np

from compute.video.container import MediaFile, open_media

SAMPLE_RATE = 48_000
# Timestamps jitter by a few milliseconds. Only a larger gap or overlap is real.
MAX_DRIFT = SAMPLE_RATE // 60
# Decoders need pre-roll, and files store sound a little before or after its picture.
PREROLL_SECONDS = 1.5


def read_audio(path: Path, start: float, length: int, track: int | None = None) -> Iterator[np.ndarray]:
    """Yield exactly `length` stereo samples from `start`, a second at a time, each of shape (2, n).

    `track` is a stream's index. Without it, the default sound is read.
    """
    buffer, count = [], 0
    for block in _gapless(path, start, length, track):
        buffer.append(block)
        count += block.shape[1]
        while count >= SAMPLE_RATE:
            second, rest = np.split(np.concatenate(buffer, axis=1), [SAMPLE_RATE], axis=1)
            buffer, count = [rest], count - SAMPLE_RATE
            yield _finite(second)
    if count:
        yield _finite(np.concatenate(buffer, axis=1))


def _finite(block: np.ndarray) -> np.ndarray:
    return np.nan_to_num(block, posinf=0, neginf=0)


def _gapless(path: Path, start: float, length: int, track: int | None) -> Iterator[np.ndarray]:
    """The decoder's own blocks, with silence in the gaps."""
    done = 0
    with open_media(path) as file:
        for position, block in _positioned_blocks(file, start, track):
            gap = min(position, length) - done
            if gap > 0:
                yield from _silence(gap)
                done += gap
            if done == length:
                return
            wanted = block[:, done - position : length - position]
            if wanted.size:
                yield wanted
                done += wanted.shape[1]
    yield from _silence(length - done)


def _silence(length: int) -> Iterator[np.ndarray]:
    for done in range(0, length, SAMPLE_RATE):
        yield np.zeros((2, min(SAMPLE_RATE, length - done)), np.float32)


def audio_frames(blocks: Iterable[np.ndarray]) -> Iterator[av.AudioFrame]:
    position = 0
    for block in blocks:
        yield audio_frame(block, position)
        position += block.shape[1]


def audio_frame(block: np.ndarray, position: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block, np.float32), "fltp", "stereo")
    frame.sample_rate, frame.time_base, frame.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), position
    return frame


def _positioned_blocks(file: MediaFile, start: float, track: int | None) -> Iterator[tuple[int, np.ndarray]]:
    """Blocks of samples, each with its position counted from `start`."""
    position = None
    for frame in _resampled(_frames(file, start, track)):
        stamped = position or 0
        if frame.time is not None:
            stamped = round((frame.time - file.start_time - start) * SAMPLE_RATE)
        if position is None or abs(stamped - position) > MAX_DRIFT:
            position = stamped
        yield position, frame.to_ndarray()
        position += frame.samples


def _frames(file: MediaFile, start: float, track: int | None) -> Iterator[av.AudioFrame]:
    if not (stream := next((each for each in file.audio_streams if each.index == track), file.audio_stream)):
        return
    if start > PREROLL_SECONDS:
        file.seek(start - PREROLL_SECONDS)
    for packet in file.container.demux(stream):
        # A damaged packet becomes a gap.
        with suppress(av.FFmpegError):
            yield from stream.decode(packet)


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    for _, run in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        resampler = av.AudioResampler("fltp", "stereo", SAMPLE_RATE)
        for frame in chain(run, [None]):
            yield from resampler.resample(frame)
