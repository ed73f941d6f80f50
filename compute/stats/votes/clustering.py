"""Two-way cluster-robust variances for a model fitted to votes (Cameron, Gelbach and Miller 2011)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from compute.stats.answers import ITEM_SEPARATOR
from compute.stats.codes import crossed, group_means, indicator
from compute.stats.inference import LARGE_DF, half_width, of_differences, satterthwaite
from compute.stats.votes.table import Votes


@dataclass(frozen=True)
class Clustered:
    """The covariance when votes are clustered one way, and the degrees of freedom of each estimate."""

    covariance: np.ndarray
    df: np.ndarray


@dataclass(frozen=True)
class Uncertainty:
    independent: np.ndarray
    clustered: dict[str, Clustered]
    # Clustered by rater and item at once: what both ways count, and must count only once.
    shared: np.ndarray

    def of(self, a: np.ndarray, b: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The variance of estimates a, or of a - b; its degrees of freedom; the part due to raters."""

        def variance(matrix: np.ndarray) -> np.ndarray:
            return matrix[a, a] if b is None else of_differences(matrix, a, b)

        floor = variance(self.independent)
        if not self.clustered:
            return floor, np.full(len(a), LARGE_DF), floor
        parts = {
            name: (
                variance(clustering.covariance),
                clustering.df[a] if b is None else np.minimum(clustering.df[a], clustering.df[b]),
            )
            for name, clustering in self.clustered.items()
        }
        shared = variance(self.shared)
        total = sum(part for part, _ in parts.values()) - shared * (len(parts) - 1)
        df = satterthwaite(np.maximum(total, floor), *parts.values(), (floor, LARGE_DF))
        df = np.maximum(df, np.min([part_df for _, part_df in parts.values()], axis=0))
        # Few clusters can agree by chance, so the interval is kept as wide as that of independent votes.
        total = np.maximum(total, (half_width(floor, np.full(len(a), LARGE_DF)) / half_width(1, df)) ** 2)
        return total, df, np.clip(parts.get("rater", (floor,))[0], floor, total)


class Clusters:
    """Which votes share a rater, an item or both. The pairs of one ranking share both."""

    def __init__(self, votes: Votes) -> None:
        rater, item = votes.rater_and_item
        self.raters = indicator(rater) if np.ptp(rater) else None
        self.items = _item_members(votes)
        self.both = None
        if self.items is not None:
            # A vote with two items is counted with each of them.
            self.twice = sparse.diags_array(np.diff(self.items.indptr) - 1.0) @ indicator(item)
            self.both = None if self.raters is None else indicator(crossed(rater, item))

    def uncertainty(
        self, design: sparse.csr_array, residual: np.ndarray, inverse: np.ndarray, independent: np.ndarray
    ) -> Uncertainty:
        """`design` has a row per vote, and `inverse` inverts the Hessian."""
        gradients, sizes = sparse.diags_array(residual) @ design, self._effective(abs(design))

        def sandwich(members: sparse.sparray) -> np.ndarray:
            totals = members.T @ gradients
            return inverse @ (totals.T @ totals).toarray() @ inverse

        clustered = {}
        if self.raters is not None:
            clustered["rater"] = _corrected(sandwich(self.raters), sizes["rater"])
        if self.items is not None:
            clustered["item"] = _corrected(sandwich(self.items) - sandwich(self.twice), sizes["item"])
        return Uncertainty(independent, clustered, independent if self.both is None else sandwich(self.both))

    def means(self, group: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The mean of a number over each group of votes, its variance and its degrees of freedom."""
        n, mean = np.bincount(group), group_means(group, values)
        residual = values - mean[group]
        independent = np.diag(np.bincount(group, residual**2) / n**2)
        spread = self.uncertainty(indicator(group), residual, np.diag(1 / n), independent)
        variance, df, _ = spread.of(np.arange(len(n)))
        # Without clusters the variance is estimated from the votes, as in a plain t-test.
        return (
            (mean, variance, df) if spread.clustered else (mean, variance * n / np.maximum(n - 1, 1), n - 1.0)
        )

    def fewest(self, group: np.ndarray) -> np.ndarray:
        """How many raters, items or votes each group has, whichever is least."""
        return np.min([np.bincount(group), *self._effective(indicator(group)).values()], axis=0)

    def _effective(self, involved: sparse.csr_array) -> dict[str, np.ndarray]:
        """The effective number of clusters for each estimate, which is lower where their sizes differ."""
        counts = {}
        for name, members in (("rater", self.raters), ("item", self.items)):
            if members is not None:
                sizes = members.T @ involved
                # It takes two items to make a cluster of votes that have two.
                per_vote = members.nnz / members.shape[0]
                counts[name] = sizes.sum(axis=0) ** 2 / sizes.power(2).sum(axis=0) / per_vote
        return counts


def uncertainty(
    votes: Votes, design: sparse.csr_array, probability: np.ndarray, inverse: np.ndarray
) -> Uncertainty:
    """Of a logistic model, in which `probability` is that of a winning."""
    independent = _independent(votes, design, inverse)
    return Clusters(votes).uncertainty(design, votes.won - probability, inverse, independent)


def _corrected(covariance: np.ndarray, clusters: np.ndarray) -> Clustered:
    """The small-sample correction G / (G - 1)."""
    inflation = np.sqrt(clusters / np.maximum(clusters - 1, 0.5))
    return Clustered(covariance * np.outer(inflation, inflation), np.maximum(clusters - 1, 1))


def _independent(votes: Votes, design: sparse.csr_array, inverse: np.ndarray) -> np.ndarray:
    """The model's own covariance, corrected for ties, which vary less than wins and losses."""
    ties = design[votes.won == 0.5]
    # Shrinking the correction slightly leaves some variance even where every vote is a tie.
    tie_correction = (ties.T @ ties).toarray() / 4 * ties.shape[0] / (ties.shape[0] + 2)
    covariance = inverse - inverse @ tie_correction @ inverse
    return covariance if np.linalg.eigvalsh(covariance).min() > -1e-12 else inverse


def _item_members(votes: Votes) -> sparse.csr_array | None:
    """Votes by the items that they belong to. None if items give no clusters apart from the methods."""
    labels = votes.item.remove_unused_categories()
    pieces = pd.Series(labels.categories).str.split(ITEM_SEPARATOR, n=1, regex=False).explode()
    if len(labels.categories) < 2 or pieces.isin(votes.methods).all():
        return None
    items = pd.factorize(pieces)[0]
    return sparse.csr_array((np.ones(len(items)), (pieces.index, items)))[labels.codes]
