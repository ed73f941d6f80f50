from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from studies.models.languages import direction_of, language_validator

MAX_TRIALS_PER_PERSON = 500
SHORT_CLIP_SECONDS = 15


def between(low: float, high: float) -> list:
    return [MinValueValidator(low), MaxValueValidator(high)]


class StudyDesign(models.Model):
    """What participants see and how they are screened. The launch freezes it."""

    class Alike(models.TextChoices):
        SIZE = "size", "size"
        LENGTH = "length", "length"
        FRAME_RATE = "frame_rate", "frame rate"
        LOUDNESS = "loudness", "loudness"

    class DisplaySize(models.TextChoices):
        COMMON = "common", "One common size"
        OWN = "own", "Each at its own size"

    class Playback(models.TextChoices):
        AUTO = "auto", f"Together if they last up to {SHORT_CLIP_SECONDS} s, or else in turn"
        TOGETHER = "together", "Together, in step and looping"
        IN_TURN = "in_turn", "In turn"

    class Pairs(models.TextChoices):
        ALL = "all", "All pairs of methods"
        BASELINES = "baselines", "Ours against each baseline"

    class Stopping(models.TextChoices):
        NEVER = "never", "Keep asking until its target is met"
        SAVE = "save", "End it, and save its trials"
        REALLOCATE = "reallocate", "End it, and give its trials to the others"

    # The part of the design that is set beside the figures that it changes, on a draft's overview.
    PLAN_FIELDS = ("pairs", "our_method", "session_minutes", "stopping")
    LANGUAGE_FIELDS = ("language", "translations")
    MATERIAL_FIELDS = ("display_size", "make_alike")
    DESIGN_FIELDS = (
        "heading",
        "consent",
        "instructions",
        "debrief",
        "allow_ties",
        "sound_matters",
        "hide_places",
        *MATERIAL_FIELDS,
        "playback",
        "hide_references",
        "allow_comments",
        "min_screen_width",
        "min_screen_height",
        *LANGUAGE_FIELDS,
        *PLAN_FIELDS,
        "trials_per_person",
        "practice_trials",
        "attention_checks",
        "failed_checks_allowed",
        "skips_allowed",
    )
    heading = models.CharField(
        max_length=200, default="A study of short videos", help_text="The name that participants see."
    )
    consent = models.TextField()
    instructions = models.TextField()
    debrief = models.TextField(blank=True)
    allow_ties = models.BooleanField(default=False, help_text="Offers “No preference”.")
    sound_matters = models.BooleanField(
        default=True, help_text="If any video has sound, a sound check comes first. Off, videos play muted."
    )
    hide_places = models.BooleanField(
        default=False, help_text="Takes the names of the places where a story was shot out of its title."
    )
    our_method = models.CharField(
        max_length=100,
        blank=True,
        help_text="The other methods are its baselines. By default, one named “ours”.",
    )
    display_size = models.CharField(
        max_length=10,
        choices=DisplaySize,
        default=DisplaySize.COMMON,
        help_text="A common size gives all videos one height. Their own size never enlarges them.",
    )
    playback = models.CharField(
        "videos play",
        max_length=10,
        choices=Playback,
        default=Playback.AUTO,
        help_text="Videos whose sound is heard always play in turn.",
    )
    hide_references = models.BooleanField(default=False, help_text="Shows the results without them.")
    allow_comments = models.BooleanField(default=False, help_text="Each trial has an optional comment.")
    min_screen_width = models.PositiveIntegerField(
        "smallest screen width",
        default=0,
        validators=between(0, 10_000),
        help_text="In CSS pixels. 0 for any.",
    )
    min_screen_height = models.PositiveIntegerField(
        "smallest screen height", default=0, validators=between(0, 10_000)
    )
    language = models.CharField(
        max_length=35,
        default="en",
        validators=[language_validator],
        help_text="A tag such as de, pt-BR or ar. It also sets the direction of the text.",
    )
    translations = models.JSONField(default=dict, blank=True, help_text="Participants' phrases, by key.")
    make_alike = models.JSONField(
        default=list, blank=True, editable=False, help_text="The ways in which uploads are made alike."
    )
    pairs = models.CharField("compare", max_length=10, choices=Pairs, default=Pairs.ALL)
    session_minutes = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=between(1, 120),
        help_text="Each person gets as many trials as fit. If empty, the design's trials per person.",
    )
    stopping = models.CharField(
        "once a comparison is decided",
        max_length=10,
        choices=Stopping,
        default=Stopping.NEVER,
        help_text="To end one early takes much stronger evidence, and widens its interval.",
    )
    trials_per_person = models.PositiveIntegerField(
        default=20,
        validators=between(1, MAX_TRIALS_PER_PERSON),
        help_text="The most videos or pairs that one person judges, unless a session length is chosen.",
    )
    practice_trials = models.PositiveIntegerField(
        default=1, validators=between(0, 10), help_text="Drawn from the study unless it has practice videos."
    )
    attention_checks = models.PositiveIntegerField(
        default=2, validators=between(0, 20), help_text="Trials that also ask for a given number."
    )
    failed_checks_allowed = models.PositiveIntegerField(
        default=1,
        help_text="Whoever fails more attention checks, or more gold trials, than this is excluded.",
    )
    skips_allowed = models.PositiveIntegerField(
        default=3, help_text="Whoever reports more videos than this as unplayable is screened out."
    )

    class Meta:
        abstract = True

    @property
    def stops_early(self) -> bool:
        return self.stopping != self.Stopping.NEVER

    @property
    def requires_screen(self) -> bool:
        return bool(self.min_screen_width or self.min_screen_height)

    @property
    def direction(self) -> str:
        return direction_of(self.language)
