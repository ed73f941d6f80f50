"""Joins prepared segments: the picture by stream copy, the sound through one AAC encoder.

AAC comes in blocks that do not end where frames do, so copying it would leave a gap at every join.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import av

from compute.render.writer import encoded, interleave, new_file
from compute.video.sound import SAMPLE_RATE

AAC_OPTIONS = {"b": "160k", "aac_coder": "fast"}
# x264 reorders by up to two frames, but by fewer in a very short segment.
DECODE_DELAY_FRAMES = 2


def join(parts: Sequence[Path], fps: int, out: Path) -> None:
    with new_file(out) as file:
        with av.open(str(parts[0].absolute())) as first:
            video = file.add_stream_from_template(first.streams.video[0], opaque=True)
        audio = file.add_stream("aac", SAMPLE_RATE, AAC_OPTIONS, layout="stereo")
        interleave(file, _picture_packets(parts, fps, video), encoded(audio, _sound_frames(parts)))


def _picture_packets(parts: Sequence[Path], fps: int, stream: av.VideoStream) -> Iterator[av.Packet]:
    count = 0
    for part in parts:
        offset = count
        with av.open(str(part.absolute())) as source:
            for packet in source.demux(video=0):
                if packet.pts is not None:
                    packet.pts = offset + round(packet.pts * packet.time_base * fps)
                    packet.dts, packet.duration = count - DECODE_DELAY_FRAMES, 1
                    packet.stream, packet.time_base = stream, Fraction(1, fps)
                    count += 1
                    yield packet


def _sound_frames(parts: Sequence[Path]) -> Iterator[av.AudioFrame]:
    position = 0
    for part in parts:
        with av.open(str(part.absolute())) as source:
            for frame in source.decode(audio=0):
                frame.pts, frame.time_base = position, Fraction(1, SAMPLE_RATE)
                position += frame.samples
                yield frame
