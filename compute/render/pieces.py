"""Lengths of a film's picture: encoded in the cache, or still to be drawn."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import av

from compute.render.canvas import blend
from compute.video.container import MediaFile, open_media, open_video


@dataclass(frozen=True)
class Chunk:
    """Frames of a cached file, from one key frame up to another or to the end."""

    path: Path
    frames: range

    @property
    def key(self) -> object:
        return self.path.name

    def packets(self) -> Iterator[av.Packet]:
        with open_media(self.path) as file:
            yield from self._packets(file)

    def decoded(self) -> Iterator[av.VideoFrame]:
        with open_video(self.path) as video:
            for packet in chain(self._packets(video), [None]):
                yield from video.stream.decode(packet)

    def _packets(self, file: MediaFile) -> Iterator[av.Packet]:
        return islice(file.container.demux(), self.frames.start, self.frames.stop)


@dataclass(frozen=True)
class Drawing:
    """Frames of a segment or a card. `draw` yields all of them from the one that it is given."""

    source: list  # All that decides how they look.
    frames: range
    draw: Callable[[int], Iterator[av.VideoFrame]]

    @property
    def key(self) -> object:
        return [self.source, self.frames.start, self.frames.stop]

    def decoded(self) -> Iterator[av.VideoFrame]:
        return islice(self.draw(self.frames.start), len(self.frames))


Piece = Chunk | Drawing


class Split(NamedTuple):
    """A segment's frames, divided where its dissolves end and begin."""

    head: range
    body: range
    tail: range


def splits_of(counts: Sequence[int], overlaps: Sequence[int]) -> list[Split]:
    """An end is split off for a dissolve only if the neighbour has frames for it too."""
    splits = []
    for index, count in enumerate(counts):
        before, overlap, after = [0, *overlaps, 0][index : index + 3]
        start, end = overlap if before else 0, count - (overlap if after else 0)
        splits.append(Split(range(start), range(start, end), range(end, count)))
    return splits


def dissolved(tail: Piece, head: Piece) -> Iterator[av.VideoFrame]:
    """Blends a segment's tail with the next one's head. The rest of the longer is left as it is."""
    overlap = min(len(tail.frames), len(head.frames))
    outgoing, incoming = tail.decoded(), head.decoded()
    yield from islice(outgoing, len(tail.frames) - overlap)
    for index, old in enumerate(outgoing):
        yield blend(old, next(incoming), (index + 0.5) / overlap)
    yield from incoming
