"""A sentence of the methods paragraph for each statistical step that ran."""

from collections.abc import Iterator

import pandas as pd

from compute.stats.design import wording
from compute.stats.procedure import Sentence, sentence
from compute.stats.ratings.comparisons import ABOUT_METHODS
from compute.stats.ratings.paired import EXACT
from compute.stats.results import PEOPLE, Analysis, join_names


def rating_steps(analysis: Analysis) -> Iterator[Sentence]:
    stimuli, means, tests = analysis.options.procedure.stimuli, analysis["means"], analysis["comparisons"]
    if analysis.repeats:
        yield sentence("A rater's repeated scores were averaged")
    if analysis.average:
        reversal = f", with {join_names(list(analysis.reversals))} reverse-scored" * bool(analysis.reversals)
        yield sentence(f"The overall score is each rater's mean over the criteria{reversal}")
    random = f"both {stimuli} and raters" if means["videos"].max() > 1 else "raters"
    yield sentence(
        f"Mean ratings give all {stimuli} equal weight, and their 95% confidence intervals treat {random} "
        f"as random effects"
    )
    if len(tests) and tests["scope"].eq(ABOUT_METHODS).any():
        yield sentence(
            f"Methods were compared with t-tests that add the raters' variance components to the variance "
            f"between {stimuli}, with Satterthwaite's degrees of freedom",
            "clark1973",
            "satterthwaite1946",
        )
    if len(paired := analysis["paired"]):
        yield from _paired_steps(paired, stimuli)
        yield _adjustment(paired)
    icc = analysis.headline("icc")
    for form in icc[icc["recommended"]].itertuples() if len(icc) else ():
        estimator = form.estimator.replace("variance components", "fitting variance components")
        yield sentence(
            f"Reliability is reported as the intraclass correlation {form.form} ({form.description}; k = "
            f"{form.k:.3g}), estimated by {estimator}",
            "mcgraw1996",
        )
    yield from _alpha(analysis)


def _paired_steps(paired: pd.DataFrame, stimuli: str) -> Iterator[Sentence]:
    matched = paired[paired["unit"] != "unpaired"]
    ranked = matched[matched["p_wilcoxon"].notna()]
    if len(ranked):
        units = {
            "item": "by item",
            "rater": f"by rater (which supports conclusions about these {stimuli} only)",
        }
        pairing = " or, where methods shared no items, ".join(
            text for unit, text in units.items() if unit in set(matched["unit"])
        )
        yield sentence(
            f"We also report paired t-tests and Wilcoxon signed-rank tests, paired {pairing}", "wilcoxon1945"
        )
        exact = ranked["wilcoxon_method"].eq(EXACT)
        approximate = "used the normal approximation with continuity correction"
        how = (
            f"were exact for fewer than 50 pairs without ties or zeros, and otherwise {approximate}"
            if exact.any()
            else approximate
        )
        dropped = "discarded zero differences and " * bool(ranked["zeros"].any())
        yield sentence(f"The signed-rank tests {dropped}{'were exact' if exact.all() else how}")
    if len(matched) < len(paired):
        text = (
            "Methods that shared neither items nor raters were also compared with Welch's t-test and the "
            "Mann-Whitney test"
        )
        yield sentence(text, "welch1947", "mann1947")


