from django.db import models
from django.urls import reverse

from compute.composition import methods as composition
from compute.ideation import methods as ideation


class Run(models.Model):
    """One run of a method on a collection: where its stories came from."""

    class Kind(models.TextChoices):
        IDEATION = "ideation"
        COMPOSITION = "composition"

    collection = models.ForeignKey("Collection", models.CASCADE, related_name="runs")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.IDEATION)
    method = models.CharField(max_length=50)
    options = models.JSONField(default=dict, blank=True)
    seed = models.PositiveBigIntegerField(default=0)
    about = models.TextField(blank=True)
    model_names = models.JSONField(default=dict, blank=True)
    revision = models.CharField(max_length=32, blank=True, help_text="Of the code that ran.")
    notes = models.JSONField(default=list, blank=True)
    key = models.CharField(max_length=32, blank=True, help_text="Of all its inputs, to spot a repeat.")
    unused_clips = models.ManyToManyField("Clip", related_name="+", blank=True)
    is_draft = models.BooleanField(default=False, help_text="Made before the language models had run.")
    is_early = models.BooleanField(default=False, help_text="Waits for the stories of all the new footage.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.method} on {self.collection}"

    def get_absolute_url(self) -> str:
        return reverse("ideation", args=[self.pk])

    @property
    def label(self) -> str:
        if self.is_draft:
            return "First drafts"
        methods = ideation if self.kind == self.Kind.IDEATION else composition
        method = methods.all_methods().get(self.method)
        return method.label if method else self.method


class Trace(models.Model):
    """The bulky part of a run's record, kept apart so that lists of stories never load it."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="trace")
    replies = models.JSONField(default=list, help_text="Each task, question and model reply.")
    clusters = models.JSONField(default=list, help_text="Lists of clip ids.")
    links = models.JSONField(default=list, help_text="The story graph: one, other, weight and reasons.")

    def __str__(self) -> str:
        return f"Trace of {self.run}"
