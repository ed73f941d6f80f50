from pathlib import Path

from django.db import models

from compute.files import content_key


class Clip(models.Model):
    """The half-open range [start, end) of a source, in seconds."""

    collection = models.ForeignKey("Collection", models.CASCADE, related_name="clips")
    source = models.ForeignKey("Source", models.CASCADE, related_name="clips")
    start = models.FloatField()
    end = models.FloatField()
    best_start = models.FloatField()
    best_end = models.FloatField()
    description = models.TextField(blank=True)
    flags = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{Path(self.source.path).name} {self.start:.1f}-{self.end:.1f} s"

    @property
    def key(self) -> str:
        return content_key(self.source.digest, self.start, self.end)

    @property
    def frame_path(self) -> Path:
        """The picture that stands for the clip, to people and to models."""
        return self.collection.cache_folder / "frames" / f"{self.key}.jpg"
