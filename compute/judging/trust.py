"""How often a judge prefers an intact film to its degraded copy."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from compute.judging.faults import FAULTS, InjectedFault
from compute.judging.judge import Judge, JudgeTask, preference
from compute.judging.qualities import match_quality
from compute.rubric import RubricCriterion
from compute.stats.answers import average_name
from compute.stats.levels import ALPHA

TRUST_STAGE = "Testing the judge with planted faults"
# A shot has three frames, so these show each of them once.
MAX_TRUST_REPEATS = 3


@dataclass(frozen=True)
class TrustRate:
    """A tie counts half. The interval and the test count stories, however many copies each has."""

    fault: str
    criterion: str
    stories: int
    pairs: int
    rate: float
    ci_low: float
    ci_high: float
    beats_chance: bool


def trust_tasks(injections: Sequence[InjectedFault], *, is_pairwise: bool) -> list[JudgeTask]:
    pairs = [(injection.intact, injection.degraded) for injection in injections]
    return list(pairs) if is_pairwise else [(film,) for pair in pairs for film in pair]


def check_trust(
    judge: Judge,
    injections: Sequence[InjectedFault],
    criteria: Sequence[RubricCriterion],
    repeats: int,
    *,
    is_pairwise: bool,
) -> list[TrustRate]:
    """The judge is asked just as it is about real films. Several criteria also get a rate for their mean."""
    if not injections:
        return []
    tasks = trust_tasks(injections, is_pairwise=is_pairwise)
    means = judge.answers(TRUST_STAGE, tasks, criteria, min(repeats, MAX_TRUST_REPEATS)).mean(axis=1)
    differences = means - 0.5 if is_pairwise else means[::2] - means[1::2]
    by_criterion = {
        each.name: difference * _direction(each)
        for each, difference in zip(criteria, differences.T, strict=True)
    }
    if len(criteria) > 1:
        weights = [_direction(each) / (each.high - each.low) for each in criteria]
        by_criterion[average_name(by_criterion)] = differences @ weights
    return [
        _rate(fault, name, injections, preference(difference))
        for fault in FAULTS
        if any(injection.fault == fault for injection in injections)
        for name, difference in by_criterion.items()
    ]


def _direction(criterion: RubricCriterion) -> int:
    """Asked how repetitive a film is, a judge that works gives the intact one less."""
    match = match_quality(criterion)
    return -1 if match and match.is_reversed else 1


def _rate(fault: str, criterion: str, injections: Sequence[InjectedFault], wins: np.ndarray) -> TrustRate:
    from scipy.stats import binomtest

    by_story = defaultdict(list)
    for injection, win in zip(injections, wins, strict=True):
        if injection.fault == fault:
            by_story[injection.intact].append(win)
    stories, rate = len(by_story), float(np.mean([np.mean(own) for own in by_story.values()]))
    # The test needs whole numbers; each end is rounded outwards.
    wins_floor, wins_ceil = (int(rounding(round(rate * stories, 9))) for rounding in (np.floor, np.ceil))
    return TrustRate(
        fault,
        criterion,
        stories,
        pairs=sum(map(len, by_story.values())),
        rate=rate,
        ci_low=float(binomtest(wins_floor, stories).proportion_ci().low),
        ci_high=float(binomtest(wins_ceil, stories).proportion_ci().high),
        # Bonferroni's correction, since a criterion is tested once for each kind of fault.
        beats_chance=bool(binomtest(wins_floor, stories, alternative="greater").pvalue < ALPHA / len(FAULTS)),
    )
