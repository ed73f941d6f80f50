from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models

from compute.capture.titles import without_places
from compute.stats.answers import ITEM_SEPARATOR, TIE
from storyapp.models import StoryVersion
from storyapp.services.accounts.access import manages
from studies.models.design import SHORT_CLIP_SECONDS
from studies.models.material import Reference, StudyMedia


class Role(models.TextChoices):
    REAL = "real", "Evaluated"
    PRACTICE = "practice", "Practice"
    GOLD = "gold", "Gold"


class Stimulus(StudyMedia):
    """A video or still in a study: a story, which the launch copies, or an upload."""

    class Expected(models.TextChoices):
        GOOD = "good"
        BAD = "bad"

    LABEL_FIELDS = ("method", "item", "title", "role", "expected", "feedback")
    SAVED_STYLE = "saved"

    study = models.ForeignKey("Study", models.CASCADE, related_name="stimuli")
    method = models.CharField(max_length=100, help_text="What made the video.")
    item = models.CharField(max_length=250, help_text="The clips or prompt that it was made from.")
    title = models.CharField(max_length=200, blank=True, help_text="Participants see it.")
    role = models.CharField(max_length=10, choices=Role, default=Role.REAL)
    expected = models.CharField(
        max_length=10, choices=Expected, blank=True, help_text="Practice and gold: how it should be judged."
    )
    feedback = models.TextField(blank=True, help_text="Practice: shown after the answer.")

    story = models.ForeignKey("storyapp.Story", models.SET_NULL, null=True, editable=False, related_name="+")
    story_version = models.PositiveIntegerField(
        default=1, editable=False, help_text="Later edits never count."
    )
    style = models.CharField(
        max_length=20, default=SAVED_STYLE, editable=False, help_text="Of a story's film."
    )
    video_name = models.CharField(
        max_length=100, blank=True, editable=False, help_text="Among its collection's films."
    )
    clip_ids = models.JSONField(default=list, editable=False, help_text="A story's, kept if it is deleted.")
    place_names = models.JSONField(default=list, editable=False, help_text="Where its clips were shot.")
    added_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    # These two are recorded when a story's film is copied, since its clips may be deleted later.
    is_screened = models.BooleanField(default=False, editable=False)
    is_sensitive = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "stimuli"
        constraints = [
            models.UniqueConstraint(
                fields=["study", "method", "item"],
                name="one_video_per_method_and_item",
                violation_error_message="The study already has a video with this method and item.",
            )
        ]

    def __str__(self) -> str:
        return f"{self.method}: {self.item}"

    def clean(self) -> None:
        if TIE in (str(self.method).casefold(), str(self.item).casefold()):
            raise ValidationError(f"“{TIE}” marks a tied vote in results, so it cannot be a label.")
        if self.role == Role.GOLD and not self.expected:
            raise ValidationError("A gold video needs an expected judgement: good or bad.")

    @cached_property
    def version(self) -> StoryVersion | None:
        """Of its story, as it was when it joined the study."""
        if not self.story:
            return None
        is_current = self.story.current.number == self.story_version
        return self.story.current if is_current else self.story.versions.get(number=self.story_version)

    @property
    def shown_title(self) -> str:
        """The launch stores it as the title."""
        is_stripped = self.place_names and self.study.hide_places and self.study.is_draft
        return without_places(self.title, self.place_names) if is_stripped else self.title

    @cached_property
    def prompt(self) -> str:
        """Of its item. `stimuli_with_stories` reads this and `reference` for a whole study at once."""
        return self.study.prompts.filter(item=self.item).values_list("text", flat=True).first() or ""

    @cached_property
    def reference(self) -> Reference | None:
        return self.study.references.filter(item=self.item).first()

    @property
    def shown_reference(self) -> Reference | None:
        return None if self.study.hide_references else self.reference

    @property
    def is_revoked(self) -> bool:
        """Whoever added the story, or else the study's owner, has lost access to it before it was copied."""
        if self.has_own_file or not self.story or not (user := self.added_by or self.study.owner):
            return False
        collection = self.story.run.collection
        return not (manages(user, collection) or user in collection.shared_with.all())

    @property
    def path(self) -> Path | None:
        if self.has_own_file:
            return self.own_path
        if not (self.story and self.version) or self.is_revoked:
            return None
        if self.video_name:
            path = self.story.run.collection.films_folder / self.video_name
            return path if path.exists() else None
        return self.version.video_path if self.style == self.SAVED_STYLE else None

    @property
    def trouble(self) -> str:
        if self.is_revoked:
            return "The person who added it no longer has access to its collection. Remove it."
        return super().trouble


