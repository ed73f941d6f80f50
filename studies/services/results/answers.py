"""A study's answers in the long forms that `analyze` reads."""

from typing import Any

from django.db.models import QuerySet

from compute.stats.answers import STRENGTH
from compute.stats.design.settings import Settings
from studies.models import Role, Study
from studies.services.design.plan import Plan
from studies.trials import kind_of


def answer_columns(study: Study) -> tuple[str, ...]:
    return kind_of(study).columns(study)


def judge_columns(study: Study) -> list[str]:
    """The rater, what an answer is about, then the answer. A judge does not grade its preferences."""
    answer = kind_of(study).answer_format.answer
    return [*(name for name in answer_columns(study) if name not in (answer, STRENGTH)), answer]


def analysis_settings(plan: Plan) -> Settings:
    criteria, columns = plan.criteria, answer_columns(plan.study)
    # The votes of a study with one criterion do not name it.
    faults = (each.name if "criterion" in columns else "" for each in criteria if each.lower_is_better)
    return Settings(
        ours=plan.study.our_method,
        scales={each.name: (each.low, each.high) for each in criteria if "score" in columns},
        lower_is_better=frozenset(faults),
        plan=plan.analysis_plan,
    )


def stored_answers(study: Study, *, include_excluded: bool) -> QuerySet[Any]:
    """Scores or votes, oldest first, without practice and gold trials."""
    people = study.participants.all() if include_excluded else study.participants.included()
    model = kind_of(study).answer_model
    return model.objects.filter(trial__participant__in=people, trial__role=Role.REAL).order_by("pk")


def answer_tuples(study: Study, *, include_excluded: bool) -> list[tuple]:
    """One row a score or vote, under pseudonyms."""
    return kind_of(study).rows(study, stored_answers(study, include_excluded=include_excluded))


def rows_of(study: Study, answers: QuerySet[Any]) -> list[dict[str, Any]]:
    columns = answer_columns(study)
    return [dict(zip(columns, row, strict=True)) for row in kind_of(study).rows(study, answers)]
