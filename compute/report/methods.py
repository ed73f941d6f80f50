"""The text that tells a paper's readers how the study was run and analysed. It names only what was done."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.metadata import version

from compute.report.finding import sample_size
from compute.report.formatting import pluralize
from compute.report.references import REFERENCES, Reference
from compute.report.steps import judge_steps, plan_steps, rating_steps, vote_steps
from compute.stats.answers import ITEM_SEPARATOR
from compute.stats.procedure import Sentence, sentence
from compute.stats.results import Analysis, Raters, join_names

LIBRARIES = {"NumPy": "numpy", "SciPy": "scipy", "pandas": "pandas", "pingouin": "pingouin"}


def paragraphs(analysis: Analysis) -> list[list[Sentence]]:
    """The study's procedure, where it is known, and then the analysis."""
    if not analysis.n:
        return []
    steps = vote_steps(analysis) if analysis.answers.are_votes else rating_steps(analysis)
    analysed = [
        _data(analysis),
        *_left_out(analysis),
        *steps,
        *plan_steps(analysis),
        *judge_steps(analysis),
        _software(are_votes=analysis.answers.are_votes),
    ]
    return [list(paragraph) for paragraph in (analysis.options.procedure.sentences, analysed) if paragraph]


def methods_paragraph(analysis: Analysis) -> str:
    return written(analysis, str, lambda works: f" ({'; '.join(work.citation for work in works)})")


def written(
    analysis: Analysis, escape: Callable[[str], str], cite: Callable[[Sequence[Reference]], str]
) -> str:
    def text(each: Sentence) -> str:
        cited = cite([REFERENCES[key] for key in each.cites]) if each.cites else ""
        # A quoted question or sentence brings its own closing mark.
        return escape(each.text) + cited + "." * (bool(cited) or not each.text.endswith(("?”", ".”", "!”")))

    return "\n\n".join(" ".join(map(text, paragraph)) for paragraph in paragraphs(analysis))


def cited_works(analysis: Analysis) -> list[Reference]:
    keys = (key for paragraph in paragraphs(analysis) for each in paragraph for key in each.cites)
    return [REFERENCES[key] for key in dict.fromkeys(keys)]


def _data(analysis: Analysis) -> Sentence:
    items = {piece for name in analysis.items if name for piece in name.split(ITEM_SEPARATOR)}
    counts = {"method": len(analysis.methods) * any(analysis.methods), "item": len(items)}
    covered = join_names([pluralize(count, noun) for noun, count in counts.items() if count])
    criteria = analysis.criteria
    on = f", on {len(criteria)} criteria ({join_names(criteria, 12)})" * (len(criteria) > 1)
    return sentence(f"We analysed {sample_size(analysis)}{f', covering {covered}' * bool(covered)}{on}")


def _left_out(analysis: Analysis) -> Iterator[Sentence]:
    options, raters = analysis.options, analysis["raters"]
    excluded = options.excluded.intersection(analysis.answers.rows["rater"].unique())
    if excluded and options.raters == Raters.ALL:
        yield sentence(
            f"The results include {pluralize(len(excluded), 'rater')} who had been marked for exclusion"
        )
    elif excluded and not options.procedure.sentences:
        yield sentence(f"We excluded {pluralize(len(excluded), 'further rater')} before the analysis")
    if len(raters):
        yield _screening(analysis)
        flagged = raters[raters["flagged"] & (~raters["excluded"] | (options.raters == Raters.ALL))]
        reasons = "; ".join(f"{count} {reason}" for reason, count in flagged["reason"].value_counts().items())
        treatment = "excluded" if options.raters == Raters.UNFLAGGED else "retained"
        found = f"{pluralize(len(flagged), 'rater')} ({reasons}), whose answers were {treatment}"
        yield sentence(f"This flagged {found if len(flagged) else 'none of the raters analysed'}")
    if analysis.raters == analysis.answers.rows["rater"].nunique() and not options.procedure.sentences:
        yield sentence("No rater was excluded")
    for row in analysis["off_scale"].itertuples():
        yield sentence(f"We discarded {pluralize(row.n, f'{row.source} score')} outside the rating scale")


def _screening(analysis: Analysis) -> Sentence:
    if analysis.answers.are_votes:
        return sentence("Raters were screened for nearly always choosing the same side")
    text = (
        "Raters were screened for constant scores, by the outlier rule of ITU-R BT.500 and by their "
        "inconsistency in the subject model of ITU-T P.910"
    )
    return sentence(text, "itu_bt500", "itu_p910")


@cache
def _software(*, are_votes: bool) -> Sentence:
    used = LIBRARIES | ({"choix": "choix"} if are_votes else {})
    libraries = join_names([f"{name} {version(package)}" for name, package in used.items()])
    return sentence(f"The analysis used Storyreel {version('storyreel')} with {libraries}")
