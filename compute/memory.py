"""Gives back the memory of closed decoders and encoders, which the allocator would keep."""

import ctypes
import gc
import mmap
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

# Until a render has grown by this much, the next codec reuses freed memory. New pages are slow to get.
ALLOWED_GROWTH = 350 * 2**20
# glibc's options, by number. The first two are the highest that it chooses by itself.
MMAP_THRESHOLD, TRIM_THRESHOLD, TOP_PAD = -3, -1, -2
USUAL_OPTIONS = {MMAP_THRESHOLD: 32 * 2**20, TRIM_THRESHOLD: 64 * 2**20, TOP_PAD: 128 * 2**10}
# With this much padding, a thread's heaps are kept when they become empty.
REUSING_OPTIONS = USUAL_OPTIONS | {TOP_PAD: 64 * 2**20}
IS_GLIBC = platform.libc_ver()[0] == "glibc"


@contextmanager
def bounded_memory() -> Iterator[Callable[[], None]]:
    """Gives a function that frees it, if the process has grown much. The rest is freed at the end."""
    # With a model's libraries loaded, a collection of all objects outlasts a shot.
    gc.freeze()
    limit = _resident_bytes() + ALLOWED_GROWTH
    _set_allocator(REUSING_OPTIONS)
    try:
        yield lambda: _release(limit)
    finally:
        _set_allocator(USUAL_OPTIONS)
        release_memory()
        gc.unfreeze()


def release_memory() -> None:
    _release(0)


def _set_allocator(options: dict[int, int]) -> None:
    if IS_GLIBC:
        for option in options.items():
            ctypes.CDLL(None).mallopt(*option)


def _release(limit: int) -> None:
    # PyAV's frames and filter graphs have reference cycles, and the collector cannot see their size.
    gc.collect()
    # glibc keeps freed memory in per-thread arenas, and every codec starts new threads.
    if _resident_bytes() > limit:
        ctypes.CDLL(None).malloc_trim(0)


def _resident_bytes() -> int:
    """0 with any other allocator, which needs no trimming."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE if IS_GLIBC else 0
