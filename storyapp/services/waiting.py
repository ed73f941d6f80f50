"""For requests that wait a little for a worker."""

import time
from collections.abc import Callable


def wait_until(is_done: Callable[[], object], seconds: float, interval: float = 0.2) -> bool:
    """Whether it came true in time. It is asked at least once."""
    deadline = time.monotonic() + seconds
    while not is_done():
        if time.monotonic() >= deadline:
            return False
        time.sleep(interval)
    return True
