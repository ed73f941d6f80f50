from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse

from storyapp.models.access import Owned
from storyapp.models.story import Story


class Collection(Owned):
    name = models.CharField(max_length=200)
    is_demo = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        # Unique by owner, since a clash with a stranger's name would reveal it.
        constraints = [
            models.UniqueConstraint(fields=["owner", "name"], name="one_name_per_owner"),
            models.UniqueConstraint(
                fields=["name"], condition=models.Q(owner=None), name="one_name_among_admins"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("library", args=[self.pk])

    @property
    def early_stories(self) -> list[Story]:
        """The one that was made ahead of the others, until those are there."""
        return list(Story.objects.with_current().filter(run__collection=self, run__is_early=True))

    @property
    def cache_folder(self) -> Path:
        """Everything derived from this footage, so that it goes when the collection does."""
        return Path(settings.CACHE_ROOT, "collections", str(self.pk))

    @property
    def replies_folder(self) -> Path:
        return self.cache_folder / "replies"

    @property
    def films_folder(self) -> Path:
        return self.cache_folder / "stories"

    @property
    def weights_path(self) -> Path:
        """Of the network trained on this footage. Training takes long, so this is not in the cache."""
        return Path(settings.MEDIA_ROOT, "weights", f"collection-{self.pk}.safetensors")

    @property
    def upload_folder(self) -> Path:
        """Originals that arrived through the browser."""
        return Path(settings.MEDIA_ROOT, "uploads", str(self.pk))
