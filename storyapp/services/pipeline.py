"""The long work that pages, the API and `serve` hand to a worker."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from compute.ideation.methods import DEFAULT_METHOD, method_named
from compute.progress import Progress
from storyapp.jobs.queue import enqueue
from storyapp.models import Collection, Ideation, Job, Story
from storyapp.services.assistants import assistant_for
from storyapp.services.drafts import draft_stories
from storyapp.services.footage import check_paths
from storyapp.services.ideation import IdeationRequest, propose_stories, story_clips
from storyapp.services.ingest import ingest
from storyapp.services.stories import render_stories
from storyapp.services.understanding import tag_clips

# The quick method first, so that titled stories come early. A study needs two to compare.
FIRST_METHODS = ["visual", DEFAULT_METHOD]


def start_ingest(collection: Collection, paths: Sequence[Path]) -> Job:
    check_paths(paths)
    return enqueue(
        footage_to_stories,
        "Turning footage into stories",
        collection=collection,
        collection_id=collection.pk,
        paths=[str(path) for path in paths],
    )


def start_ideation(collection: Collection, request: IdeationRequest) -> Job:
    story_clips(collection)
    label = f"Proposing stories: {method_named(request.method).label}"
    return enqueue(
        ideate_and_render, label, collection=collection, collection_id=collection.pk, **asdict(request)
    )


def start_render(story: Story) -> Job:
    collection = story.ideation.collection
    return enqueue(
        render_story, f"Rendering {story}", lane=Job.Lane.QUICK, collection=collection, story_id=story.pk
    )


def footage_to_stories(progress: Progress, collection_id: int, paths: list[str]) -> None:
    collection = Collection.objects.get(pk=collection_id)
    ingest(collection, paths, progress)
    if any(not clip.description for clip in story_clips(collection)):
        draft_stories(collection, progress)
    assistant = assistant_for(collection, progress)
    ideations: list[Ideation] = []
    try:
        for method in FIRST_METHODS:
            ideations.insert(0, propose_stories(collection, IdeationRequest(method), assistant, progress))
    finally:
        # One method finding nothing must not cost the other its films.
        render_stories(Story.objects.filter(ideation__in=ideations), progress)
    tag_clips(story_clips(collection), assistant, progress)


def ideate_and_render(progress: Progress, collection_id: int, **request: Any) -> dict[str, int]:
    collection = Collection.objects.get(pk=collection_id)
    ideation = propose_stories(
        collection, IdeationRequest(**request), assistant_for(collection, progress), progress
    )
    render_stories(ideation.stories.all(), progress)
    return {"ideation": ideation.pk}


def render_story(progress: Progress, story_id: int) -> None:
    render_stories(Story.objects.filter(pk=story_id), progress)
