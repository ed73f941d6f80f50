"""What some work would download, so that a person can be told first."""

from collections.abc import Iterable
from typing import NamedTuple

from compute.models.hub import download_size, local_folder, size_in_words


class Download(NamedTuple):
    model: str
    bytes: int | None  # None for a person's own model, while the hub cannot be reached.

    def __str__(self) -> str:
        return f"{self.model.rpartition('/')[2]} ({size_in_words(self.bytes)})"


def pending_downloads(models: Iterable[str]) -> list[Download]:
    return [Download(name, download_size(name)) for name in dict.fromkeys(models) if not local_folder(name)]


def download_notice(models: Iterable[str], work: str = "This") -> str:
    """A sentence with `work` as its subject. Empty if there is nothing to download."""
    if not (downloads := pending_downloads(models)):
        return ""
    *first, last = downloads
    if not first:
        return f"{work} downloads the model {last}, once."
    sizes = [each.bytes for each in downloads if each.bytes]
    total = f"{size_in_words(sum(sizes))} of" if len(sizes) == len(downloads) else "these"
    return f"{work} downloads {total} models, once: {', '.join(map(str, first))} and {last}."
