"""The analysis of anyone's files, for the command, the page and the API. Importing this loads SciPy."""

import math
from collections.abc import Sequence
from functools import partial
from subprocess import SubprocessError
from typing import IO, Any

from compute.errors import UserError
from compute.stats.analysis import analyse
from compute.stats.answers import Answers
from compute.stats.judges import align_names
from compute.stats.reading.answers import MAX_MEMORY, Reading, gather, read
from compute.stats.reading.isolation import call_isolated
from compute.stats.reading.mapping import Mapping
from compute.stats.results import Analysis, Options, Raters, join_names

# More answers than this are analysed in a child process, so that the server cannot run out of memory.
MAX_ANSWERS_IN_WEB_PROCESS = 5000
Uploads = Sequence[tuple[str, IO[bytes]]]


def read_uploads(
    files: Uploads, mapping: Mapping, judge: Uploads, judge_mapping: Mapping
) -> tuple[Reading, Reading | None]:
    """A judge's file is read beside people's answers, so not until those are certain."""
    people = read(gather(files), mapping, is_upload=True)
    if not (judge and people.answers):
        return people, None
    return people, read(gather(judge), judge_mapping, is_upload=True, people=people.answers)


def analyse_uploads(people: Reading, judge: Reading | None, **options: Any) -> Analysis:
    answers, judged = people.certain_answers(), judge.certain_answers() if judge else None
    run = partial(analyse_files, answers, judged, **options)
    if sum(len(each.rows) for each in (answers, judged) if each) <= MAX_ANSWERS_IN_WEB_PROCESS:
        return run()
    try:
        return call_isolated(run, MAX_MEMORY)
    except SubprocessError as error:
        raise UserError(f"{people.name} is too large to analyse here. Use `storyreel analyze`.") from error


def analyse_files(
    answers: Answers,
    judge: Answers | None,
    *,
    ours: str = "",
    baseline: str = "",
    scale: Sequence[float] | None = None,
    exclude: Sequence[str] = (),
    exclude_flagged: bool = False,
    lower_is_better: Sequence[str] = (),
) -> Analysis:
    """In `lower_is_better`, “*” stands for every criterion, and so for that of a file that names none."""
    criteria = list(answers.rows["criterion"].unique())
    if unknown := sorted(set(lower_is_better) - {"*", *criteria}):
        raise UserError(
            f"The file has no criterion called {join_names(unknown)}. For all its answers, give *."
        )
    if unknown := sorted(set(exclude) - set(answers.rows["rater"])):
        raise UserError(f"The file has no rater called {join_names(unknown)}.")
    if scale and (answers.are_votes or not -math.inf < scale[0] < scale[1] < math.inf):
        raise UserError("A scale is for ratings, and takes the lowest score and then the highest.")
    options = Options(
        ours=ours,
        baseline=baseline,
        raters=Raters.UNFLAGGED if exclude_flagged else Raters.INCLUDED,
        lower_is_better=frozenset(criteria if "*" in lower_is_better else lower_is_better),
        excluded=frozenset(exclude),
        scales=dict.fromkeys(criteria, (scale[0], scale[1])) if scale else {},
    )
    return analyse(answers, align_names(judge, answers) if judge else None, options)
