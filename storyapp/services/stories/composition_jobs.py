"""Composing as work for a worker, asked for by a page or the API."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet

from compute.errors import UserError
from compute.progress import Progress
from storyapp.jobs.queue import enqueue
from storyapp.models import Collection, Job, Story
from storyapp.services.editing.render import render_stories
from storyapp.services.signals.downloads import signal_models
from storyapp.services.signals.times_and_places import update_times_and_places
from storyapp.services.stories.composition import ClipSet, OrderRequest, compose


def order_request(collection: Collection, use_own_weights: bool = False, **asked: Any) -> OrderRequest:
    """Pages and the API choose among the weights here; they never name a file."""
    if not use_own_weights:
        return OrderRequest(**asked)
    if not collection.weights_path.exists():
        raise UserError(f"No weights have been trained on {collection} yet.")
    return OrderRequest(**asked, weights=str(collection.weights_path))


def order_models(*method_keys: str) -> list[str]:
    return signal_models([signal for key in method_keys for signal in OrderRequest(key).chosen.signals])


def _job_arguments(request: OrderRequest) -> dict[str, Any]:
    """No path, since the installation or the data folder may move while the job waits."""
    asked = {"method": request.chosen.key, "seed": request.seed, "options": request.options}
    return asked | {"use_own_weights": request.has_own_weights}


def other_orders(story: Story) -> QuerySet[Story]:
    first = story.origin_id or story.pk
    return (
        Story.objects.with_current().filter(Q(pk=first) | Q(origin=first)).exclude(pk=story.pk).order_by("pk")
    )


def stored_clip_set(story_id: int) -> ClipSet:
    if story := Story.objects.with_current().filter(pk=story_id).first():
        return ClipSet.of_story(story)
    raise UserError("The story was removed before it could be reordered.")


def start_reordering(story: Story, request: OrderRequest) -> Job:
    ClipSet.of_story(story)
    collection = story.run.collection
    return enqueue(
        reorder_story,
        f"Reordering {story}: {request.chosen.label}",
        lane=Job.Lane.FOOTAGE,
        scope=collection,
        collection_id=collection.pk,
        story_id=story.pk,
        **_job_arguments(request),
    )


def start_composing(
    collection: Collection, clip_ids: Sequence[int], title: str, request: OrderRequest
) -> Job:
    clip_set = ClipSet.of_clips(collection, clip_ids, title)
    return enqueue(
        compose_clips,
        f"Composing {clip_set.edit.title}: {request.chosen.label}",
        lane=Job.Lane.FOOTAGE,
        scope=collection,
        collection_id=collection.pk,
        clip_ids=list(clip_ids),
        title=title,
        **_job_arguments(request),
    )


def reorder_story(progress: Progress, collection_id: int, story_id: int, **request: Any) -> dict[str, int]:
    collection = Collection.objects.get(pk=collection_id)
    return _finished_story(
        collection, stored_clip_set(story_id), order_request(collection, **request), progress
    )


def compose_clips(
    progress: Progress, collection_id: int, clip_ids: list[int], title: str, **request: Any
) -> dict[str, int]:
    collection = Collection.objects.get(pk=collection_id)
    clip_set = ClipSet.of_clips(collection, clip_ids, title)
    return _finished_story(collection, clip_set, order_request(collection, **request), progress)


def _finished_story(
    collection: Collection, clip_set: ClipSet, request: OrderRequest, progress: Progress
) -> dict[str, int]:
    update_times_and_places(collection, progress)
    stories = compose(collection, [clip_set], request, progress).stories.all()
    render_stories(stories, progress)
    return {"story": stories.get().pk}
