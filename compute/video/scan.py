"""Cuts a file into clips."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from compute.video.decode import frames_at
from compute.video.probe import probe


@dataclass(frozen=True)
class Shot:
    start: float
    end: float
    best_start: float
    best_end: float
    flags: list[str]
    frames: list[Image.Image]


def scan(path: Path) -> Iterator[Shot]:
    end = probe(path).duration
    yield Shot(0, end, 0, min(end, 4), [], frames_at(path, [end * (i + 0.5) / 5 for i in range(5)], 512))
