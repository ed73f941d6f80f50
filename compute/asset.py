from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass(frozen=True, eq=False)
class Asset:
    """A clip as methods and models see it."""

    id: int
    frames: tuple[Path, ...]  # Evenly spaced, in time order.
    embedding: np.ndarray  # Of the pictures; unit length.
    description: str = ""
    tags: tuple[str, ...] = ()  # Story types, emotions, characters, and the subjects and objects of actions.
    verbs: tuple[str, ...] = ()
    name: str = "a clip"  # For messages to the person. No model sees it.

    @property
    def middle_frame(self) -> Path:
        return self.frames[len(self.frames) // 2]
