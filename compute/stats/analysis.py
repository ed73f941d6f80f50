"""The one analysis behind the results page, the API and `storyreel analyze`."""

import numpy as np

from compute.errors import UserError
from compute.stats.adjustment import adjust
from compute.stats.answers import SIMULATED, Answers
from compute.stats.ratings.analysis import analyse_ratings
from compute.stats.results import Analysis, Options
from compute.stats.votes.analysis import analyse_votes

MAX_CRITERIA = 50


def analyse(
    answers: Answers, judge: Answers | None, options: Options, metrics: Answers | None = None
) -> Analysis:
    """The judge's names must be spelled as people's are: see `judges.align_names`.

    Beside votes, `judge` may hold votes or scores. Where it holds votes, `metrics` can add scores.
    """
    judges = [each for each in (judge, metrics) if each]
    warnings = [text for each in (answers, *judges) for text in each.warnings]
    analysis = Analysis(answers, judges, options.completed_by(answers), warnings)
    _label_simulated(analysis)
    for each in (answers, *judges):
        if (count := each.rows["criterion"].nunique()) > MAX_CRITERIA:
            raise UserError(
                f"The criterion column has {count:,} different values, and the limit is {MAX_CRITERIA}. "
                "Names of single videos belong in the item column."
            )
    if len(answers.rows):
        # What too little data cannot support comes out as NaN, which the analysis explains in words.
        with np.errstate(divide="ignore", invalid="ignore"):
            (analyse_votes if answers.are_votes else analyse_ratings)(analysis)
            adjust(analysis)
    return analysis


def _label_simulated(analysis: Analysis) -> None:
    raters = analysis.answers.rows["rater"].unique()
    simulated = sum(name.startswith(SIMULATED) for name in raters)
    if 0 < simulated == len(raters):
        analysis.simulation_label = "simulated"
        analysis.warnings.append("The participants are simulated: these are not the answers of people.")
    elif simulated:
        analysis.simulation_label = "partly simulated"
        analysis.warnings.append(
            f"Simulated raters are mixed with people: {simulated} of the {len(raters)} raters."
        )
