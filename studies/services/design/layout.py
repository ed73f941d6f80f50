"""Turns a study's videos into tasks. Nothing here touches the database."""

from collections.abc import Sequence

from compute.stats.design.settings import OURS
from studies.models import Role, Stimulus, Study, Task
from studies.trials import kind_of


def our_method(study: Study, stimuli: Sequence[Stimulus]) -> str:
    """Empty if no method is singled out. The launch stores it."""
    if study.our_method or not study.is_draft:
        return study.our_method
    named = (each.method for each in stimuli if each.role == Role.REAL and each.method.casefold() == OURS)
    return next(named, "")


def lay_out(study: Study, stimuli: Sequence[Stimulus]) -> list[Task]:
    """Unsaved tasks, practice and gold ones among them."""
    tasks = kind_of(study).tasks(stimuli)
    if study.pairs == Study.Pairs.BASELINES:
        tasks = _against(our_method(study, stimuli), tasks)
    numbers: dict[frozenset[str], int] = {}
    for task in tasks:
        task.study = study
        task.contest = numbers.setdefault(frozenset(map(task.contender, task.stimuli)), len(numbers))
    return tasks


def _against(ours: str, tasks: list[Task]) -> list[Task]:
    """Without the tasks that compare baselines only. If `ours` is in none, the plan says so."""
    comparing = [task for task in tasks if task.role == Role.REAL and len(task.stimuli) > 1]
    without = {id(task) for task in comparing if all(each.method != ours for each in task.stimuli)}
    if len(without) == len(comparing):
        return tasks
    for task in comparing:
        # Any of these pairs joins a baseline to the rest, so none has to come first.
        task.is_link = False
    return [task for task in tasks if id(task) not in without]
