"""Tells the first event of much new footage at once, so that a film plays while the rest is read."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet

from compute.arc.events.event import MAIN_EVENT_FILES, MOST
from compute.errors import UserError
from compute.progress import Progress
from storyapp.models import Collection, Run, Story
from storyapp.services.editing.render import start_render
from storyapp.services.editing.versions import version_numbered
from storyapp.services.library.events import collection_events
from storyapp.services.library.ingest import ingest
from storyapp.services.llm.assistants import local_assistant
from storyapp.services.signals.context import signal_context
from storyapp.services.stories.ideation import propose_stories
from storyapp.services.stories.requests import IdeationRequest
from storyapp.services.stories.runs import shown_clip_ids

# A story that spans less of the early one tells only a part of its event, such as one day.
SPANNED_SHARE = 0.7
NOTE = '"{title}" was made before all the footage had been read.'


def make_early_film(collection: Collection, paths: Sequence[str], progress: Progress) -> None:
    """A job that was stopped and goes on makes no second one. It sends nothing to a remote model."""
    from storyapp.services.library.first_event import first_event_files

    if collection.early_stories or not (files := first_event_files(collection, paths, progress)):
        return

    def report(stage: str, done: int, total: int) -> None:
        progress(f"First event: {stage[0].lower()}{stage[1:]}", done, total)

    new = {clip.pk for clip in ingest(collection, files, report).clips}
    for event in collection_events(collection, signal_context(report)):
        if sum(clip.id in new for clip in event.clips) >= MAIN_EVENT_FILES:
            request = IdeationRequest(count=1, event=event.clips[0].id)
            # Too few of its clips may be usable.
            with suppress(UserError):
                assistant = local_assistant(collection, report)
                run = propose_stories(collection, request, assistant, report, is_early=True)
                start_render(run.stories.get())
                return


def join_early_film(run: Run) -> None:
    """It takes the place of this run's story of the same footage, if there is one, and is never changed."""
    for early in run.collection.early_stories:
        repeats = _repeats_of(early, run)
        with transaction.atomic():
            home = early.run
            # A person may have edited the repeat since.
            if repeat := repeats.exclude(versions__number__gt=1).first():
                home = _replace(repeat, early)
            notes = [*home.notes, NOTE.format(title=early.title)]
            Run.objects.filter(pk=home.pk).update(is_early=False, notes=notes)


def _replace(repeat: Story, early: Story) -> Run:
    """Gives the run that the early story is in afterwards."""
    run, freed = repeat.run, _proposed_ids(repeat)
    repeat.delete()
    # Drafts are deleted in their turn, so it does not move among them.
    if not run.is_draft:
        Story.objects.filter(pk=early.pk).update(run=run, rank=repeat.rank)
        early.run.delete()
    shown = shown_clip_ids(run.stories.all())
    run.unused_clips.remove(*shown)
    run.unused_clips.add(*run.collection.clips.filter(pk__in=freed - shown))
    return early.run if run.is_draft else run


def _repeats_of(early: Story, run: Run) -> QuerySet[Story]:
    """At most one: the best story that was chosen from the same clips of the same event, from end to end."""
    shots = _proposed_ids(early)
    read = {*shots, *early.run.unused_clips.values_list("pk", flat=True)}
    events = collection_events(run.collection, signal_context())
    orders = [[clip.id for clip in event.clips] for event in events]
    order = max(orders, key=lambda ids: len(shots.intersection(ids)), default=[])
    told = read.intersection(order)
    for story in run.stories.with_current().order_by("rank"):
        places = [order.index(pk) for pk in story.edit.clip_ids if pk in told]
        spanned = shots.intersection(order[min(places) : max(places) + 1] if places else [])
        if len(places) >= MOST * len(story.edit.clip_ids) and len(spanned) >= SPANNED_SHARE * len(shots):
            return run.stories.filter(pk=story.pk)
    return run.stories.none()


def _proposed_ids(story: Story) -> set[int]:
    return set(version_numbered(story, 1).edit.clip_ids)
