"""The job that applies a study's stopping rule: it takes a look if one is due, and reviews past decisions."""

from collections.abc import Set
from statistics import fmean

from django.db import transaction

from compute.progress import Progress
from compute.stats.design import stopping
from compute.stats.design.stopping import Contest, Pair
from studies.models import Role, Study, Task
from studies.services.design.plan import Plan


def apply_stopping_rule(progress: Progress, study_id: int) -> None:
    """Running it again changes nothing, unless the answers have changed."""
    while (study := Study.objects.filter(pk=study_id).first()) and not study.is_closed:
        if _apply(Plan(study)):
            return


def _apply(plan: Plan) -> bool:
    """False if another worker applied the rule meanwhile, so that this one's reading is out of date."""
    study, last = plan.study, plan.study.looks.last()
    taken = last.number if last else 0
    contests = set(map(_contest, plan.real_tasks))
    planned = plan.analysis_plan.planned(set().union(*contests))
    due = stopping.look_reached(taken, _mean_answers(plan.real_tasks), study.answers_wanted)
    decided, is_look = _decided(plan, planned, is_due=due > taken)
    ended_contests, ended = stopping.endings(contests, planned, decided)
    with transaction.atomic():
        Study.objects.select_for_update().get(pk=study.pk)
        if study.looks.last() != last:
            return False
        if is_look or ended != plan.analysis_plan.ended:
            answers = sum(task.answers for task in plan.real_tasks)
            taken = due if is_look else taken
            study.looks.create(number=taken, answers=answers, ended=sorted(map(sorted, ended)))
        _end_tasks(plan, ended_contests)
        _schedule(study, taken)
    return True


def _decided(plan: Plan, planned: Set[Pair], *, is_due: bool) -> tuple[set[Pair], bool]:
    """Also whether this counts as a look, for which there must be enough raters."""
    # Participants' requests import this module to queue its job, and must not load pandas.
    from compute.stats.adjustment import decided_pairs, deciding_tests
    from studies.services.results.analysis import study_analysis

    analysis = study_analysis(plan.study)
    is_look = is_due and analysis.raters >= stopping.MIN_RATERS
    if (tests := deciding_tests(analysis)).empty:
        return set(), is_look
    return decided_pairs(tests, plan.analysis_plan, planned, len(plan.criteria), is_look=is_look), is_look


def _contest(task: Task) -> Contest:
    return frozenset(map(task.contender, task.stimuli))


def _mean_answers(tasks: list[Task]) -> float:
    return fmean([task.answers for task in tasks if not task.has_ended] or [0])


def _end_tasks(plan: Plan, contests: Set[Contest]) -> None:
    numbers = {task.contest for task in plan.real_tasks if _contest(task) in contests}
    tasks = plan.study.tasks.filter(role=Role.REAL)
    tasks.filter(has_ended=False, contest__in=numbers).update(has_ended=True)
    tasks.filter(has_ended=True).exclude(contest__in=numbers).update(has_ended=False)


def _schedule(study: Study, taken: int) -> None:
    """Set the open tasks' target and the next look."""
    tasks = list(study.tasks.filter(role=Role.REAL))
    if study.stopping == Study.Stopping.REALLOCATE:
        ended = [task.answers for task in tasks if task.has_ended]
        target = stopping.reallocated_target(study.target_answers, len(tasks), ended)
        study.extra_answers = target - study.target_answers
    has_open_tasks = not all(task.has_ended for task in tasks)
    due = stopping.next_look(taken, study.answers_wanted, _mean_answers(tasks))
    study.next_look = due if has_open_tasks else None
    study.save(update_fields=["extra_answers", "next_look"])
