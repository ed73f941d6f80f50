"""Drops the rendered films whose burnt-in captions are out of date."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from storyapp.models import Clip, Collection, StoryVersion


def captioned_versions(clip: Clip) -> list[StoryVersion]:
    """Those whose film shows the clip with burnt-in captions."""
    captioned = _rendered(clip.collection).filter(edit_json__finish__captions=True)
    return [version for version in captioned if clip.pk in version.edit.clip_ids]


def drop_films(collection: Collection, versions: Sequence[StoryVersion]) -> None:
    """A file that no other version has is deleted at the commit. Launched studies keep their own copies."""
    rendered = _rendered(collection)
    rendered.filter(pk__in=[version.pk for version in versions]).update(video_name="")
    names = {each.video_name for each in versions}.difference(rendered.values_list("video_name", flat=True))

    def delete_files() -> None:
        for name in names:
            (collection.films_folder / name).unlink(missing_ok=True)

    transaction.on_commit(delete_files)


def _rendered(collection: Collection) -> QuerySet[StoryVersion]:
    return StoryVersion.objects.filter(story__run__collection=collection).exclude(video_name="")
