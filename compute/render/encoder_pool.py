"""Runs a render's tasks two at a time. One codec's own threads leave the cores partly idle."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from queue import SimpleQueue
from threading import Event
from typing import TypeVar

ResultT = TypeVar("ResultT")

# Each holds a decoder and an encoder, so more would cost memory.
WORKERS = 2
# With one thread each, a core would be idle while the last task runs. More than four would wait for the
# thread that scales the frames, and at 4K each holds about 50 MB.
MIN_CODEC_THREADS, MAX_CODEC_THREADS = 2, 4


def codec_threads(task_count: int) -> int:
    cores = os.cpu_count() or 1
    if task_count == 1:
        return min(cores + 1, WORKERS * MAX_CODEC_THREADS)
    return max(MIN_CODEC_THREADS, min(cores // WORKERS, MAX_CODEC_THREADS))


@dataclass(frozen=True)
class EncoderPool:
    """`on_frames` is only called in the thread that waits, where it may use a database or raise to cancel."""

    pool: ThreadPoolExecutor
    on_frames: Callable[[int], None]
    messages: SimpleQueue[int | Future] = field(default_factory=SimpleQueue)
    stopped: Event = field(default_factory=Event)

    def results(self, tasks: Sequence[Callable[[], ResultT]]) -> list[ResultT]:
        """Wait for all the tasks, or for the first to fail."""
        futures = [self.pool.submit(task) for task in tasks]
        for future in futures:
            future.add_done_callback(self.messages.put)
        for _ in futures:
            while isinstance(message := self.messages.get(), int):
                self.on_frames(message)
            message.result()
        return [future.result() for future in futures]

    def count(self, frames: int) -> None:
        """Called by a task to report newly rendered frames."""
        if self.stopped.is_set():
            raise CancelledError
        self.messages.put(frames)


@contextmanager
def encoder_pool(on_frames: Callable[[int], None]) -> Iterator[EncoderPool]:
    encoders = EncoderPool(ThreadPoolExecutor(WORKERS), on_frames)
    try:
        yield encoders
    finally:
        encoders.stopped.set()
        encoders.pool.shutdown(cancel_futures=True)
