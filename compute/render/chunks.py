"""The film's picture as chunks of H.264 that can be joined without decoding.

Each segment is encoded once, whatever its position. It has key frames where dissolves end and begin, so a new
order costs only the new dissolves and the title card. A photo is quicker to draw than to encode and decode,
so its dissolves are drawn from the photo, and only the frames between them are encoded.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import astuple, dataclass, replace
from functools import partial
from itertools import pairwise, repeat
from pathlib import Path
from typing import NamedTuple

import av

from compute.render.cache import Cache, identity
from compute.render.effects import Effects, effects_of
from compute.render.encoder_pool import EncoderPool, codec_threads
from compute.render.errors import name_in_errors
from compute.render.frames import segment_frames
from compute.render.pieces import Chunk, Drawing, Piece, Split, dissolved, splits_of
from compute.render.text.captions import segment_cues
from compute.render.text.titles import captioned, title_card
from compute.render.timeline import Segment, Timeline
from compute.render.writer import X264_OPTIONS, add_h264, encoded, interleave, numbered, open_output
from compute.video.photo import is_photo


class _Shot(NamedTuple):
    """A segment or the title card."""

    whole: Drawing
    is_photo: bool = False


class _Encoded(NamedTuple):
    head: Piece
    body: Chunk
    tail: Piece


@dataclass(frozen=True)
class ChunkEncoder:
    timeline: Timeline
    cache: Cache
    encoders: EncoderPool
    release_memory: Callable[[], None]

    def chunks(self) -> list[Chunk]:
        film = self.timeline
        card = [self._title_card(film.segments[0])] if film.title_frames else []
        texts = segment_cues(film) if film.captions else [[] for _ in film.segments]
        shots = [*card, *map(self._segment, film.segments, texts, effects_of(film))]
        overlaps = film.overlaps[0 if card else 1 :]
        splits = splits_of([len(shot.whole.frames) for shot in shots], overlaps)
        done = self.encoders.results(
            [partial(self._encoded, shots, splits, at, overlap) for at, overlap in enumerate(overlaps)]
        )
        dissolves = [partial(self._dissolve, one.tail, other.head) for one, other in pairwise(done)]
        chunks = [done[0].body]
        for dissolve, incoming in zip(self.encoders.results(dissolves), done[1:], strict=True):
            chunks += [*dissolve, incoming.body]
        return chunks

    @property
    def _threads(self) -> int:
        return codec_threads(len(self.timeline.segments))

    def _title_card(self, first: Segment) -> _Shot:
        film = self.timeline

        def frames(start: int) -> Iterator[av.VideoFrame]:
            with (
                name_in_errors(first.path),
                closing(segment_frames(first, film.size, film.fps, "crop")) as shown,
            ):
                card = title_card(film.title, next(shown))
            return repeat(card, film.title_frames - start)

        with name_in_errors(first.path):
            return _Shot(Drawing(["card", _source_key(first), film.title], range(film.title_frames), frames))

    def _segment(self, segment: Segment, cues: list[tuple[range, str]], effects: Effects) -> _Shot:
        film = self.timeline

        def frames(start: int) -> Iterator[av.VideoFrame]:
            rest = effects.from_frame(start)
            later = [
                (range(max(0, shown.start - start), shown.stop - start), text)
                for shown, text in cues
                if shown.stop > start
            ]
            with name_in_errors(segment.path):
                plain = segment_frames(segment, film.size, film.fps, film.fit, self._threads, start)
                yield from rest.faded(captioned(rest.with_cards(plain), later, film.size))

        with name_in_errors(segment.path):
            texts = [[shown.start, shown.stop, text] for shown, text in cues]
            count = segment.frame_count(film.fps)
            key = ["shot", _source_key(segment), film.fit, texts, effects.key, count]
            return _Shot(Drawing(key, range(count), frames), is_photo(segment.path))

    def _encoded(self, shots: Sequence[_Shot], splits: Sequence[Split], at: int, overlap: int) -> _Encoded:
        whole, split = shots[at].whole, splits[at]
        if not shots[at].is_photo:
            path = self._cached(whole, [overlap, len(whole.frames) - overlap])
            return _Encoded(*(Chunk(path, frames) for frames in split))
        head, body, tail = (replace(whole, frames=frames) for frames in split)
        path = self._cached(body, [])
        if at and shots[at - 1].is_photo:
            # Now, while both photos are still in memory.
            self._dissolve(replace(shots[at - 1].whole, frames=splits[at - 1].tail), head)
        self.encoders.count(len(head.frames) + len(tail.frames))
        return _Encoded(head, Chunk(path, range(len(body.frames))), tail)

    def _dissolve(self, tail: Piece, head: Piece) -> list[Chunk]:
        if not head.frames:
            return []
        path = self._written(["dissolve", tail.key, head.key], dissolved(tail, head), [])
        return [Chunk(path, range(max(len(tail.frames), len(head.frames))))]

    def _cached(self, drawing: Drawing, key_frames: list[int]) -> Path:
        remaining = len(drawing.frames)

        def counted() -> Iterator[av.VideoFrame]:
            nonlocal remaining
            for frame in drawing.decoded():
                yield frame
                remaining -= 1
                self.encoders.count(1)

        path = self._written(drawing.key, counted(), key_frames)
        self.encoders.count(remaining)
        return path

    def _written(self, key: object, frames: Iterable[av.VideoFrame], key_frames: list[int]) -> Path:
        """`frames` is not read if the cache has the file."""
        size, fps = self.timeline.size, self.timeline.fps

        def encode(out: Path) -> None:
            with open_output(out, "mov") as file:
                stream = add_h264(file, size, fps, threads=str(self._threads))
                interleave(file, encoded(stream, numbered(frames, fps, key_frames)))
            self.release_memory()

        return self.cache.get_or_write([key, key_frames, size, fps, X264_OPTIONS], ".mov", encode)


def _source_key(segment: Segment) -> list:
    framing = segment.framing and astuple(segment.framing)
    return [
        identity(segment.path, segment.digest),
        float(segment.start),
        float(segment.end),
        framing,
        segment.subject,
    ]
