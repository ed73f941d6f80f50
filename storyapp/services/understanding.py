"""VISIAR's first stage: what each clip shows. A person's corrections are never overwritten."""

from collections.abc import Sequence
from dataclasses import asdict

from compute.asset import Asset
from compute.language.assistant import Assistant
from compute.progress import Progress
from storyapp.models import Clip
from storyapp.services.embeddings import clip_embeddings
from storyapp.services.pictures import clip_frames


def as_assets(clips: Sequence[Clip], progress: Progress) -> list[Asset]:
    return [
        Asset(
            id=clip.pk,
            frames=tuple(clip_frames(clip)),
            embedding=embedding,
            description=clip.description,
            tags=tuple(clip.tags),
            verbs=tuple(verb for _, verb, _ in clip.understanding.get("actions", []) if verb),
        )
        for clip, embedding in zip(clips, clip_embeddings(clips, progress), strict=True)
    ]


def describe_clips(clips: Sequence[Clip], assistant: Assistant, progress: Progress) -> None:
    missing = [clip for clip in clips if not clip.description]
    for clip, description in zip(missing, assistant.describe(as_assets(missing, progress)), strict=True):
        Clip.objects.filter(pk=clip.pk, description="").update(description=description)
        clip.refresh_from_db(fields=["description"])


def tag_clips(clips: Sequence[Clip], assistant: Assistant, progress: Progress) -> None:
    missing = [clip for clip in clips if not clip.understanding]
    for clip, tags in zip(missing, assistant.tag(as_assets(missing, progress)), strict=True):
        row = Clip.objects.filter(pk=clip.pk)
        row.update(understanding=asdict(tags))
        row.filter(tags=[]).update(tags=tags.without_verbs)
        clip.refresh_from_db(fields=["tags", "understanding"])
