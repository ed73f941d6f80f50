"""A study's results. Importing this loads pandas and SciPy, so views import it only when asked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import IO, Any

import pandas as pd
from django.db import transaction

from compute.errors import UserError
from compute.spreadsheet import csv_bytes
from compute.stats.analysis import analyse
from compute.stats.answers import RATING_COLUMNS, STRENGTH, Answers
from compute.stats.judges import NO_CRITERION, align_names
from compute.stats.reading.answers import read_answers
from compute.stats.results import UNNAMED_JUDGE, Analysis, Options, Raters
from studies.models import JudgeScore, JudgeVote, Role, Study
from studies.services.design.plan import Plan
from studies.services.participation.assignment import tasks_below_target
from studies.services.results.answers import analysis_settings, answer_columns, answer_tuples, judge_columns
from studies.services.results.procedure import procedure
from studies.trials import kind_of

JUDGE_MODELS: tuple[Any, ...] = (JudgeVote, JudgeScore)
UNFINISHED = (
    "Some comparisons have neither ended nor met their target. Their error rates do not hold if the study is "
    "closed because of what they show."
)


def study_analysis(study: Study, *, raters: str = "", baseline: str = "", ours: str = "") -> Analysis:
    """By default, on the answers of the participants whom the study includes."""
    if raters and raters not in set(Raters):
        raise UserError(f"“raters” must be one of {', '.join(Raters)}.")
    answers = _answers(answer_columns(study), answer_tuples(study, include_excluded=True))
    left_out = study.participants.exclude(pk__in=study.participants.included())
    excluded = frozenset(left_out.values_list("pseudonym", flat=True))
    plan = Plan(study)
    options = Options(
        **vars(replace(analysis_settings(plan), ours=ours or study.our_method)),
        may_lack_ours=not ours,
        baseline=baseline,
        raters=Raters(raters or Raters.INCLUDED),
        excluded=excluded,
        procedure=procedure(plan, excluded, set(answers.rows["rater"].unique())),
    )
    scores = _stored(study, JudgeScore, RATING_COLUMNS)
    if answers.are_votes:
        analysis = analyse(answers, _stored(study, JudgeVote, judge_columns(study)), options, metrics=scores)
    else:
        analysis = analyse(answers, scores, options)
    analysis.warnings[:0] = plan.caveats
    if study.stops_early and analysis.n and tasks_below_target(study).exists():
        analysis.warnings.append(UNFINISHED)
    return analysis


def judge_names(study: Study) -> list[str]:
    votes, scores = (
        model.objects.filter(study=study).order_by().values_list("rater", flat=True) for model in JUDGE_MODELS
    )
    return sorted(votes.union(scores))


def judge_sheet(study: Study) -> bytes:
    """A file for a judge to fill in, with a row for every answer that it could give."""
    return csv_bytes([judge_columns(study), *((UNNAMED_JUDGE, *asked, "") for asked in _questions(study))])


def import_judge(study: Study, file: IO[bytes], name: str) -> tuple[int, list[str]]:
    """Store a judge's answers, or a metric's scores, in place of any that it gave before.

    Returns their number, and notes on how the file was read.
    """
    questions = _questions(study)
    if not questions:
        raise UserError("Launch the study first: until then, its videos may change.")
    answer_format, columns = kind_of(study).answer_format, judge_columns(study)
    blank = _answers(columns, [("", *asked, answer_format.placeholder) for asked in questions])
    judge = read_answers(file, name, is_upload=True, people=blank)
    if judge.are_votes and blank.are_votes and "criterion" in columns and not judge.rows["criterion"].any():
        raise UserError(f"{name} needs a criterion column, since this study asks about several.")
    judge = align_names(judge, blank)
    model: Any = JudgeVote
    known = {key for question in questions for key in answer_format.equivalent_keys(question)}
    if not judge.are_votes:
        model, columns, known = JudgeScore, list(RATING_COLUMNS), _scorable(study)
    rows = judge.rows.assign(rater=judge.rows["rater"].replace("", UNNAMED_JUDGE).str[:200])[columns]
    asked = pd.MultiIndex.from_frame(rows[columns[1:-1]])
    if not (is_known := asked.isin(known)).all():
        stray = ", ".join(filter(None, asked[~is_known][0]))
        raise UserError(
            f"{name} has an answer for “{stray}”, which is not in this study. Nothing was stored."
        )
    with transaction.atomic():
        _delete_answers(study, rows["rater"].unique().tolist())
        model.objects.bulk_create(model(study=study, **row) for row in rows.to_dict("records"))
    return len(rows), [*(source.description for source in judge.sources), *judge.warnings]


def remove_judge(study: Study, name: str) -> None:
    _delete_answers(study, [name])
    study.judge_runs.filter(pk__in=[run.pk for run in study.judge_runs.all() if run.rater == name]).delete()


def _delete_answers(study: Study, judges: list[str]) -> None:
    for model in JUDGE_MODELS:
        model.objects.filter(study=study, rater__in=judges).delete()


def _stored(study: Study, model: Any, columns: Sequence[str]) -> Answers | None:
    rows = list(model.objects.filter(study=study).values_list(*columns))
    return _answers(columns, rows) if rows else None


def _scorable(study: Study) -> set[tuple[str, ...]]:
    """Every (item, method, criterion) that a score can be for. It may leave any of them open."""
    criteria = {*study.criteria.values_list("name", flat=True), *NO_CRITERION}
    videos = study.stimuli.filter(role=Role.REAL).values_list("item", "method")
    keys = {key for item, method in videos for key in ((item, method), ("", method), (item, ""))}
    return {(*key, criterion) for key in keys for criterion in criteria}


def _answers(columns: Sequence[str], rows: list[tuple]) -> Answers:
    table = pd.DataFrame(rows, columns=columns, dtype=object)
    return Answers(table.astype({STRENGTH: float}) if STRENGTH in table else table)


def _questions(study: Study) -> list[tuple[str, ...]]:
    """All that can be asked, in the order of `judge_columns`."""
    tasks = study.tasks.filter(role=Role.REAL).select_related("one", "other")
    criteria = list(study.criteria.values_list("name", flat=True))
    return [key for task in tasks for key in kind_of(study).answer_format.keys(task, criteria)]