def vote_steps(analysis: Analysis) -> Iterator[Sentence]:
    scores, has_ties = analysis["bradley_terry"], analysis["wins"]["ties"].any()
    if len(ranks := analysis["ranks"]):
        count = ranks.drop_duplicates("criterion")["rankings"].sum()
        yield sentence(
            f"The votes are the pairs of {count:,} rankings, for which we also report each method's mean rank"
        )
    if faults := [name for name in analysis.criteria if name in analysis.options.lower_is_better]:
        on = f" on {join_names(faults)}" * any(faults)
        yield sentence(
            f"Votes{on} identified the worse method, and were reversed so that a win is favourable"
        )
    each = "For each criterion, we" if len(analysis.criteria) > 1 else "We"
    yield sentence(
        f"{each} fitted a Bradley-Terry model by maximum "
        f"likelihood{', counting a tie as half a win for each method' * bool(has_ties)}",
        "bradley1952",
    )
    if (groups := scores["group"].max()) > 1:
        yield sentence(
            f"The methods formed {groups} groups with no comparisons between them, which were "
            f"fitted separately"
        )
    if scores["prior"].any():
        yield sentence(
            "Where an undefeated or winless method left no finite estimate, we added one virtual tie to "
            "each pair affected"
        )
    if clusters := max(scores["clustered_by"], key=len):
        text = (
            f"Tests and 95% confidence intervals use standard errors clustered by {clusters}, with "
            f"Satterthwaite's degrees of freedom"
        )
        yield sentence(text, "cameron2011", "satterthwaite1946")
    else:
        yield sentence("Tests and 95% confidence intervals treat the votes as independent")
    yield from _share_steps(analysis, "wins, ties and losses" if has_ties else "wins and losses")
    yield _adjustment(analysis["comparisons"])
    if len(analysis["side_bias"]):
        yield sentence(
            "Position bias was estimated in a separate model with a term for the position in which a "
            "method was shown"
        )
    yield from _alpha(analysis)


def _share_steps(analysis: Analysis, outcomes: str) -> Iterator[Sentence]:
    if len(analysis["shares"]):
        method = analysis.ours or f"the highest-ranked method, {analysis.focus},"
        yield sentence(
            f"We compared {method} with each other method by a Wald test on the log odds of their "
            f"direct votes"
        )
        yield sentence(
            f"The shares of {outcomes} have Wilson intervals based on the effective sample size", "wilson1927"
        )
    if len(analysis["grades"]):
        yield sentence(
            "Graded preferences entered these analyses by their direction, and their signed mean was "
            "tested against zero with a t-test"
        )


def _adjustment(tests: pd.DataFrame) -> Sentence:
    families = tests.groupby([name for name in ("criterion", "group") if name in tests]).size()
    if families.max() == 1:
        return sentence(
            "Tests were two-sided at the 5% level"
            + ", without adjustment across criteria" * (tests["criterion"].nunique() > 1)
        )
    within = " within each criterion" * (tests["criterion"].nunique() > 1)
    return sentence(
        f"Tests were two-sided at the 5% level, with Holm's correction for multiple comparisons{within}",
        "holm1979",
    )


def plan_steps(analysis: Analysis) -> Iterator[Sentence]:
    if (plan := analysis.options.plan).only_against:
        yield sentence(f"{wording.multiplicity(plan)} Any other pair is adjusted over all pairs")
    if plan.stops_early:
        yield sentence(wording.stopping_rule().removesuffix("."), "jennison1989")
        yield sentence(wording.ended_early(plan).removesuffix("."))


def _alpha(analysis: Analysis) -> Iterator[Sentence]:
    if len(alpha := analysis["alpha"]):
        levels = join_names(alpha["level"].unique().tolist())
        yield sentence(
            f"Agreement among raters is reported as Krippendorff's alpha for {levels} data, with "
            f"jackknife intervals",
            "hayes2007",
        )


def judge_steps(analysis: Analysis) -> Iterator[Sentence]:
    if len(analysis["judge_bradley_terry"]):
        names = join_names(analysis["judge_bradley_terry"]["judge"].unique().tolist())
        yield sentence(f"The Bradley-Terry model was also fitted to the votes of {names}")
    related, absolute = analysis["correlations"], analysis["agreement"]
    related = related[related["judge"] != PEOPLE] if len(related) else related
    if related.empty:
        return
    names, levels = (join_names(related[name].unique().tolist()) for name in ("judge", "level"))
    has_icc = "icc" in absolute and absolute.loc[absolute["judge"] != PEOPLE, "icc"].notna().any()
    are_correlated = related["pearson"].notna().any()
    measures = ["ICC(A,1)"] * bool(has_icc) + ["pairwise accuracy"]
    measures += ["Pearson's, Spearman's and Kendall's correlations"] * bool(are_correlated)
    yield sentence(f"We compared {names} with the raters by {levels}, using {join_names(measures)}")
    if are_correlated:
        jackknife = ", widened where a jackknife over items gave a larger variance" * bool(
            related["level"].eq("video").any()
        )
        yield sentence(f"The correlations have Fisher z intervals{jackknife}", "bonett2000")
