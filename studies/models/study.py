from pathlib import Path

from django.conf import settings
from django.contrib.contenttypes.fields import GenericRelation
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from compute.errors import UserError
from storyapp.models.access import Owned
from studies.models.design import StudyDesign
from studies.models.question import Question
from studies.models.recruitment import StudyRecruitment
from studies.models.tokens import new_token


class StudyState(models.TextChoices):
    DRAFT = "draft"
    OPEN = "open"
    PAUSED = "paused"
    CLOSED = "closed"


class Study(StudyDesign, StudyRecruitment, Owned):
    kind = models.CharField(max_length=10, help_text="The key of a kind of trial.")
    state = models.CharField(max_length=10, choices=StudyState, default=StudyState.DRAFT, editable=False)
    token = models.CharField(max_length=32, default=new_token, unique=True, editable=False)
    simulated = models.BooleanField(default=False, help_text="Scripts take part, not people.")
    created_at = models.DateTimeField(auto_now_add=True)
    launched_at = models.DateTimeField(null=True, editable=False)
    closed_at = models.DateTimeField(null=True, editable=False)
    next_look = models.PositiveIntegerField(
        null=True, editable=False, help_text="The answers a task at which the stopping rule looks next."
    )
    extra_answers = models.PositiveIntegerField(
        default=0, editable=False, help_text="What each open task has gained from decided comparisons."
    )
    sums_failures = models.BooleanField(
        default=False, editable=False, help_text="It was launched with one limit on the sum of both."
    )
    jobs = GenericRelation("storyapp.Job", "other_scope_id", "other_scope_type", related_query_name="study")

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return f"{self.name} (simulated participants)" if self.simulated else self.name

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])

    def clean(self) -> None:
        launched = Study.objects.filter(pk=self.pk).exclude(state=StudyState.DRAFT)
        if self.stops_early and launched.exclude(target_answers=self.target_answers).exists():
            reason = "The stopping rule was planned for the target at the launch, so that cannot change."
            raise ValidationError({"target_answers": reason})
        super().clean()

    @property
    def is_draft(self) -> bool:
        return self.state == StudyState.DRAFT

    @property
    def is_closed(self) -> bool:
        return self.state == StudyState.CLOSED

    @property
    def answers_wanted(self) -> int:
        """For each task that the stopping rule has not ended."""
        return self.target_answers + self.extra_answers

    @property
    def comprehension_questions(self) -> models.QuerySet[Question]:
        return self.questions.exclude(answer="")

    @property
    def background_questions(self) -> models.QuerySet[Question]:
        return self.questions.filter(answer="")

    @property
    def folder(self) -> Path:
        return Path(settings.MEDIA_ROOT, "studies", self.token)

    def require_draft(self) -> None:
        """Asks the database, since someone may have launched the study after this copy was read."""
        if not Study.objects.filter(pk=self.pk, state=StudyState.DRAFT).exists():
            raise UserError(
                f"“{self}” has been launched, so its design is frozen. Duplicate it to change it."
            )
