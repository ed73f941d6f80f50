from functools import reduce
from operator import or_
from pathlib import Path

from django.db import models
from django.urls import reverse

from compute.excerpt import Excerpt
from compute.speech.corrections import Correction, corrected
from compute.speech.transcript import Speech, Word
from compute.story import MAX_TITLE_LENGTH
from storyapp.models.source import SourceState


class Flag(models.TextChoices):
    BLURRED = "blurred"
    BLACK = "black"
    BLANK = "blank"
    SHAKY = "shaky"
    DUPLICATE = "duplicate", "Near-duplicate"
    SENSITIVE = "sensitive", "Possible nudity or violence"


# A sensitive clip may still be in a story; a study asks before showing it.
FAULTS = [flag for flag in Flag if flag != Flag.SENSITIVE]


def has_flag(*flags: str) -> models.Q:
    # SQLite cannot look inside a JSON list, but every database can search its text.
    return reduce(or_, (models.Q(flags__icontains=f'"{flag}"') for flag in flags))


USABLE = models.Q(is_hidden=False, source__state=SourceState.PRESENT) & ~has_flag(*FAULTS)
HAS_EVENT_MARK = models.Q(starts_event__isnull=False) | ~models.Q(event_name="")
# `Clip.lacks_transcript`, for queries.
LACKS_TRANSCRIPT = models.Q(source__is_photo=False, transcript__isnull=True) & (
    models.Q(voiced__isnull=True) | models.Q(voiced__0__isnull=False)
)


class Clip(models.Model):
    """The half-open range [start, end) of a source, in seconds.

    Its best seconds, words and flags are those in force: its signals, after a person's corrections.
    """

    collection = models.ForeignKey("Collection", models.CASCADE, related_name="clips")
    source = models.ForeignKey("Source", models.CASCADE, related_name="clips")
    start = models.FloatField()
    end = models.FloatField()
    best_start = models.FloatField()
    best_end = models.FloatField()
    description = models.TextField(blank=True)
    tags = models.JSONField(default=list, blank=True)
    understanding = models.JSONField(
        default=dict,
        blank=True,
        help_text="story_types, emotions, characters and actions, as a model saw them.",
    )
    described_by = models.TextField(blank=True, help_text="The model that wrote the description.")
    is_corrected = models.BooleanField(default=False, help_text="A person wrote the description or tags.")
    flags = models.JSONField(default=list, blank=True, help_text="Those in force.")
    overruled_flags = models.JSONField(default=list, blank=True, help_text="Those a person took off.")
    duplicate_of = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    voiced = models.JSONField(null=True, editable=False, help_text="Ranges with speech. Null until measured.")
    sound_track = models.PositiveIntegerField(
        null=True, editable=False, help_text="The stream with the speech, unless it is the default one."
    )
    transcript = models.JSONField(null=True, editable=False, help_text="A model's words. Null until made.")
    language = models.CharField(max_length=10, blank=True, editable=False)
    transcript_corrections = models.JSONField(default=list, editable=False)
    spoken = models.TextField(
        blank=True, editable=False, help_text="The words in force, as search reads them."
    )
    is_hidden = models.BooleanField(default=False)
    starts_event = models.BooleanField(
        null=True,
        blank=True,
        help_text="A person split an event here or, if false, joined it to the one before.",
    )
    event_name = models.CharField(
        max_length=MAX_TITLE_LENGTH, blank=True, help_text="A person's name for its event."
    )

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        if self.source.is_photo:
            return self.source.name
        return f"{self.source.name} {self.start:.1f}-{self.end:.1f} s"

    def get_absolute_url(self) -> str:
        return reverse("clip", args=[self.pk])

    @property
    def excerpt(self) -> Excerpt:
        return Excerpt(Path(self.source.path), self.source.digest, self.start, self.end)

    @property
    def key(self) -> str:
        return self.excerpt.key

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def is_photo(self) -> bool:
        return self.source.is_photo

    @property
    def best_seconds(self) -> tuple[float, float]:
        return self.best_start, self.best_end

    @property
    def may_speak(self) -> bool:
        """Also true of a video from an earlier release, in which nobody has listened for speech."""
        return not self.is_photo and self.voiced != []

    @property
    def lacks_transcript(self) -> bool:
        return self.may_speak and self.transcript is None

    @property
    def speech(self) -> Speech | None:
        """With a person's corrections."""
        if self.voiced is None:
            return None
        corrections = [
            Correction(start, end, [Word(*word) for word in words])
            for start, end, words in self.transcript_corrections
        ]
        words = corrected([Word(*word) for word in self.transcript or []], corrections)
        return Speech([(start, end) for start, end in self.voiced], words, self.sound_track)

    @property
    def preview_path(self) -> Path:
        return self.collection.cache_folder / "previews" / f"{self.key}.mp4"

    @property
    def video_path(self) -> Path:
        return self.collection.cache_folder / "clips" / f"{self.key}.mp4"

    @property
    def flag_labels(self) -> list[str]:
        return [str(Flag(flag).label) for flag in self.flags]

    @property
    def is_sensitive(self) -> bool:
        return Flag.SENSITIVE in self.flags
