"""The flags that need the image model."""

from compute.progress import Progress
from storyapp.models import Collection
from storyapp.services.embeddings import clip_embeddings
from storyapp.services.library import listed_clips


def screen_clips(collection: Collection, progress: Progress) -> None:
    clip_embeddings(listed_clips(collection), progress)
