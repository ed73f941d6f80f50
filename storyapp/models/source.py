from django.db import models


class Source(models.Model):
    """An original file, which is only ever read."""

    collection = models.ForeignKey("Collection", models.CASCADE, related_name="sources")
    path = models.TextField()
    digest = models.CharField(max_length=64)
    width = models.PositiveIntegerField(help_text="As shown, after rotation and pixel shape.")
    height = models.PositiveIntegerField()
    captured_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "digest"], name="one_source_per_content")
        ]

    def __str__(self) -> str:
        return self.path
