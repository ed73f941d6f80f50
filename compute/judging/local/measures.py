"""What the local judge measures in one viewing. Everything here runs from 0 to 1.

The curves map cosines to scores in straight lines between their points. docs/judge.md says how they were set.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

# Of DINOv2 cosines between two frames.
RELATED = ([0.0, 0.1, 0.3, 0.6], [0.0, 0.4, 0.85, 1.0])
NEW = ([0.4, 0.8, 1.0], [1.0, 0.7, 0.0])
# Of SigLIP cosines between a frame and words.
SHOWS_WORDS = ([-0.04, 0.08], [0.0, 1.0])
NEARER_THE_TOP = ([-0.05, 0.05], [0.0, 1.0])
NEUTRAL = 0.5


@dataclass(frozen=True, eq=False)
class Measures:
    likeness: np.ndarray  # For each two shots, the cosine between their closest frames.
    title_likeness: np.ndarray | None  # Of each shot, if the film has a title.

    @classmethod
    def of(cls, looks: np.ndarray, title_likeness: np.ndarray | None) -> "Measures":
        """`looks` holds unit vectors, by shot and frame."""
        return cls(np.einsum("afd,bgd->abfg", looks, looks).max(axis=(2, 3)), title_likeness)

    @property
    def unity(self) -> float:
        return float(np.average(self._belonging, weights=self._novelty))

    @property
    def variety(self) -> float:
        """A new shot counts half if it has nothing to do with the others."""
        return float(np.mean(self._novelty * (1 + self._belonging) / 2))

    @property
    def title_fit(self) -> float:
        return float(np.average(self._on_subject, weights=self._novelty))

    @property
    def progress(self) -> float:
        return float(np.mean(self._novelty * self._on_subject))

    @property
    def flow(self) -> float:
        """The chance that neighbours look more alike than two shots further apart. Repeats earn nothing."""
        if len(self.likeness) < 3:
            return NEUTRAL
        cuts, apart = np.diag(self.likeness, 1), self.likeness[np.triu_indices_from(self.likeness, 2)]
        smoothness = (np.sign(cuts[:, None] - apart).mean(axis=1) + 1) / 2
        return float(np.mean(smoothness * self._novelty[1:]))

    @cached_property
    def _novelty(self) -> np.ndarray:
        """How little each shot looks like any before it."""
        return np.interp(np.tril(self.likeness, -1).max(axis=1), *NEW)

    @cached_property
    def _belonging(self) -> np.ndarray:
        """How related each shot is to the others. Copies of a shot do not vouch for it, or count twice."""
        weights = np.interp(self.likeness, *NEW) * self._novelty
        total = (weights * np.interp(self.likeness, *RELATED)).sum(axis=1)
        # Where nothing else is left to compare with, the small prior decides.
        prior = 0.1
        return (total + prior * NEUTRAL) / (weights.sum(axis=1) + prior)

    @cached_property
    def _on_subject(self) -> np.ndarray:
        """Without a title, a film's subject is what its other shots show."""
        if self.title_likeness is None:
            return self._belonging
        return np.interp(self.title_likeness, *SHOWS_WORDS)


MEANINGS = {
    "unity": "how related the shots look",
    "variety": "how much each shot adds",
    "title_fit": "how well the shots show the title",
    "progress": "new shots that show the title",
    "flow": "related shots next to each other",
}
