from functools import reduce
from operator import or_
from pathlib import Path

from django.db import models
from django.urls import reverse

from compute.files import content_key
from storyapp.models.source import Source

FRAMES_PER_CLIP = 5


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


USABLE = models.Q(is_hidden=False, source__state=Source.State.PRESENT) & ~has_flag(*FAULTS)


class Clip(models.Model):
    """The half-open range [start, end) of a source, in seconds."""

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
    is_screened = models.BooleanField(default=False, help_text="Checked for duplicates and sensitivity.")
    is_hidden = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        if self.source.is_photo:
            return self.source.name
        return f"{self.source.name} {self.start:.1f}-{self.end:.1f} s"

    def get_absolute_url(self) -> str:
        return reverse("clip", args=[self.pk])

    @property
    def key(self) -> str:
        return content_key(self.source.digest, float(self.start), float(self.end))

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def frame_paths(self) -> list[Path]:
        """Pictures from even steps through the clip. A photo has one."""
        folder, key = self.collection.cache_folder / "frames", self.key
        return [
            folder / f"{key}-{index}.jpg" for index in range(1 if self.source.is_photo else FRAMES_PER_CLIP)
        ]

    @property
    def frame_path(self) -> Path:
        """The picture that stands for the clip, to people and to models."""
        paths = self.frame_paths
        return paths[len(paths) // 2]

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


class Embedding(models.Model):
    """What an image model made of a clip's frame."""

    clip = models.ForeignKey(Clip, models.CASCADE, related_name="embeddings")
    model_name = models.CharField(
        max_length=500, help_text="With the picture size, where it is not the model's own."
    )
    vector = models.BinaryField(help_text="Unit length, as 32-bit floats.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["clip", "model_name"], name="one_vector_per_model")]

    def __str__(self) -> str:
        return f"{self.clip} by {self.model_name}"
