"""What a film is made of."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from compute.errors import UserError


@dataclass(frozen=True)
class Segment:
    """The seconds of a file from `start` up to `end`. A photo is shown for that long."""

    path: Path
    start: float
    end: float

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end < math.inf:
            raise UserError(f"A clip of {self.path.name} must start at 0 or later and end after it starts.")

    def frame_count(self, fps: int) -> int:
        return max(1, round((self.end - self.start) * fps))


@dataclass(frozen=True)
class Timeline:
    segments: Sequence[Segment]
    width: int = 1280
    height: int = 720
    fps: int = 30

    def __post_init__(self) -> None:
        if not self.segments:
            raise UserError("A film needs at least one clip.")

    @property
    def seconds(self) -> float:
        return sum(segment.frame_count(self.fps) for segment in self.segments) / self.fps
