"""The smallest difference between methods that a design can detect, before it has any answers.

Near a tie, a Bradley-Terry score is a least-squares estimate, and so is a mean rating. Their variance then
follows from which videos each task shows and from how the answers are divided among raters.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import optimize, sparse, special

from compute.stats.codes import indicator
from compute.stats.design.analysis_plan import AnalysisPlan
from compute.stats.levels import ALPHA, POWER

# The Wald statistic of a share of votes is largest here, and falls again beyond it.
CLEAREST_SHARE = 0.9168


@dataclass(frozen=True)
class Variances:
    """Of one answer: for a vote, as shares of its variance; for a rating, on a scale of length 1."""

    video: float
    # A rater's taste for a method.
    taste: float
    noise: float
    # These two are the same for every method, so they cancel within a vote.
    item: float = 0
    bias: float = 0

    @classmethod
    def of_votes(cls, same_pair: float, same_rater: float) -> "Variances":
        """From the correlations between votes on the same two videos, and by one rater on two methods."""
        return cls(video=same_pair / 2, taste=same_rater / 2, noise=1 - same_pair - same_rater)


# Assumptions, rounded from public studies: see docs/statistics.md. The second of each is for items that
# suit the methods very differently.
VOTE_VARIANCES = Variances.of_votes(0.1, 0.1), Variances.of_votes(0.3, 0.1)
RATING_VARIANCES = tuple(
    Variances(video=spread**2, taste=0.05**2, noise=0.15**2, item=0.1**2, bias=0.1**2)
    for spread in (0.1, 0.2)
)


@dataclass(frozen=True)
class Design:
    """Each task is the (method, item) of its videos: one to be rated, or several that are compared."""

    tasks: Sequence[Sequence[tuple[str, str]]]
    plan: AnalysisPlan

    @property
    def are_votes(self) -> bool:
        return len(self.tasks[0]) > 1

    def detectable(self, variances: Variances, answers: float, trials_each: int) -> float | None:
        """For the weakest planned comparison, on one criterion, at Holm's level for the first test.

        For votes it is the better method's share, with a tie as half; for ratings, a share of the scale's
        length. None if no difference would do. `answers` is for each task, and may be infinite.
        """
        variance, df = self._variance(variances, answers, trials_each)
        alpha = ALPHA * self.plan.share() / len(variance)
        needed = ((special.stdtrit(df, 1 - alpha / 2) + special.stdtrit(df, POWER)) * np.sqrt(variance)).max()
        if not self.are_votes:
            return float(needed) if needed < 1 else None

        def shortfall(share: float) -> float:
            return needed - special.logit(share) * math.sqrt(share * (1 - share))

        return optimize.brentq(shortfall, 0.5, CLEAREST_SHARE) if shortfall(CLEAREST_SHARE) < 0 else None

    def _variance(self, of: Variances, answers: float, trials_each: int) -> tuple[np.ndarray, np.ndarray]:
        """Of each planned difference, and the degrees of freedom that the analysis will give it."""
        sums, tasks = self._sums, len(self.tasks)
        # The chance that whoever has one task also has a given other one.
        together = (trials_each - 1) / max(tasks - 1, 1)
        noise = of.noise * sums["noise"] / answers
        raters = sum(
            getattr(of, name) * (together * sums[name] + (1 - together) * sums[f"{name} by task"]) / answers
            for name in ("taste", "bias")
        )
        # A method with one video is tested for that video alone, through its raters.
        has_videos = sums["videos"] > 1
        videos = has_videos * (of.video * sums["video"] + of.item * sums["item"])
        total = noise + raters + videos
        rater_df = max(answers * tasks / trials_each - 1, 1)
        item_df = np.where(has_videos, sums["videos"] - 1, np.inf)
        with np.errstate(divide="ignore", invalid="ignore"):
            df = total**2 / ((videos + noise) ** 2 / item_df + (raters + noise) ** 2 / rater_df)
        return total, np.fmax(df, np.minimum(item_df, rater_df))

    @cached_property
    def _sums(self) -> dict[str, np.ndarray]:
        """For each source of variation, the squared weights that each planned difference gives to it."""
        videos = {video: n for n, video in enumerate(dict.fromkeys(v for task in self.tasks for v in task))}
        methods, method = np.unique([name for name, _ in videos], return_inverse=True)
        item = np.unique([name for _, name in videos], return_inverse=True)[1]
        shown, task = self._rows(videos)
        design = shown @ indicator(method)
        inverse = np.linalg.pinv((design.T @ design).toarray(), rtol=1e-10, hermitian=True)
        a, b = np.array(
            [pair for pair in combinations(range(len(methods)), 2) if self.plan.is_planned(methods[[*pair]])]
        ).T

        def squares(effects: sparse.sparray) -> np.ndarray:
            totals = effects.T @ design
            covariance = inverse @ (totals.T @ totals).toarray() @ inverse
            return np.maximum(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b], 0)

        level = sparse.csr_array(shown.sum(axis=1)[:, None])
        counts = np.bincount(method)
        return {
            "video": squares(shown),
            "item": squares(shown @ indicator(item)),
            "taste": squares(design),
            "taste by task": squares(_by_task(design, task)),
            "bias": squares(level),
            "bias by task": squares(_by_task(level, task)),
            "noise": self._noise(squares(sparse.eye_array(len(task))), squares(_by_task(shown, task))),
            "videos": np.minimum(counts[a], counts[b]),
        }

    def _noise(self, by_row: np.ndarray, by_video: np.ndarray) -> np.ndarray:
        """Two votes from one ranking have a correlation of a third if they share a video."""
        return (by_row + by_video) / 3 if self.are_votes else by_row

    def _rows(self, videos: dict[tuple[str, str], int]) -> tuple[sparse.csr_array, np.ndarray]:
        """A row a rating or vote, with 1 for its video and -1 for the other one; and each row's task."""
        size = 2 if self.are_votes else 1
        rows = np.array(
            [
                (number, *(videos[video] for video in shown))
                for number, task in enumerate(self.tasks)
                for shown in combinations(task, size)
            ]
        )
        signs, starts = np.tile([1.0, -1.0][:size], len(rows)), np.arange(len(rows) + 1) * size
        return sparse.csr_array((signs, rows[:, 1:].ravel(), starts)), rows[:, 0]


def _by_task(effects: sparse.sparray, task: np.ndarray) -> sparse.csr_array:
    """The same effects, as if each task had its own."""
    cells = sparse.coo_array(effects)
    columns = np.unique(task[cells.row] * cells.shape[1] + cells.col, return_inverse=True)[1]
    return sparse.csr_array((cells.data, (cells.row, columns)), shape=(len(task), cells.nnz + 1))
