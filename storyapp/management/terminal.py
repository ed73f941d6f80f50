import sys
from collections.abc import Iterable
from typing import Self

from tqdm import tqdm

from compute.models.downloads import download_notice


def announce_downloads(models: Iterable[str]) -> None:
    """All of them before the work starts, since the last may be fetched minutes after the first."""
    if notice := download_notice(models):
        print(notice, file=sys.stderr)


class TerminalProgress:
    """Draws one bar per stage on standard error."""

    def __init__(self) -> None:
        self.bar: tqdm | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self.bar is None or self.bar.desc != stage:
            self.close()
            self.bar = tqdm(
                desc=stage,
                total=total,
                bar_format="{desc}: {n}/{total} |{bar:20}| {elapsed}",
                mininterval=0.2 if sys.stderr.isatty() else 15,
            )
        self.bar.total = total
        self.bar.update(done - self.bar.n)
        if done >= total:
            self.close()

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
            self.bar = None
