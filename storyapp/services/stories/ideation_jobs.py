"""The long work that pages, the API and `serve` hand to a worker."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from compute.errors import UserError
from compute.ideation.ideate import has_enough_clips
from compute.ideation.methods import method_named
from compute.progress import Progress
from compute.story import MIN_CLIPS
from storyapp.jobs.queue import enqueue
from storyapp.models import Collection, Job, Run
from storyapp.services.editing.render import render_run
from storyapp.services.library.clips import usable_clips
from storyapp.services.library.ingest import ingest
from storyapp.services.library.spoken import start_transcribing_library
from storyapp.services.llm.approval import Approval, approve, approved_budget
from storyapp.services.llm.assistants import assistant_for
from storyapp.services.llm.remote import is_remote
from storyapp.services.media.footage import check_paths
from storyapp.services.stories.drafts import draft_stories
from storyapp.services.stories.early_film import join_early_film, make_early_film
from storyapp.services.stories.estimates import ideation_estimate
from storyapp.services.stories.ideation import propose_stories
from storyapp.services.stories.requests import IdeationRequest, story_clips
from storyapp.services.stories.runs import shown_clip_ids


def start_ingest(collection: Collection, paths: Sequence[Path], *, renders_all: bool = False) -> Job:
    check_paths(paths)
    return enqueue(
        footage_to_stories,
        "Turning footage into stories",
        lane=Job.Lane.FOOTAGE,
        scope=collection,
        collection_id=collection.pk,
        paths=[str(path) for path in paths],
        renders_all=renders_all,
    )


def start_ideation(
    collection: Collection,
    request: IdeationRequest,
    approval: Approval | None = None,
    *,
    renders_all: bool = False,
) -> Job:
    """Raises ApprovalNeeded, which holds the estimate, where something would go to a remote model."""
    request.clips(collection)
    request.steering(collection)
    approval = approve(ideation_estimate(collection, request), approval)
    method = method_named(request.method)
    is_quick = not (
        request.brief.narrate or is_remote() or any(each.uses_assistant for each in method.signals)
    )
    return enqueue(
        ideate_and_render,
        f"Proposing stories: {method.label}",
        lane=Job.Lane.FOOTAGE if is_quick else Job.Lane.SLOW,
        scope=collection,
        collection_id=collection.pk,
        approval=approval,
        renders_all=renders_all,
        **asdict(request),
    )


def footage_to_stories(
    progress: Progress, collection_id: int, paths: list[str], renders_all: bool = False
) -> None:
    collection = Collection.objects.get(pk=collection_id)
    make_early_film(collection, paths, progress)
    ingest(collection, paths, progress)
    # Transcribing is queued even if no story can be made, since search needs it.
    try:
        if has_enough_clips(list(usable_clips(collection)[:MIN_CLIPS])):
            join_early_film(run := _first_stories(collection, progress))
            render_run(run, progress, renders_all=renders_all)
        elif not collection.clips.exists():
            raise UserError("None of the files gave a clip. The reasons are listed under Clips.")
    finally:
        start_transcribing_library(collection)


def _first_stories(collection: Collection, progress: Progress) -> Run:
    """Footage that a run has seen gets no new one, so a restart repeats no work and hides no edits."""
    newest = max(story_clips(collection), key=lambda clip: clip.pk)
    runs = collection.runs.filter(is_early=False)
    runs = runs if is_remote() else runs.filter(is_draft=False)
    showing = (run for run in runs if newest.pk in shown_clip_ids(run.stories.all()))
    if seen := runs.filter(unused_clips=newest).first() or next(showing, None):
        return seen
    if is_remote():
        # Nobody has seen an estimate, so this stops at the drafts, which send nothing.
        return draft_stories(collection, progress)
    return propose_stories(collection, IdeationRequest(), assistant_for(collection, progress), progress)


def ideate_and_render(
    progress: Progress, collection_id: int, approval: Approval | None, renders_all: bool = False, **asked: Any
) -> dict[str, int]:
    collection, request = Collection.objects.get(pk=collection_id), IdeationRequest(**asked)
    budget = approved_budget(ideation_estimate(collection, request), approval)
    run = propose_stories(collection, request, assistant_for(collection, progress, budget), progress)
    render_run(run, progress, renders_all=renders_all)
    return {"ideation": run.pk, "tokens": budget.spent}
