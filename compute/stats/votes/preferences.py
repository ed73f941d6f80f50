"""Plain counts of votes: between methods, within items and by rater."""

import numpy as np
import pandas as pd
from scipy import special, stats

from compute.stats.answers import ITEM_SEPARATOR
from compute.stats.codes import crossed
from compute.stats.inference import LARGE_DF, wilson
from compute.stats.levels import ALPHA
from compute.stats.ratings.screening import MIN_SCORES
from compute.stats.votes.rankings import ranks_of
from compute.stats.votes.table import Votes


def win_matrix(votes: Votes) -> pd.DataFrame:
    """A row for each method and each opponent that it met."""
    tied = votes.tally(votes.won == 0.5)
    tied += tied.T
    won = votes.wins - tied / 2
    a, b = np.nonzero(votes.wins + votes.wins.T)
    counts = {"wins": won[a, b], "losses": won[b, a], "ties": tied[a, b]}
    table = pd.DataFrame(counts).astype(int)
    table.insert(0, "method", votes.methods[a])
    table.insert(1, "opponent", votes.methods[b])
    return table.assign(share=votes.wins[a, b] / (votes.wins + votes.wins.T)[a, b])


def preference_by_item(votes: Votes) -> pd.DataFrame:
    """The share of its votes that each method won on each item, with Wilson's interval over raters."""
    sides = pd.DataFrame(
        {
            "item": np.tile(votes.item.codes, 2),
            "method": np.r_[votes.a, votes.b],
            "rater": np.tile(votes.voter, 2),
            "won": np.r_[votes.won, 1 - votes.won],
        }
    )
    groups = sides.groupby(["item", "method"])
    table = groups.agg(n=("won", "size"), raters=("rater", "nunique"), share=("won", "mean")).reset_index()
    low, high = wilson(table["share"], table["raters"], LARGE_DF)
    names = {"item": votes.item.categories[table["item"]], "method": votes.methods[table["method"]]}
    table = table.assign(**names, ci_low=low, ci_high=high)
    return table[(table["item"] != "") & ~table["item"].str.contains(ITEM_SEPARATOR, regex=False)]


def screen_voters(votes: Votes) -> pd.DataFrame:
    """`bias` is the share of votes for side a, less a half; `inconsistency` the share against the others."""
    rater, item_pair = votes.voter, crossed(votes.pair, votes.criterion.codes.astype(np.int64))
    preference = np.where(votes.a < votes.b, 1, -1) * (votes.won - 0.5)
    own = crossed(rater, item_pair)
    others = np.bincount(item_pair, preference)[item_pair] - np.bincount(own, preference)[own]
    dissent = pd.Series(preference * others < 0).where(others != 0).astype(float).groupby(rater).mean()
    n, left, right = (np.bincount(rater, weights) for weights in (None, votes.won == 1, votes.won == 0))
    # A rater who chooses one side far more often than the others is probably not watching.
    usual, decided = left.sum() / max((left + right).sum(), 1), left + right
    share = np.bincount(rater, _independence(votes)) / n
    fewer, more, choices = (
        np.ceil(left * share - 1e-9),
        np.floor(left * share + 1e-9),
        np.round(decided * share),
    )
    tail = np.minimum(stats.binom.cdf(fewer, choices, usual), stats.binom.sf(more - 1, choices, usual))
    one_sided = (np.minimum(left, right) <= 0.1 * decided) & (2 * tail < ALPHA / len(n))
    flagged = one_sided & (n >= MIN_SCORES) & votes.has_sides
    return pd.DataFrame(
        {
            "rater": votes.rater.categories,
            "n": n,
            "bias": (left - right) / n / 2,
            "inconsistency": dissent.to_numpy(),
            "flagged": flagged,
            "reason": np.where(flagged, "nearly always chose the same side", ""),
        }
    )


def _independence(votes: Votes) -> np.ndarray:
    """How much of a separate choice each vote is. A viewing's criteria are one, and a ranking is a few."""
    viewing = crossed(votes.voter, votes.pair)
    asked = np.zeros(viewing.max() + 1)
    for code in np.unique(votes.criterion.codes):
        asked[viewing[votes.criterion.codes == code]] += 1
    first = votes.where(votes.criterion.codes == votes.criterion.codes[0])
    if (ranks := ranks_of(first)).empty:
        return 1 / asked[viewing]
    # One of k! orders is as unlikely as log2(k!) choices between two.
    ranked = ranks.groupby(["rater", "item"], observed=True).size()
    return np.log2(special.factorial(ranked.clip(upper=100))).sum() / len(first.a) / asked[viewing]
