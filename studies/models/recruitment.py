from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator, RegexValidator, URLValidator
from django.db import models

from studies.models.design import between
from studies.models.tokens import new_code

code_validator = RegexValidator(r"\A[\w-]+\Z", "Use only letters, digits, hyphens and underscores.")


def optional_code(help_text: str) -> models.CharField:
    return models.CharField(max_length=64, blank=True, validators=[code_validator], help_text=help_text)


class StudyRecruitment(models.Model):
    """Editable after the launch: it changes no answer's meaning, and a panel gives its codes only then."""

    class Recruitment(models.TextChoices):
        OPEN = "open", "Anyone with the link"
        INVITATION = "invitation", "One-use invitations"
        PROLIFIC = "prolific", "Prolific"
        PANEL = "panel", "Another panel"

    # An empty code is replaced by this one.
    FALLBACK_CODES = {
        "comprehension_code": "screen_out_code",
        "sound_code": "screen_out_code",
        "playback_code": "screen_out_code",
        "not_admitted_code": "no_consent_code",
    }
    CODE_FIELDS = ("completion_code", "screen_out_code", "no_consent_code", *FALLBACK_CODES)
    RECRUITMENT_FIELDS = (
        "name",
        "target_answers",
        "hourly_rate",
        "currency",
        "idle_minutes",
        "recruitment",
        *CODE_FIELDS,
        "id_parameter",
        "return_url",
    )

    name = models.CharField(max_length=200, help_text="Participants never see it.")
    target_answers = models.PositiveIntegerField(
        default=15, validators=between(1, 10_000), help_text="Usable answers wanted for each video or pair."
    )
    hourly_rate = models.DecimalField(
        max_digits=8,
        decimal_places=2,
        default=12,
        validators=[MinValueValidator(0)],
    )
    currency = models.CharField(
        max_length=10, blank=True, help_text="Of the hourly rate, for the report: GBP, say."
    )
    idle_minutes = models.FloatField(
        default=3,
        validators=between(0.01, 10_080),
        help_text="Silence, beyond the videos' length, after which a person's trials return to the pool.",
    )
    recruitment = models.CharField(max_length=10, choices=Recruitment, default=Recruitment.OPEN)
    completion_code = models.CharField(max_length=64, default=new_code, validators=[code_validator])
    screen_out_code = models.CharField(
        max_length=64,
        default=new_code,
        validators=[code_validator],
        help_text="For those who fail too many attention checks.",
    )
    no_consent_code = models.CharField(
        max_length=64,
        default=new_code,
        validators=[code_validator],
        help_text="For those who decline or withdraw.",
    )
    comprehension_code = optional_code("For a failed comprehension check. If empty, the screen out code.")
    sound_code = optional_code("For a failed sound check. If empty, the screen out code.")
    playback_code = optional_code("For too many unplayable videos. If empty, the screen out code.")
    not_admitted_code = optional_code("For a full, paused or closed study. If empty, the no consent code.")
    id_parameter = models.CharField(
        max_length=64,
        default="id",
        validators=[code_validator],
        help_text="Another panel: the part of the link that carries a person's id.",
    )
    return_url = models.CharField(
        "return address",
        max_length=1000,
        blank=True,
        help_text="Another panel: where people go at the end. {id} and {code} are filled in.",
    )

    class Meta:
        abstract = True

    def clean(self) -> None:
        if self.return_url:
            try:
                URLValidator(["http", "https"])(self.return_url)
            except ValidationError as error:
                raise ValidationError(
                    {"return_url": "Give a whole address that starts with https://."}
                ) from error

    @property
    def uses_panel(self) -> bool:
        return self.recruitment in (self.Recruitment.PROLIFIC, self.Recruitment.PANEL)
