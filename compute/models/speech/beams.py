"""The state of a beam search for one text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

WIDTH = 3
# A run of this many tokens that stands more often than this in one text is the model in a loop.
RUN_LENGTH, MOST_REPEATS = 8, 3


class Beam(NamedTuple):
    total: float  # Of its tokens' log probabilities.
    tokens: list[int]

    @property
    def mean(self) -> float:
        """The end counts as a token."""
        return self.total / (len(self.tokens) + 1)


@dataclass
class BeamSearch:
    end: int
    most_tokens: int
    beams: list[Beam] = field(default_factory=lambda: [Beam(0, [])])
    finished: list[Beam] = field(default_factory=list)

    @property
    def best(self) -> Beam:
        return max(self.finished or self.beams, key=lambda beam: beam.mean)

    def advance(self, scores: Sequence[Sequence[float]], tokens: Sequence[Sequence[int]]) -> list[int]:
        """Takes each beam's likeliest next tokens. Gives each new beam's parent, or nothing when done."""
        offers = [
            (beam.total + score, at, token)
            for at, beam in enumerate(self.beams)
            for score, token in zip(scores[at], tokens[at], strict=True)
        ]
        going: list[tuple[int, Beam]] = []
        for total, at, token in sorted(offers, reverse=True):
            if len(going) == WIDTH:
                break
            if token == self.end:
                self.finished.append(Beam(total, self.beams[at].tokens))
            elif not _loops(longer := [*self.beams[at].tokens, token]):
                going.append((at, Beam(total, longer)))
        is_beaten = len(self.finished) >= WIDTH and (not going or self.best.mean >= going[0][1].mean)
        if is_beaten or len(going) < WIDTH or len(self.beams[0].tokens) >= self.most_tokens:
            return []
        self.beams = [beam for _, beam in going]
        return [at for at, _ in going]


def _loops(tokens: list[int]) -> bool:
    run = tokens[-RUN_LENGTH:]
    return sum(tokens[at : at + RUN_LENGTH] == run for at in range(len(tokens))) > MOST_REPEATS
