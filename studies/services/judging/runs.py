"""Runs the configured judge on a collection or a study, and stores its answers."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from compute.errors import UserError
from compute.judging.judge import Judge
from compute.judging.local import APPEARANCE_MODEL, CONTENT_MODEL
from compute.judging.plan import JudgingPlan, check_repeats
from compute.judging.remote import RemoteJudge
from compute.language.remote.limits import Budget
from compute.language.replies import ReplyStore
from compute.progress import Progress
from compute.rubric import RubricCriterion
from storyapp.jobs.queue import enqueue
from storyapp.jobs.registry import task_name
from storyapp.models import Collection, Job
from storyapp.services.llm.approval import Approval, Estimate, approve, approved_budget
from storyapp.services.llm.remote import is_remote, remote_client
from studies.models import JudgeRun, JudgeScore, JudgeVote, Study
from studies.services.judging.film_sets import FilmSet, film_set


def start_judging(target: Collection | Study, repeats: int, given: Approval | None) -> Job:
    estimate = judging_estimate(target, repeats)
    asked: dict[str, Any] = {"repeats": repeats, "approval": approve(estimate, given)}
    if isinstance(target, Study):
        return enqueue(judge_study, "Judging the videos", scope=target, study_id=target.pk, **asked)
    return enqueue(judge_collection, "Judging the stories", scope=target, collection_id=target.pk, **asked)


def judging_estimate(target: Collection | Study, repeats: int) -> Estimate | None:
    """Refuses what cannot be judged. None where the judge is local."""
    check_repeats(repeats)
    films = film_set(target)
    if is_remote():
        return plan_estimate(films.plan(repeats), films.replies_folder)
    if isinstance(target, Study) and (refusal := judging_refusal(target)):
        raise UserError(refusal)
    return None


def judge_models() -> list[str]:
    """The local models that the judge runs."""
    return [] if is_remote() else [settings.JUDGE_MODEL or APPEARANCE_MODEL, CONTENT_MODEL]


def judging_refusal(study: Study) -> str:
    """Why the configured judge may not be asked about this study. Empty if it may."""
    if study.is_draft or is_remote() or not film_set(study).plan(repeats=1).compares_orders:
        return ""
    return (
        "This study compares orders of the same clips, and the local judge cannot see order. "
        "Ask participants, or a remote model."
    )


def plan_estimate(plan: JudgingPlan, replies_folder: Path) -> Estimate:
    judge = RemoteJudge(remote_client(replies_folder, model=settings.JUDGE_MODEL))
    return Estimate.of(judge.steps(plan), judge.name)


def judge_collection(
    progress: Progress, collection_id: int, repeats: int, approval: Approval | None
) -> dict[str, int]:
    return _judge_target(Collection.objects.get(pk=collection_id), repeats, approval, progress)


def judge_study(progress: Progress, study_id: int, repeats: int, approval: Approval | None) -> dict[str, int]:
    return _judge_target(Study.objects.get(pk=study_id), repeats, approval, progress)


def _judge_target(
    target: Collection | Study, repeats: int, approval: Approval | None, progress: Progress
) -> dict[str, int]:
    budget = approved_budget(judging_estimate(target, repeats), approval)
    return {"judge_run": run_judge(film_set(target), repeats, progress, budget).pk, "tokens": budget.spent}


def study_jobs(study: Study) -> list[Job]:
    return Job.objects.filter(task=task_name(judge_study), arguments__study_id=study.pk).to_show()


def run_judge(
    films: FilmSet, repeats: int, progress: Progress, budget: Budget, notes: Sequence[str] = ()
) -> JudgeRun:
    """A run is stored only whole, so its scores never show without its trust check."""
    films.take_frames(progress)
    plan = films.plan(repeats)
    judge = _judge(plan, films.replies_folder, progress, budget)
    run = JudgeRun(
        **films.owner,
        judge=judge.name,
        repeats=repeats,
        criteria=[_criterion_json(criterion, judge, plan) for criterion in plan.criteria],
        **films.answer_fields(plan, plan.answers(judge)),
        trust=[asdict(rate) for rate in plan.trust(judge)],
        notes=[*notes, *films.notes],
    )
    with transaction.atomic():
        if run.study:
            _store_in_results(run, run.study)
        run.save()
    return run


@transaction.atomic
def delete_judge_run(run: JudgeRun) -> None:
    for model in (JudgeScore, JudgeVote):
        model.objects.filter(study=run.study_id, rater=run.rater).delete()
    run.delete()


def _criterion_json(criterion: RubricCriterion, judge: Judge, plan: JudgingPlan) -> dict[str, Any]:
    basis = judge.basis(criterion)
    return {
        "name": criterion.name,
        "low": criterion.low,
        "high": criterion.high,
        "basis": basis.text,
        "is_guess": basis.is_guess,
        "cannot_judge_order": not judge.sees_order and (basis.is_about_order or plan.compares_orders),
    }


def _judge(plan: JudgingPlan, replies_folder: Path, progress: Progress, budget: Budget) -> Judge:
    if is_remote():
        return RemoteJudge(remote_client(replies_folder, progress, budget, settings.JUDGE_MODEL))
    from compute.judging.local.judge import LocalJudge

    return LocalJudge(ReplyStore(replies_folder, progress), settings.JUDGE_MODEL, plan.films)


def _store_in_results(run: JudgeRun, study: Study) -> None:
    """Replaces the same model's earlier answers."""
    for earlier in study.judge_runs.all():
        if earlier.judge == run.judge or earlier.rater == run.rater:
            delete_judge_run(earlier)
    named = {"study": study, "rater": run.rater}
    JudgeVote.objects.bulk_create(JudgeVote(**named, **vote) for vote in run.votes)
    JudgeScore.objects.bulk_create(
        JudgeScore(**named, item=rating["item"], method=rating["method"], criterion=name, score=score)
        for rating in run.ratings
        for name, score in rating["scores"].items()
    )
