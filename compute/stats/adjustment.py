"""Makes a finished analysis valid under its study's plan: the planned comparisons and the stopping rule."""

from collections import Counter
from collections.abc import Collection
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special, stats

from compute.stats.design.analysis_plan import AnalysisPlan
from compute.stats.design.stopping import Pair
from compute.stats.design.wording import ended_early
from compute.stats.inference import LARGE_DF, half_width, holm, wilson
from compute.stats.levels import ALPHA
from compute.stats.power import participants_needed
from compute.stats.results import Analysis, comparisons_with
from compute.stats.votes.shares import OUTCOMES

# Tables about people's answers: with a row for two methods, and with a row for one.
TESTS = ("comparisons", "paired", "grades", "shares")
ESTIMATES = ("bradley_terry", "means", "ranks", "exclusions")
# Each p-value's column, and that of its Holm adjustment.
P_VALUES = {"p": "p_holm", "p_t": "p_t_holm", "p_wilcoxon": "p_wilcoxon_holm"}


def adjust(analysis: Analysis) -> None:
    plan = analysis.options.plan
    if not (plan.only_against or plan.stops_early) or analysis["comparisons"].empty:
        return
    tables = analysis.tables
    fewest_df = tables["comparisons"]["df"].min()
    for name in tables.keys() & TESTS:
        # A method that was picked for leading is adjusted for every pair.
        is_picked = name in ("shares", "grades") and not analysis.ours
        family = len(plan.planned(analysis.methods)) if is_picked else 0
        tables[name] = adjusted_tests(tables[name], plan, family)
    for name in tables.keys() & ESTIMATES:
        tables[name] = adjusted_estimates(tables[name], plan, fewest_df)
    _adjust_gains(analysis)
    _adjust_power(analysis, plan)
    if plan.stops_early:
        analysis.warnings.append(
            f"{ended_early(plan)} Intervals and p-values about methods allow for the stopping rule, so they "
            "are wider and larger than plain ones, most of all after an early end."
        )


def adjusted_tests(table: pd.DataFrame, plan: AnalysisPlan, family: int = 0) -> pd.DataFrame:
    """`family` is the least number of tests that Holm's adjustment is for."""
    pairs = [frozenset(pair) for pair in zip(table["a"], table["b"], strict=True)]
    is_planned = np.array([plan.is_planned(pair) for pair in pairs])
    # An unplanned comparison rests on the answers of the planned ones.
    has_ended = np.where(is_planned, [pair in plan.ended for pair in pairs], bool(plan.ended))
    share = np.array([plan.share(has_ended=each) for each in has_ended])
    table = _widened(table, _ratio(share, table["df"])).assign(planned=is_planned)
    groups = [table[name] for name in ("criterion", "group") if name in table] or np.zeros(len(table))
    for name in table.columns.intersection(list(P_VALUES)):
        table[name] = (table[name] / share).clip(upper=1)
        among_all, among_planned = (
            p.groupby(groups).transform(holm, family) for p in (table[name], table[name].where(is_planned))
        )
        table[P_VALUES[name]] = among_planned.where(is_planned, among_all)
    return table.assign(ended_early=has_ended) if plan.stops_early else table


def adjusted_estimates(table: pd.DataFrame, plan: AnalysisPlan, fewest_df: float) -> pd.DataFrame:
    """A method's score depends on every comparison, so one that ended early widens them all."""
    return _widened(table, _ratio(plan.share(has_ended=bool(plan.ended)), table.get("df", fewest_df)))


def decided_pairs(
    tests: pd.DataFrame, plan: AnalysisPlan, planned: Collection[Pair], criteria: int, *, is_look: bool
) -> set[Pair]:
    """From adjusted tests. One trial asks every criterion, so each test on each of them must be clear.

    An ended comparison stays so while it is significant. Only a look can end another.
    """
    at_look = tests["p"] * plan.share() / plan.share(has_ended=True) * len(planned)
    is_clear = tests["p_holm"].where(tests["ended_early"], at_look if is_look else 1) < ALPHA
    asked = [(frozenset(pair), name) for *pair, name in tests[["a", "b", "criterion"]].to_numpy()]
    clear = Counter(pair for pair, _ in set(asked).difference(compress(asked, ~is_clear)))
    return {pair for pair in planned if clear[pair] == criteria}


def deciding_tests(analysis: Analysis) -> pd.DataFrame:
    """Those that the findings rest on: with a method of ours, also the tests on its direct votes."""
    tests = pd.concat(
        [analysis["comparisons"], analysis["shares"] if analysis.ours else None], ignore_index=True
    )
    return tests[tests["criterion"].isin(analysis.criteria)] if len(tests) else tests


def _ratio(share: ArrayLike, df: ArrayLike) -> np.ndarray:
    """How much wider an interval is at this share of the error rate."""
    df = np.fmax(df, 1)
    return stats.t.isf(ALPHA * np.asarray(share) / 2, df) / stats.t.isf(ALPHA / 2, df)


def _widened(table: pd.DataFrame, ratio: np.ndarray) -> pd.DataFrame:
    if "preference" not in table:
        low, high = _stretched(table["ci_low"], table["ci_high"], ratio)
        return table.assign(ci_low=low, ci_high=high)
    low, high = (special.logit(table[name].clip(1e-9, 1 - 1e-9)) for name in ("ci_low", "ci_high"))
    low, high = map(special.expit, _stretched(low, high, ratio))
    table = table.assign(ci_low=np.minimum(low, table["ci_low"]), ci_high=np.maximum(high, table["ci_high"]))
    for name in OUTCOMES:
        lower, upper = f"{name}_ci_low", f"{name}_ci_high"
        table[lower], table[upper] = _wider_wilson(table[name], table[lower], table[upper], ratio)
    return table


def _stretched(low: pd.Series, high: pd.Series, ratio: np.ndarray) -> tuple[pd.Series, pd.Series]:
    more = (high - low) / 2 * (ratio - 1)
    return low - more, high + more


def _wider_wilson(
    share: pd.Series, low: pd.Series, high: pd.Series, ratio: np.ndarray
) -> tuple[np.ndarray, ...]:
    """A limit of Wilson's interval solves (share - limit)^2 = limit (1 - limit) z^2 / n, which gives n."""
    limit = low.where(share > 0.5, high)
    size = half_width(1, [LARGE_DF]) ** 2 * limit * (1 - limit) / (ratio * (share - limit)) ** 2
    return wilson(share, size, np.full(len(share), LARGE_DF))


def _adjust_gains(analysis: Analysis) -> None:
    """That table repeats the comparisons with the baseline."""
    if len(gains := analysis["gains"]):
        keys = ["criterion", "a", "b"]
        tests = comparisons_with(analysis["comparisons"], analysis.baseline, "b")
        own = gains[[*keys, *gains.columns.difference(tests.columns)]]
        analysis.tables["gains"] = tests.merge(own, on=keys)


def _adjust_power(analysis: Analysis, plan: AnalysisPlan) -> None:
    """Under a stopping rule the target cannot be raised, so there is nothing to plan."""
    power = analysis.tables.pop("power", None)
    if power is None or plan.stops_early:
        return
    for criterion in power["criterion"].unique():
        tests = comparisons_with(analysis.on(criterion, "comparisons"), plan.only_against, "a")
        closest = tests.sort_values("difference", key=abs)
        needed = participants_needed(closest, analysis.raters or analysis.n, len(tests))
        analysis.add("power", needed, criterion=criterion)
