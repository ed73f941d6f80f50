"""Samples, injected faults and the trust check, with judges whose behaviour is known."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from compute.judging.faults import inject_faults
from compute.judging.film import JudgedFilm, JudgedShot
from compute.judging.judge import Basis, Judge
from compute.judging.plan import JudgingPlan
from compute.rubric import PREFERENCE, RubricCriterion


def film(*keys, item=""):
    shots = (JudgedShot(str(key), tuple(Path(f"{key}-{n}") for n in range(3)), str(key)) for key in keys)
    return JudgedFilm("A title", tuple(shots), item)


def keys(film):
    return [shot.key for shot in film.shots]


def separate_films(count):
    return [film(*(f"{number}.{position}" for position in range(6))) for number in range(count)]


class CountingJudge(Judge):
    """Scores the number of different shots, and of two films always takes the first."""

    def rate(self, stage, samples, criteria):
        return np.array([[len(set(sample.descriptions))] * len(criteria) for sample in samples], float)

    def choose(self, stage, pairs, criteria):
        return np.ones((len(pairs), len(criteria)))

    def basis(self, criterion):
        return Basis("")


def test_repeats_show_every_frame_and_then_other_combinations():
    story = film(*"abcdef")
    seen = [tuple(story.sample(repeat).frames) for repeat in range(20)]
    assert {frame for frames in seen[:3] for frame in frames} == {f for s in story.shots for f in s.frames}
    assert len(set(seen)) > 15


@given(st.lists(st.lists(st.integers(0, 30), min_size=1, max_size=10), min_size=1, max_size=8))
def test_a_degraded_film_has_its_fault_and_no_other(groups):
    films = [film(*group) for group in groups]
    injections = inject_faults(films)
    assert injections == inject_faults(films)
    for injection in injections:
        intact, degraded = keys(injection.intact), keys(injection.degraded)
        changed = {new for old, new in zip(intact, degraded, strict=True) if new != old}
        assert changed
        assert injection.degraded.title == injection.intact.title
        if injection.fault == "strays":
            assert changed.isdisjoint(intact)
        elif injection.fault == "repeats":
            assert len(changed) == 1
            assert degraded.count(changed.pop()) > 1
        else:
            assert sorted(degraded) == sorted(intact)


def test_strays_never_come_from_the_same_material():
    injections = inject_faults([film(*"abc", item="day"), film(*"def", item="day")])
    assert {injection.fault for injection in injections} == {"repeats", "shuffle"}


def rates(count, criterion):
    plan = JudgingPlan([(each,) for each in separate_films(count)], [criterion], 2)
    return {rate.fault: rate for rate in plan.trust(CountingJudge())}


def test_a_judge_is_credited_only_with_the_faults_that_it_notices():
    found = rates(10, RubricCriterion("variety", "How varied is it?"))
    assert {fault: (rate.rate, rate.beats_chance) for fault, rate in found.items()} == {
        "strays": (0.5, False),
        "repeats": (1, True),
        "shuffle": (0.5, False),
    }
    # Clopper and Pearson's bound for ten stories, though thirty pairs were judged.
    assert (found["repeats"].pairs, found["repeats"].ci_low) == (30, pytest.approx(0.025**0.1))


@pytest.mark.parametrize(("count", "passes"), [(5, False), (6, True)])
def test_a_perfect_record_needs_six_stories(count, passes):
    assert rates(count, RubricCriterion("variety", "How varied is it?"))["repeats"].beats_chance == passes


def test_a_criterion_that_asks_for_a_fault_is_checked_the_other_way_round():
    assert rates(10, RubricCriterion("repetition", "How repetitive is it?"))["repeats"].rate == 0


def test_always_choosing_the_first_side_earns_no_trust():
    films = separate_films(12)
    plan = JudgingPlan(list(zip(films[::2], films[1::2], strict=True)), [PREFERENCE], 2)
    assert {(rate.rate, rate.beats_chance) for rate in plan.trust(CountingJudge())} == {(0.5, False)}


def test_a_judge_of_orders_is_tested_on_order_alone():
    plan = JudgingPlan([(film(*"abc"), film(*"cab")), (film(*"def"), film(*"fed"))], [PREFERENCE], 1)
    assert [rate.fault for rate in plan.trust(CountingJudge())] == ["shuffle"]


def test_a_criterion_named_average_is_checked_apart_from_the_mean():
    criteria = [RubricCriterion(name, "How varied is it?") for name in ("average", "variety")]
    trust = JudgingPlan([(each,) for each in separate_films(2)], criteria, 1).trust(CountingJudge())
    assert {rate.criterion for rate in trust} == {"average", "variety", "average of criteria"}


def test_the_mean_reverses_criteria_that_ask_for_a_fault():
    criteria = [RubricCriterion(name, "How repetitive is it?") for name in ("repetition", "monotony")]
    trust = JudgingPlan([(each,) for each in separate_films(2)], criteria, 1).trust(CountingJudge())
    assert [rate.rate for rate in trust if rate.fault == "repeats"] == [0, 0, 0]
