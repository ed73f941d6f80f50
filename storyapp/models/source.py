from pathlib import Path

from django.db import models


class Source(models.Model):
    """An original file, which is only ever read. Its content, not its path, says which one it is."""

    class State(models.TextChoices):
        PRESENT = "present"
        MISSING = "missing", "Moved or deleted"
        REPLACED = "replaced", "Replaced by other content"

    collection = models.ForeignKey("Collection", models.CASCADE, related_name="sources")
    path = models.TextField()
    folder = models.TextField(editable=False, help_text="The path's parent, for filtering.")
    digest = models.CharField(max_length=64, db_index=True)
    size = models.PositiveBigIntegerField(default=0)
    modified_ns = models.BigIntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.PRESENT)
    is_photo = models.BooleanField(default=False)
    width = models.PositiveIntegerField(help_text="As shown, after rotation and pixel shape.")
    height = models.PositiveIntegerField()
    captured_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "digest"], name="one_source_per_content")
        ]

    def __str__(self) -> str:
        return self.path

    @property
    def name(self) -> str:
        return Path(self.path).name

    @property
    def is_present(self) -> bool:
        return self.state == self.State.PRESENT


class SkippedFile(models.Model):
    """A file that could not become clips. It is listed until it can, or is dismissed."""

    collection = models.ForeignKey("Collection", models.CASCADE, related_name="skipped_files")
    path = models.TextField()
    reason = models.TextField()

    class Meta:
        ordering = ["path"]
        constraints = [models.UniqueConstraint(fields=["collection", "path"], name="one_reason_per_file")]

    def __str__(self) -> str:
        return self.path

    @property
    def name(self) -> str:
        return Path(self.path).name
