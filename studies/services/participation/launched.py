"""The design of a launched study. It never changes, so each process caches it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from studies.models import Criterion, Study, Task, Trial
from studies.services.design.plan import Plan
from studies.services.participation.material import ShownMaterial


@dataclass(frozen=True)
class LaunchedDesign:
    """Threads share these rows, so nobody may change them. A task's `answers` is out of date here."""

    criteria: list[Criterion]
    tasks: dict[int, Task]
    minutes: int
    material: ShownMaterial


def criteria_of(study: Study) -> Iterable[Criterion]:
    return study.criteria.all() if study.is_draft else launched_design(study.token).criteria


def material_of(study: Study) -> ShownMaterial:
    return ShownMaterial.of(Plan(study)) if study.is_draft else launched_design(study.token).material


def with_tasks(trials: Iterable[Trial], study_token: str) -> list[Trial]:
    trials, tasks = list(trials), launched_design(study_token).tasks
    for trial in trials:
        if trial.task_id:
            trial.task = tasks[trial.task_id]
    return trials


@lru_cache(maxsize=16)
def launched_design(study_token: str) -> LaunchedDesign:
    """Keyed by token, since another database may use the same id."""
    plan = Plan(Study.objects.get(token=study_token))
    tasks = {task.pk: task for task in plan.tasks}
    return LaunchedDesign(plan.criteria, tasks, plan.minutes, ShownMaterial.of(plan))
