"""What composition knows of a clip, and of a whole video."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

DEFAULT_SEMANTIC_MODEL = "facebook/dinov2-small"
# Sixteen frames at 30 a second.
WINDOW_SECONDS = 16 / 30
OPENING, CLOSING = 0, 1


@dataclass(frozen=True)
class Excerpt:
    """The seconds from `start` up to `end` of the file whose content has this digest."""

    path: Path
    digest: str
    start: float
    end: float


@dataclass(frozen=True, eq=False)
class ClipFeatures:
    """A cut joins one clip's end to another's start, so each array has two rows: OPENING and CLOSING."""

    semantic: np.ndarray
    motion: np.ndarray
    colours: np.ndarray
    dynamics: float  # Over the whole clip, in long sides of the frame a second.


@dataclass(frozen=True, eq=False)
class Track:
    """A video as consecutive windows, one a row."""

    video: Excerpt
    semantic: np.ndarray
    motion: np.ndarray
    colours: np.ndarray

    def __len__(self) -> int:
        return len(self.motion)

    def __getitem__(self, windows: slice) -> "Track":
        return Track(self.video, self.semantic[windows], self.motion[windows], self.colours[windows])

    def as_clip(self) -> ClipFeatures:
        from compute.features.motion import dynamics

        ends = [0, -1]
        return ClipFeatures(self.semantic[ends], self.motion[ends], self.colours[ends], dynamics(self.motion))


def stacked(clips: Sequence[ClipFeatures], feature: str) -> np.ndarray:
    return np.array([getattr(clip, feature) for clip in clips])
