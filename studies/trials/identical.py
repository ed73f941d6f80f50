"""Finds videos whose files are the same."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from compute.files import file_digest
from studies.models import Stimulus


def identical_groups(stimuli: Iterable[Stimulus]) -> list[list[Stimulus]]:
    """Groups of two or more. Only files of equal size are read."""
    by_size, by_digest = defaultdict(list), defaultdict(list)
    for stimulus in stimuli:
        with suppress(FileNotFoundError):
            if path := stimulus.path:
                status = path.stat()
                by_size[status.st_size].append((stimulus, path, status.st_ctime_ns))
    for files in by_size.values():
        for stimulus, path, changed_ns in files if len(files) > 1 else ():
            by_digest[_digest(path, changed_ns)].append(stimulus)
    return [group for group in by_digest.values() if len(group) > 1]


@lru_cache(maxsize=4096)
def _digest(path: Path, changed_ns: int) -> str:
    """`changed_ns` is only part of the cache's key."""
    return file_digest(path)


def described(groups: Iterable[list[Stimulus]]) -> str:
    return "; ".join(map(_described, groups))


def _described(group: list[Stimulus]) -> str:
    shares_item = len({each.item for each in group}) == 1
    *names, last = (each.method if shares_item else f"“{each}”" for each in group)
    return f"{', '.join(names)} and {last}" + (f" on “{group[0].item}”" if shares_item else "")
