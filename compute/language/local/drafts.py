"""Replies in the making. Each kind lets the model write only what fits its shape."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from torch import Tensor

from compute.language.local.token_tree import Branch

# Taken from a token's log-probability for each earlier line that used it. Without it, lists loop.
REPEAT_PENALTY = 0.7


@dataclass
class Draft(ABC):
    branch: Branch
    state: Tensor

    @abstractmethod
    def advance(self, scores: np.ndarray) -> list[int]:
        """The tokens to write next, given the score of each; none once the reply is whole."""


@dataclass
class Form(Draft):
    """We write each line's lead, and the model writes the rest of the line."""

    leads: Sequence[list[int]]
    line_enders: list[int]
    max_tokens: int
    lines: list[list[int]] = field(default_factory=lambda: [[]])

    def advance(self, scores: np.ndarray) -> list[int]:
        *earlier_lines, line = self.lines
        for earlier in earlier_lines:
            scores[earlier] -= REPEAT_PENALTY
        if not line:
            scores[self.line_enders] = -np.inf
        token = int(scores.argmax())
        if token not in self.line_enders and len(line) < self.max_tokens:
            line.append(token)
            return [token]
        if len(self.lines) == len(self.leads):
            return []
        self.lines.append([])
        return self.leads[len(self.lines) - 1]


@dataclass
class OptionList(Draft):
    """A list of given options, each at most once."""

    spellings: Sequence[list[int]]
    stop_token: int
    fewest: int
    most: int
    chosen: list[int] = field(default_factory=list)
    typed: list[int] = field(default_factory=list)

    def advance(self, scores: np.ndarray) -> list[int]:
        depth = len(self.typed)
        allowed = sorted({self.spellings[option][depth] for option in self._open_options()})
        if not depth and len(self.chosen) >= self.fewest:
            allowed.append(self.stop_token)
        token = allowed[int(scores[allowed].argmax())]
        if not depth and token == self.stop_token:
            return []
        self.typed.append(token)
        first, *others = self._open_options()
        if any(self.spellings[other] != self.spellings[first] for other in others):
            return [token]
        # Only one spelling still fits, so the rest of it needs no asking.
        self.chosen.append(first)
        self.typed = []
        return self.spellings[first][depth:] if len(self.chosen) < min(self.most, len(self.spellings)) else []

    def _open_options(self) -> list[int]:
        return [
            option
            for option, spelling in enumerate(self.spellings)
            if option not in self.chosen and spelling[: len(self.typed)] == self.typed
        ]
