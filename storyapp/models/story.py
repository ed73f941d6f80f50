from pathlib import Path

from django.db import models
from django.urls import reverse


class Ideation(models.Model):
    """One run of a method on a collection: where its stories came from."""

    collection = models.ForeignKey("Collection", models.CASCADE, related_name="ideations")
    method = models.CharField(max_length=50)
    options = models.JSONField(default=dict, blank=True)
    seed = models.PositiveBigIntegerField(default=0)
    about = models.TextField(blank=True)
    model_names = models.JSONField(default=dict, blank=True)
    replies = models.JSONField(default=list, blank=True, help_text="What the models answered, by task.")
    unused_clips = models.ManyToManyField("Clip", related_name="+", blank=True)
    is_draft = models.BooleanField(default=False, help_text="Made before the language models had run.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.method} on {self.collection}"


class Story(models.Model):
    ideation = models.ForeignKey(Ideation, models.CASCADE, related_name="stories")
    rank = models.PositiveIntegerField(help_text="0 is the best of its run.")
    title = models.CharField(max_length=200, blank=True)
    video_name = models.CharField(max_length=100, blank=True, help_text="Empty until rendered.")
    seconds = models.FloatField(default=0)

    class Meta:
        ordering = ["-ideation_id", "rank"]
        verbose_name_plural = "stories"

    def __str__(self) -> str:
        return self.title or f"Untitled draft {self.rank + 1}"

    def get_absolute_url(self) -> str:
        return reverse("story", args=[self.pk])

    @property
    def method(self) -> str:
        return self.ideation.method

    @property
    def video_path(self) -> Path | None:
        return (
            self.ideation.collection.cache_folder / "stories" / self.video_name if self.video_name else None
        )


class StoryClip(models.Model):
    """The part of a clip that a story shows, in seconds of the source."""

    story = models.ForeignKey(Story, models.CASCADE, related_name="parts")
    clip = models.ForeignKey("Clip", models.CASCADE, related_name="+")
    position = models.PositiveIntegerField()
    start = models.FloatField()
    end = models.FloatField()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["story", "position"], name="one_clip_per_position")]

    def __str__(self) -> str:
        return f"{self.story}, clip {self.position + 1}"