def grouped(stimuli: Iterable[Stimulus], label: str) -> dict[str, list[Stimulus]]:
    groups = defaultdict(list)
    for stimulus in stimuli:
        groups[getattr(stimulus, label)].append(stimulus)
    return groups


class Task(models.Model):
    """One thing to judge: a video, a pair or a larger set. The launch lays these out."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="tasks")
    role = models.CharField(max_length=10, choices=Role, default=Role.REAL)
    one = models.ForeignKey(Stimulus, models.CASCADE, related_name="+")
    other = models.ForeignKey(Stimulus, models.CASCADE, null=True, blank=True, related_name="+")
    more_ids = models.JSONField(default=list, blank=True, help_text="The videos after the first two.")
    contest = models.PositiveIntegerField(default=0, help_text="Shared by tasks on the same methods.")
    is_link = models.BooleanField(default=False, help_text="One of the fewest pairs that join all methods.")
    answers = models.PositiveIntegerField(default=0, help_text="Usable answers so far.")
    has_ended = models.BooleanField(default=False, help_text="The stopping rule gives it no more trials.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return " against ".join(map(str, self.stimuli))

    @classmethod
    def of(cls, stimuli: Sequence[Stimulus], role: str) -> "Task":
        """Unsaved, for two videos or more."""
        one, other, *more = stimuli
        task = cls(role=role, one=one, other=other, more_ids=[each.pk for each in more])
        task.more = more
        return task

    def use(self, stimuli: Mapping[int, Stimulus]) -> "Task":
        """Take its videos from those already read."""
        self.one, self.other = stimuli[self.one_id], stimuli.get(self.other_id or 0)
        self.more = [stimuli[pk] for pk in self.more_ids]
        return self

    @cached_property
    def more(self) -> list[Stimulus]:
        return list(Stimulus.objects.filter(pk__in=self.more_ids))

    @property
    def stimuli(self) -> list[Stimulus]:
        more = self.more if self.more_ids else []
        return [self.one, self.other, *more] if self.other else [self.one]

    @property
    def pairs(self) -> list["Task"]:
        """An unsaved task for every two of its videos."""
        return [Task.of(pair, self.role) for pair in combinations(self.stimuli, 2)]

    @property
    def media(self) -> list[StudyMedia]:
        """All that a trial shows: the references, each once, and the videos."""
        references = dict.fromkeys(each.shown_reference for each in self.stimuli)
        return [*filter(None, references), *self.stimuli]

    @property
    def plays_together(self) -> bool:
        """In step, muted and looping. Videos with sound must play in turn to be heard."""
        study, videos = self.one.study, [each for each in self.media if not each.is_still]
        if not videos or (study.sound_matters and any(each.is_audible for each in videos)):
            return False
        if study.playback == study.Playback.AUTO:
            # A clip that is nominally as long as the limit may run a frame over.
            return len(videos) > 1 and round(max(each.seconds for each in videos)) <= SHORT_CLIP_SECONDS
        return study.playback == study.Playback.TOGETHER

    @property
    def seconds(self) -> float:
        """Of one viewing."""
        lengths = [each.seconds for each in self.media]
        return max(lengths) if self.plays_together else sum(lengths)

    @property
    def item(self) -> str:
        """The analysis reads the separator as two items, so it is taken out of a single one."""
        return ITEM_SEPARATOR.join(
            dict.fromkeys(each.item.replace(ITEM_SEPARATOR, "/") for each in self.stimuli)
        )

    def contender(self, stimulus: Stimulus) -> str:
        """Who a vote for the video is a vote for: its method, or itself where one method made both."""
        return stimulus.item if self.other and self.one.method == self.other.method else stimulus.method
