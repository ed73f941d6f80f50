"""Is the plan's smallest difference found 80% of the time, and does the stopping rule keep its error rates?

Whole studies are simulated with item and rater effects, and go through the product's rule and tests.
Unless its name says otherwise, a design has ours and 3 baselines, 30 items, 15 answers a pair and 20 trials
a person. False positives are the studies that find any difference that is not there, on a criterion.
Usage: python -m benchmarks.study_planning [DRAWS]. The usual 200 are enough for the means over the designs.
One design's false positives need 1,000 for a standard error of 0.7 points.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.support.reporting import figure
from compute.stats.design.detectable import RATING_VARIANCES, VOTE_VARIANCES
from compute.testing.simulated_studies import NaivelyStopped, SimulatedStudy, impressions, outcomes

VOTES = SimulatedStudy()
RATINGS = SimulatedStudy((0, 0, 0), RATING_VARIANCES[0], videos_per_trial=1)
# With the variances that the plan assumes.
PLANNED = {
    "against baselines": (VOTES, VOTE_VARIANCES[0]),
    "all pairs": (replace(VOTES, pairs="all", trials_each=10), VOTE_VARIANCES[0]),
    "items vary": (replace(VOTES, variances=impressions(0.3, 0.1)), VOTE_VARIANCES[1]),
    "one baseline, 10 items": (replace(VOTES, leads=(0.5,), items=10, trials_each=10), VOTE_VARIANCES[0]),
    "8 raters": (replace(VOTES, target=5, trials_each=60), VOTE_VARIANCES[0]),
    "stopping rule": (replace(VOTES, stopping="save"), VOTE_VARIANCES[0]),
    "rankings of 4": (replace(VOTES, videos_per_trial=4, pairs="all", trials_each=10), VOTE_VARIANCES[0]),
    "ratings": (replace(RATINGS, pairs="all"), RATING_VARIANCES[0]),
}
RULED = replace(VOTES, stopping="reallocate")
STOPPED = {
    "all equal": RULED,
    "all equal, items vary": replace(RULED, variances=impressions(0.3, 0.1)),
    "all equal, one baseline, 10 items": replace(RULED, leads=(0.5,), items=10, trials_each=10, target=40),
    "50, 70, 80%": replace(RULED, leads=(0.5, 0.7, 0.8)),
    "50, 70, 80%, all pairs": replace(RULED, leads=(0.5, 0.7, 0.8), pairs="all"),
    "50, 70, 80%, ties, 3 criteria": replace(RULED, leads=(0.5, 0.7, 0.8), tie_margin=0.25, criteria=3),
    "65, 70, 75%, saving": replace(RULED, leads=(0.65, 0.7, 0.75), stopping="save"),
    "50, 60, 65%, no effects": replace(RULED, leads=(0.5, 0.6, 0.65), variances=impressions(0, 0)),
    "ratings, leads of 0, 0.1, 0.15": replace(RATINGS, leads=(0, 0.1, 0.15), stopping="reallocate"),
}
NAIVE = {"all equal, ending at p < 0.05 with plain intervals": NaivelyStopped(stopping="reallocate")}


def at_smallest_difference(study: SimulatedStudy, variances: object) -> SimulatedStudy:
    lead = study.design.detectable(variances, study.target, study.trials_each)
    return replace(study, leads=(lead, *study.leads[1:]))


def error_rates(row: pd.Series) -> dict[str, float]:
    covered = row.filter(regex=r"^covered")
    return {
        **row[["false", "ended", "methods covered"]],
        "least covered": covered.min(),
        "most covered": covered.max(),
    }


def main(draws: str = "200") -> None:
    planned = {name: at_smallest_difference(*design) for name, design in PLANNED.items()}
    studies = planned | STOPPED | NAIVE
    rows = {}
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        results = pool.map(partial(outcomes, draws=int(draws)), studies.values())
        for name, row in zip(studies, results, strict=True):
            rows[name] = row
            rates = (
                {f"found at {planned[name].leads[0]:.3f}": row["found 1"]}
                if name in planned
                else error_rates(row)
            )
            print(f"{name}: " + "; ".join(f"{label} {rate:.1%}" for label, rate in rates.items()), flush=True)
    found = pd.DataFrame(rows).T
    covered = found.filter(regex=r"^covered")
    power, stopped = 100 * found.loc[list(planned), "found 1"].mean(), found.loc[list(STOPPED)]
    figure("Power at the plan's smallest difference, simulated", power, "%", at_least=78, at_most=88)
    all_equal = stopped[stopped.index.str.startswith("all equal")]
    figure("False positives under the stopping rule", 100 * all_equal["false"].mean(), "%", at_most=5)
    coverage = 100 * covered.loc[list(STOPPED)].stack().mean()
    figure("95% intervals that cover the truth under the stopping rule", coverage, "%", at_least=95)


if __name__ == "__main__":
    main(*sys.argv[1:])
