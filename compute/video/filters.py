from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import TypeVar, cast

import av

Frame = TypeVar("Frame", av.VideoFrame, av.AudioFrame)


def filtered(frames: Iterable[Frame], graph: av.filter.Graph) -> Iterator[Frame]:
    """Run frames through an FFmpeg filter graph, and drain it at the end."""
    for frame in chain(frames, [None]):
        graph.push(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield cast(Frame, graph.pull())
