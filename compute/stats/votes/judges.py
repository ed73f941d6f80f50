"""Judges' votes, and automatic metrics' scores, beside people's votes."""

import numpy as np
import pandas as pd

from compute.stats.answers import ITEM_SEPARATOR
from compute.stats.correlation import CORRELATIONS, accuracy_within_items, by_method, correlations, hits
from compute.stats.judges import MAX_METRICS, NO_CRITERION, judge_names
from compute.stats.ratings.means import fit_means, method_means
from compute.stats.ratings.table import Ratings, average_repeats, by_criterion
from compute.stats.results import PEOPLE, Analysis
from compute.stats.votes.agreement import pair_outcomes, vote_agreement
from compute.stats.votes.bradley_terry import prior_note, rank_groups
from compute.stats.votes.table import Votes


def add_judges(analysis: Analysis, rows: pd.DataFrame, people: dict[str, Votes]) -> None:
    for criterion, votes in people.items():
        analysis.add(
            "agreement", pd.DataFrame([vote_agreement(votes, None)]), judge=PEOPLE, criterion=criterion
        )
    for judge, own in rows.assign(rater=judge_names(analysis, rows)).groupby("rater"):
        for criterion, votes in Votes.from_rows(own).by_criterion(analysis.options.lower_is_better).items():
            labels, scores = {"judge": judge, "criterion": criterion}, []
            for group, ranking in rank_groups(votes).items():
                scores.append(ranking.scores())
                analysis.add("judge_bradley_terry", scores[-1], **labels, group=group)
                if ranking.prior.any():
                    analysis.note(f"Judge {judge}: {prior_note(ranking)}", criterion)
            if criterion not in people:
                continue
            overall = by_method(_scores(analysis, criterion), pd.concat(scores).set_index("method")["score"])
            measures = vote_agreement(people[criterion], votes) | {
                name: overall[name] for name in CORRELATIONS
            }
            analysis.add("agreement", pd.DataFrame([measures]), **labels)
            pairs = pd.concat([_lead(people[criterion]), _lead(votes)], axis=1, keys=["people", "judge"])
            _add_correlations(analysis, pairs.reset_index(), overall, **labels)


def add_metrics(analysis: Analysis, rows: pd.DataFrame, people: dict[str, Votes]) -> None:
    leads = {criterion: _lead(votes).rename("people").reset_index() for criterion, votes in people.items()}
    scores = average_repeats(rows.assign(rater=judge_names(analysis, rows, MAX_METRICS)))
    for metric, own in scores.groupby("rater", observed=True):
        analysis.metrics.append(str(metric))
        for criterion, ratings in by_criterion(own, "").items():
            means = method_means(ratings, fit_means(ratings))
            analysis.add("judge_means", means, judge=metric, criterion=criterion)
            # Where people compared videos, not methods, a video goes by its item.
            are_methods = means["method"].isin(analysis.methods).any()
            overall = (means.set_index("method") if are_methods else ratings.videos.set_index("item"))["mean"]
            is_general = criterion in NO_CRITERION and criterion not in people
            for name in people if is_general else people.keys() & {criterion}:
                a, b = (_video_scores(leads[name], side, ratings, overall, are_methods) for side in "ab")
                ranked = by_method(_scores(analysis, name), overall.groupby(level=0, observed=True).mean())
                _add_correlations(
                    analysis, leads[name].assign(judge=a - b), ranked, judge=metric, criterion=name
                )
    if not set(analysis.metrics) & set(analysis["correlations"].get("judge", [])):
        analysis.warnings.append("No two videos or methods that people compared both have a metric's score.")


def _scores(analysis: Analysis, criterion: str) -> pd.Series:
    """Scores compare only within a group, so several groups give no ranking of the methods."""
    scores = analysis.on(criterion, "bradley_terry")
    return scores.set_index("method")["score"][: None if scores["group"].max() == 1 else 0]


def _lead(votes: Votes) -> pd.Series:
    outcomes = pair_outcomes(votes)
    return outcomes["won"] - outcomes["lost"]


def _video_scores(
    pairs: pd.DataFrame, side: str, ratings: Ratings, overall: pd.Series, are_methods: bool
) -> np.ndarray:
    """The metric's score for one side of each pair: NaN where it has none, or the video is uncertain."""
    if not are_methods:
        return pairs[side].map(overall.groupby(level=0, observed=True).mean()).to_numpy(float)
    videos = ratings.videos[ratings.videos["item"] != ""]
    known = videos.set_index(["item", "method"])["mean"].to_dict()
    # A study's votes spell a single item without the separator.
    known |= {(item.replace(ITEM_SEPARATOR, "/"), method): mean for (item, method), mean in known.items()}
    found = (
        [known[key] for piece in {item, *item.split(ITEM_SEPARATOR)} if (key := (piece, method)) in known]
        for item, method in zip(pairs["item"], pairs[side], strict=True)
    )
    return np.array([scores[0] if len(scores) == 1 else np.nan for scores in found])


def _add_correlations(analysis: Analysis, pairs: pd.DataFrame, by_methods: dict, **labels: object) -> None:
    """`pairs` has how far a leads b by people and by the judge. A video's score is its mean lead."""
    levels, pairs = [by_methods] * (by_methods["n"] > 1), pairs.dropna()
    if len(pairs):
        swapped = pairs.assign(a=pairs["b"], people=-pairs["people"], judge=-pairs["judge"])
        videos = pd.concat([pairs, swapped]).groupby(["item", "a"])[["people", "judge"]].mean().reset_index()
        found = pd.Series(hits(pairs["people"].to_numpy(), pairs["judge"].to_numpy()))
        items = found.groupby(pairs["item"].to_numpy() if pairs["item"].nunique() > 1 else found.index)
        accuracy = accuracy_within_items(items.sum().to_numpy(), items.count().to_numpy())
        levels.insert(
            0, {"level": "video", **correlations(videos["people"], videos["judge"], videos["item"])}
        )
        levels[0] |= accuracy
    analysis.add("correlations", pd.DataFrame(levels), **labels)
