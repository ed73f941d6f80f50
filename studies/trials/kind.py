"""What a kind of trial provides. The rest of the app reaches a kind only through this class."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.db.models.expressions import Combinable

from compute.rubric import RubricCriterion
from studies.models import Criterion, Stimulus, Study, Task, Trial
from studies.trials.formats import AnswerFormat
from studies.trials.phrases import PHRASES, filled

# For each criterion, the cleaned value of its form field.
Responses = Mapping[Criterion, Any]
# The evaluated videos of each method.
Methods = Mapping[str, Sequence[Stimulus]]
# An allowance, not a measurement: a pilot run gives a better one.
SECONDS_PER_ANSWER = 5


class TrialKind(ABC):
    # Stored as `Study.kind`, and written in study files and the API.
    key: str
    label: str
    description: str
    # What one trial shows, such as "video" or "pair".
    noun: str
    # The fewest, if it varies.
    videos_per_trial: int
    template = "studies/participant/trial.html"
    # What it says to participants, by key, besides `PHRASES`.
    phrases: Mapping[str, str]

    # What a new study starts with.
    instructions: str
    criteria: Sequence[RubricCriterion]
    trials_per_person: int

    # What the Design and Videos tabs offer. A setting that some kind lists is hidden for the others.
    own_settings: tuple[str, ...] = ()
    criterion_fields: tuple[str, ...] = Criterion.DESIGN_FIELDS
    # How a criterion can be answered, the default first.
    answer_types: tuple[str, ...]
    videos_help = ""

    # A model with a relation named `trial`, and the lookups from a trial that `answer_text` reads.
    answer_model: Any
    answer_lookups: tuple[str, ...]
    # An expression on that model. A participant for whom it never varies is flagged.
    chosen_option: Combinable
    # Sets the export's columns and the analysis.
    answer_format: AnswerFormat

    @abstractmethod
    def tasks(self, stimuli: Sequence[Stimulus]) -> list[Task]:
        """Unsaved tasks of every role, without their study."""

    @abstractmethod
    def problems(self, stimuli: Sequence[Stimulus], real_tasks: Sequence[Task]) -> Iterator[str]:
        """Each stops the launch. Having no real tasks must be one."""

    @abstractmethod
    def warnings(self, methods: Methods, real_tasks: Sequence[Task], trials_each: int) -> Iterator[str]:
        """Weaknesses of a design that can be launched."""

    def caveats(self, methods: Methods, real_tasks: Sequence[Task]) -> Iterable[str]:
        """Warnings about what the results mean, which are still shown after the launch."""
        return ()

    def trial_seconds(self, task: Task, criteria: Sequence[Criterion]) -> float:
        """An estimate of one trial: a viewing and its answers. It reads no rows."""
        return task.seconds + len(criteria) * SECONDS_PER_ANSWER

    def say(self, study: Study, key: str, **values: object) -> str:
        """A phrase in the study's language."""
        return filled(study.translations.get(key) or self.phrases.get(key) or PHRASES[key], values)

    def name_at(self, trial: Trial, place: int) -> str:
        """What participants call the video at this place, counted from 0."""
        return self.say(trial.participant.study, "image" if trial.shows_stills else "video", number=place + 1)

    @abstractmethod
    def heading(self, trial: Trial) -> str:
        """The key of a phrase with {number} and {count}."""

    @abstractmethod
    def answer_field(self, trial: Trial, criterion: Criterion) -> forms.Field:
        """No name or value in it may reveal a method."""

    @abstractmethod
    def store(self, trial: Trial, responses: Responses) -> None: ...

    @abstractmethod
    def favour(self, trial: Trial, criterion: Criterion, response: Any, stimulus: Stimulus) -> float:
        """How high an answer puts the video, from -1 to 1. Marks practice and gold trials."""

    @abstractmethod
    def meaning(self, trial: Trial, criterion: Criterion, response: Any) -> str:
        """Tells a participant what their practice answer means."""

    @abstractmethod
    def answer_text(self, trial: Trial) -> str:
        """The stored answer in words, for review. Empty if there is none."""

    def columns(self, study: Study) -> tuple[str, ...]:
        """Those of `answer_format`, then any that this study needs besides."""
        return self.answer_format.columns

    @abstractmethod
    def rows(self, study: Study, answers: QuerySet[Any]) -> list[tuple]:
        """One row for each of these stored answers, in the order of `columns`."""
