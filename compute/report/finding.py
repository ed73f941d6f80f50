"""The result in a sentence for each criterion, and the sample size."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from scipy import special

from compute.report.formatting import estimate, number, p_clause, percent, pluralize
from compute.stats.answers import AVERAGE, SOLE_CRITERION
from compute.stats.levels import ALPHA
from compute.stats.ratings.comparisons import ABOUT_VIDEOS
from compute.stats.results import Analysis, comparisons_with, join_names

MAX_CRITERIA = 6
MAX_DESCRIBED = 3
UNTESTED = "there is too little data, or too little variation in it, for a test or an interval"


def finding(analysis: Analysis) -> str:
    return " ".join(findings(analysis))


def findings(analysis: Analysis) -> list[str]:
    if not analysis.n:
        return ["There are no answers to analyse yet."]
    criteria = [analysis.average] if analysis.average else analysis.criteria
    describe = _of_votes if analysis.answers.are_votes else _of_ratings
    sentences = [describe(analysis, criterion) for criterion in criteria[:MAX_CRITERIA]]
    if len(criteria) > MAX_CRITERIA:
        sentences.append(f"The tables give all {len(criteria)} criteria.")
    if analysis.simulation_label:
        sentences[0] = f"{analysis.simulation_label.capitalize()} answers: {sentences[0]}"
    return sentences


def sample_size(analysis: Analysis) -> str:
    answers = pluralize(analysis.n, "vote" if analysis.answers.are_votes else "rating")
    raters = pluralize(analysis.raters, f"{analysis.simulation_label} rater".lstrip())
    return f"{answers} by {raters}" if analysis.raters else answers


def _of_ratings(analysis: Analysis, criterion: str) -> str:
    direction = analysis.direction(criterion)
    means = analysis.on(criterion, "means").sort_values("mean", ascending=direction < 0, kind="stable")
    # Unquoted, "on average" would read as the overall result.
    name = f"“{AVERAGE}”" if criterion == AVERAGE else criterion
    topic = " overall" if analysis.average else f" on {name}" * (analysis.criteria != [SOLE_CRITERION])
    best = next(means.itertuples())
    if len(means) == 1:
        return _of_one_method(analysis, best, topic)
    is_level = means["mean"].max() - means["mean"].min() < 1e-9
    top = "highest" if direction > 0 else "best (lowest)"
    lead = f"The methods have the same mean{topic}" if is_level else f"{best.method} was rated {top}{topic}"
    subject = analysis.ours if analysis.ours in set(means["method"]) else best.method
    tests = comparisons_with(analysis.on(criterion, "comparisons"), subject, "a")
    tests = tests.assign(lead=direction * tests["difference"]) if len(tests) else tests
    about_videos = len(tests) and tests["scope"].eq(ABOUT_VIDEOS).any()
    caveat = "; this holds for the videos shown, not for their methods" if about_videos else ""

    def effect(test: Any) -> str:
        return f"difference {number(test.difference)}, 95% CI {number(test.ci_low)} to {number(test.ci_high)}"

    verdict = _verdict(
        tests, "" if subject == best.method and not is_level else subject, len(means) - 1, effect
    )
    return f"{lead} ({number(best.mean)}){verdict}{caveat}."


def _of_one_method(analysis: Analysis, mean: Any, topic: str) -> str:
    sentence = f"The mean rating{topic} is {estimate(mean, 'mean')} over {pluralize(mean.videos, 'video')}"
    icc = analysis.on(mean.criterion, "icc")
    for form in icc[icc["recommended"]].itertuples() if len(icc) else ():
        sentence += f", and the videos' means have a reliability of {number(form.value)} by {form.form}"
    return f"{sentence}."


def _of_votes(analysis: Analysis, criterion: str) -> str:
    scores = analysis.on(criterion, "bradley_terry")
    topic, the = (f"On {criterion}, ", "the") if len(analysis.criteria) > 1 else ("", "The")
    leaders = scores.drop_duplicates("group")["method"].tolist()
    if len(leaders) > 1:
        return (
            f"{topic}{the} methods form {len(leaders)} groups that were never compared, led by "
            f"{join_names(leaders)}."
        )
    best, is_level = next(scores.itertuples()), scores["score"].abs().max() < 1e-9
    ties = " (ties count half)" * bool(analysis.on(criterion, "wins")["ties"].any())
    lead = (
        f"{best.method} ranks first, winning {best.wins / best.n:.0%} of its "
        f"{pluralize(best.n, 'vote')}{ties}"
    )
    if analysis.ours and len(tests := analysis.on(criterion, "shares")):
        subject, tests = analysis.ours, tests.assign(lead=tests["preference"] - 0.5)
    else:
        subject, tests = (
            best.method,
            comparisons_with(analysis.on(criterion, "comparisons"), best.method, "a"),
        )
        shares = {"preference": "difference", "ci_low": "ci_low", "ci_high": "ci_high"}
        tests = tests.assign(
            lead=tests["difference"], **{name: special.expit(tests[odds]) for name, odds in shares.items()}
        )

    def effect(test: Any) -> str:
        return (
            f"preference {percent(test.preference)}, 95% CI {percent(test.ci_low)} to {percent(test.ci_high)}"
        )

    verdict = _verdict(
        tests, "" if subject == best.method and not is_level else subject, len(scores) - 1, effect
    )
    return f"{topic}{f'{the} votes are evenly split' if is_level else lead}{verdict}."


def _verdict(tests: pd.DataFrame, subject: str, competitors: int, effect: Callable[[Any], str]) -> str:
    """What the tests of one method show. Without a subject, it is the leader, which has just been named."""
    tested = sorted(
        (row for row in tests.itertuples() if pd.notna(row.p_holm)), key=lambda row: abs(row.lead)
    )
    if not tested:
        return f"; no difference was shown, since {UNTESTED}"
    found = [
        f"significantly {side} {_others(rows, competitors)}"
        for side, sign in (("ahead of", 1), ("behind", -1))
        if (rows := [row for row in tested if row.p_holm < ALPHA and sign * row.lead > 0])
    ]
    text = (f"; {subject} is " if subject else ", ") + " and ".join(found) if found else ""
    if not (undecided := [row for row in tested if row.p_holm >= ALPHA]):
        return text
    text += (
        f"{', but' if found or not subject else ';'} no difference was shown between {subject or 'it'} and "
    )
    shown = undecided if len(undecided) <= MAX_DESCRIBED else undecided[:1]
    described, more = (
        [f"{test.b} ({effect(test)}; {_p(test)})" for test in shown],
        len(undecided) - len(shown),
    )
    return text + " or ".join([*described, *[pluralize(more, "other method")] * (more > 0)])


def _others(tests: list[Any], competitors: int) -> str:
    names = (
        join_names([test.b for test in tests], 3)
        if len(tests) < max(competitors, 4)
        else "every other method"
    )
    weakest = max(tests, key=lambda test: test.p_holm)
    bound = "all " if weakest.p_holm < 0.001 else "largest "
    return f"{names} ({bound * (len(tests) > 1)}{_p(weakest)})"


def _p(test: Any) -> str:
    return "adjusted " * bool(test.p_holm > test.p) + p_clause(test.p_holm)
