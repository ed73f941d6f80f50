"""How long a session takes, and how many trials fit into one of a chosen length."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from studies.models import Role, Study, Task
from studies.models.design import MAX_TRIALS_PER_PERSON
from studies.trials import kind_of
from studies.trials.kind import SECONDS_PER_ANSWER

# An allowance, not a measurement: a pilot run gives a better one.
READING_SECONDS = 150


@dataclass(frozen=True)
class SessionLength:
    # Reading, practice, gold trials and attention checks.
    fixed_seconds: float
    trial_seconds: float

    @classmethod
    def of(cls, study: Study, tasks: Sequence[Task]) -> "SessionLength":
        kind, criteria = kind_of(study), list(study.criteria.all())
        seconds: dict[str, list[float]] = {role: [] for role in Role}
        for task in tasks:
            seconds[task.role].append(kind.trial_seconds(task, criteria))
        typical = fmean(seconds[Role.REAL] or [0])
        practice = seconds[Role.PRACTICE] or [typical] * min(study.practice_trials, len(seconds[Role.REAL]))
        checks = sum(seconds[Role.GOLD]) + study.attention_checks * SECONDS_PER_ANSWER
        return cls(READING_SECONDS + sum(practice) + checks, typical)

    def seconds(self, trials: int) -> float:
        return self.fixed_seconds + trials * self.trial_seconds

    def trials_within(self, minutes: float) -> int:
        """At least one, even if it does not fit."""
        room = (60 * minutes - self.fixed_seconds) // max(self.trial_seconds, 1)
        return min(max(int(room), 1), MAX_TRIALS_PER_PERSON)


def trials_each(study: Study, tasks: Sequence[Task]) -> int:
    """Nobody gets a task twice, since a second answer would mostly repeat the first."""
    limit = study.trials_per_person
    # The launch stores the result as `trials_per_person`.
    if study.is_draft and study.session_minutes:
        limit = SessionLength.of(study, tasks).trials_within(study.session_minutes)
    return min(limit, sum(task.role == Role.REAL for task in tasks))
