"""Participant-minutes for 4 systems x 30 prompts x 3 criteria, at the power of release 0.2.0's design.

That design is three studies, one for each criterion: all pairs, 15 answers a pair, 10 pairs a person, played
in turn. Each row adds one change, and takes the lowest target at which the plan says that it detects as small
a difference. Its power at that difference is then simulated, through the product's own tests.

Assumed, not measured: clips of 5 s, 150 s of reading, one practice trial, two attention checks, and 5 s an
answer; that people are no less careful in a longer session, or with three questions at once; no drop-outs;
and the correlations between votes that each scenario names.
Usage: python -m benchmarks.study_cost [DRAWS]. A power has a standard error of 1.8 points at the usual 500.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial

import pandas as pd
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from benchmarks.support.reporting import figure, versus
from compute.stats.design.analysis_plan import AnalysisPlan
from compute.stats.design.detectable import Variances
from compute.testing.simulated_studies import OURS, SimulatedStudy, impressions, outcomes

CRITERIA, CLIP_SECONDS, READING_SECONDS, ANSWER_SECONDS, CHECKS = 3, 5, 150, 5, 2
SESSION_MINUTES, MAX_TARGET = 10, 200
# Ours against the two weaker baselines, where they are not as good as ours.
CLEAR_LEADS = (0.7, 0.8)
# The correlations between votes on the same pair of videos, and between one rater's on the same methods.
USUAL = (0.1, 0.1)
OTHER_SCENARIOS = {
    "prompts matter much": (0.3, 0.1),
    "prompts matter little": (0.03, 0.1),
    "raters agree": (0.1, 0.03),
    "raters differ much": (0.1, 0.2),
}


@dataclass(frozen=True)
class Setup:
    asked_at_once: int = 1
    plays_together: bool = False
    pairs: str = "all"
    minutes: int | None = None
    stopping: str = "never"
    # Answers a pair beyond those at which the plan matches the release.
    extra: int = 0

    @property
    def trial_seconds(self) -> float:
        return CLIP_SECONDS * (1 if self.plays_together else 2) + self.asked_at_once * ANSWER_SECONDS

    @property
    def fixed_seconds(self) -> float:
        return READING_SECONDS + self.trial_seconds + CHECKS * ANSWER_SECONDS

    def study(self, target: int, correlations: tuple[float, float]) -> SimulatedStudy:
        trials = int((60 * self.minutes - self.fixed_seconds) // self.trial_seconds) if self.minutes else 10
        design = {"pairs": self.pairs, "stopping": self.stopping, "target": target, "trials_each": trials}
        return SimulatedStudy(variances=impressions(*correlations), **design)

    def cost(self, raters: float, trials: float) -> float:
        seconds = raters * self.fixed_seconds + trials * self.trial_seconds
        return seconds / 60 * CRITERIA / self.asked_at_once

    def planned_cost(self, study: SimulatedStudy) -> float:
        trials = len(study.design.tasks) * study.target
        return self.cost(trials / study.trials_each, trials)


RELEASE = Setup()
TOGETHER = Setup(CRITERIA, plays_together=True)
CHOSEN = replace(TOGETHER, pairs="baselines", minutes=SESSION_MINUTES)
# The plan understates the release's power by more than this design's, so equal plans leave it 2 points short.
EVEN = replace(CHOSEN, extra=4)
STOPPED = replace(EVEN, stopping="save")
STEPS = {
    "Release": RELEASE,
    "Three criteria after one viewing": Setup(CRITERIA),
    "+ clips play together": TOGETHER,
    "+ ours against each baseline": replace(CHOSEN, minutes=None),
    f"+ sessions of {SESSION_MINUTES} minutes": CHOSEN,
    "+ 4 answers, for equal simulated power": EVEN,
    "+ stopping rule, saving the trials": STOPPED,
    "Instead: all pairs in such sessions": replace(CHOSEN, pairs="all"),
}


def detectable(study: SimulatedStudy, correlations: tuple[float, float], **changes: AnalysisPlan) -> float:
    design = replace(study.design, **changes)
    return design.detectable(Variances.of_votes(*correlations), study.target, study.trials_each) or 1


@cache
def goal(correlations: tuple[float, float]) -> float:
    return detectable(RELEASE.study(15, correlations), correlations)


def matched(setup: Setup, correlations: tuple[float, float]) -> SimulatedStudy:
    studies = (setup.study(target, correlations) for target in range(1, MAX_TARGET))
    enough = next(study for study in studies if detectable(study, correlations) <= goal(correlations))
    return replace(enough, target=enough.target + setup.extra)


def to_simulate(setup: Setup, correlations: tuple[float, float], others: tuple) -> SimulatedStudy:
    """Without a stopping rule the criteria do not affect each other, so one stands for all."""
    criteria = 1 if setup.stopping == "never" else CRITERIA
    return replace(matched(setup, correlations), leads=(goal(correlations), *others), criteria=criteria)


def simulated(draws: int, study: SimulatedStudy) -> pd.Series:
    return outcomes(study, -(-draws // study.criteria))


def all_pairs_with_three_tests() -> float:
    """Shows how much of the saving against baselines comes from adjusting for three tests in place of six."""
    studies = (TOGETHER.study(target, USUAL) for target in range(1, MAX_TARGET))
    enough = (each for each in studies if detectable(each, USUAL, plan=AnalysisPlan(OURS)) <= goal(USUAL))
    return TOGETHER.planned_cost(next(enough))


def main(draws: str = "500") -> None:
    equal = (0.5, 0.5)
    cases = [(setup, USUAL, others) for setup in STEPS.values() for others in (equal, CLEAR_LEADS)]
    cases += [(setup, each, equal) for each in OTHER_SCENARIOS.values() for setup in (RELEASE, CHOSEN)]
    studies = {case: to_simulate(*case) for case in cases}
    distinct = list(dict.fromkeys(studies.values()))
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        means = dict(zip(distinct, pool.map(partial(simulated, int(draws)), distinct), strict=True))
    # The power against the close baseline, and the participant-minutes.
    found = {
        case: (means[study]["found 1"], case[0].cost(means[study]["raters"], means[study]["trials"]))
        for case, study in studies.items()
    }

    def cells(*case: object) -> list[str]:
        power, minutes = found[case]
        return [f"{power:.1%}", f"{minutes:,.0f}", f"{found[RELEASE, *case[1:]][1] / minutes:.1f}x"]

    print(
        f"Ours wins {goal(USUAL):.1%} against one baseline. The others are its equals, or else clearly worse."
    )
    rows = [
        [name, matched(setup, USUAL).target, *cells(setup, USUAL, equal), *cells(setup, USUAL, CLEAR_LEADS)]
        for name, setup in STEPS.items()
    ]
    print(tabulate(rows, ["Design", "Target", *["Power", "Minutes", "Saving"] * 2], "github"), end="\n\n")
    rows = [
        [f"{name} {each}", f"{goal(each):.1%}", cells(RELEASE, each, equal)[0], *cells(CHOSEN, each, equal)]
        for name, each in OTHER_SCENARIOS.items()
    ]
    print(tabulate(rows, ["Scenario", "Share", "Release's power", "Power", "Minutes", "Saving"], "github"))
    tuned = min(each.planned_cost(matched(each, USUAL)) for each in (Setup(minutes=n) for n in range(5, 21)))
    print(f"\nThe release, with its best session length up to 20 minutes, would take {tuned:,.0f} minutes.")
    print(f"All pairs, with tests of ours only, would take {all_pairs_with_three_tests():,.0f} minutes.")
    (power, minutes), (their_power, theirs) = found[EVEN, USUAL, equal], found[RELEASE, USUAL, equal]
    for basis, ours in {
        "at an equal planned difference": found[CHOSEN, USUAL, equal][1],
        "at equal simulated power": minutes,
    }.items():
        versus(f"Participant-minutes, {basis}", ours, "release 0.2.0", theirs, "min", at_least=4)
    # Two standard errors of the difference.
    margin = 200 * (2 * 0.8 * 0.2 / int(draws)) ** 0.5
    figure("Power, less the release's, simulated", 100 * (power - their_power), "points", at_least=-margin)


if __name__ == "__main__":
    main(*sys.argv[1:])
