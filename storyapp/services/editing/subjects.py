"""Finds the subjects that an edit's framing follows. Workers and commands do it; pages ask a worker.

Decoding takes most of the time, so only the seconds of a clip that the film can show are searched.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from compute.edit import PLAIN, Edit
from compute.errors import UserError
from compute.progress import Progress
from compute.render.finishing.pace import MOST_ADDED_SECONDS
from compute.render.framing.plan import needs_subject
from compute.render.framing.subject import Subject
from compute.render.timeline import Segment, frame_size
from compute.signals.store import signal_values
from compute.signals.subject import SUBJECT
from storyapp.jobs.queue import enqueue
from storyapp.jobs.registry import task_name
from storyapp.models import Clip, Collection, Job, JobState, Story
from storyapp.services.editing.edits import clips_by_id
from storyapp.services.editing.segments import segments_of
from storyapp.services.media.originals import original_path, present_clips
from storyapp.services.signals.assets import as_asset, due_clips
from storyapp.services.signals.context import signal_context
from storyapp.services.signals.store import DatabaseStore, values_of_any_excerpt
from storyapp.services.waiting import wait_until

# The exports that hold the framing.
FRAMED_KINDS = {"film", "storyboard", "xml", "otio"}
# So that a page that keeps asking does not repeat a job that failed.
RETRY_AFTER = timedelta(minutes=1)
WAIT_SECONDS = 20
# A subject serves this far beyond the seconds that were searched, so that a small trim needs no new search.
SLACK_SECONDS = 0.5
# From this share of a clip on, all of it is searched, which serves every later trim.
MOST_OF_CLIP = 0.75


class _Search(NamedTuple):
    clip_id: int
    start: float
    end: float


def framed_segments(edit: Edit, clips: Mapping[int, Clip]) -> list[Segment]:
    """With the subjects that they need, where those have been found."""
    found = _found(_searches(edit, clips))
    pairs = zip(edit.clips, segments_of(edit.clips, clips), strict=True)
    return [replace(segment, subject=found.get(part.id)) for part, segment in pairs]


def find_subjects(edit: Edit, collection: Collection, progress: Progress) -> None:
    if searches := _due(edit, collection):
        find_clips_subjects(progress, collection.pk, searches)


def find_clips_subjects(progress: Progress, collection_id: int, searches: Sequence[_Search]) -> None:
    ranges = {pk: (start, end) for pk, start, end in searches}
    clips = list(present_clips(Collection.objects.get(pk=collection_id)).filter(pk__in=ranges))
    assets = []
    for clip in clips:
        original_path(clip)
        start, end = ranges[clip.pk]
        assets.append(replace(as_asset(clip), excerpt=replace(clip.excerpt, start=start, end=end)))
    context = signal_context(progress)
    signal_values(SUBJECT, assets, context, DatabaseStore(clips, context))


def request_subjects(story: Story) -> Job | None:
    """The job that is finding those that are missing, or that has just failed to."""
    collection = story.run.collection
    if not (searches := _due(story.edit, collection)):
        return None
    jobs = collection.jobs.filter(task=task_name(find_clips_subjects))
    jobs.exclude(state__in=Job.UNFINISHED).filter(created_at__lt=timezone.now() - RETRY_AFTER).delete()
    for job in jobs.exclude(state=JobState.DONE):
        asked = [_Search(*each) for each in job.arguments["searches"]]
        if all(any(_serves(each, search) for each in asked) for search in searches):
            return job
    arguments = {"collection_id": collection.pk, "searches": searches}
    return enqueue(find_clips_subjects, SUBJECT.stage, lane=_lane(story), scope=collection, **arguments)


def _lane(story: Story) -> Job.Lane:
    """A second worker with this model takes 400 MB, so the render lane's does it, unless it is busy.

    A render of this version causes no wait, since it starts by finding the same subjects.
    """
    waiting = Job.objects.filter(lane=Job.Lane.RENDER, state__in=Job.UNFINISHED)
    own = waiting.filter(arguments__story_id=story.pk, created_at__gte=story.current.created_at)
    others = waiting.exclude(pk__in=own).exclude(task=task_name(find_clips_subjects))
    return Job.Lane.QUICK if others.exists() else Job.Lane.RENDER


def await_subjects(story: Story) -> None:
    """For a page that gives a file, which must not be framed otherwise than the film."""

    def are_found() -> bool:
        if (job := request_subjects(story)) and job.state == JobState.FAILED:
            raise UserError(job.error)
        return job is None

    if not wait_until(are_found, WAIT_SECONDS):
        raise UserError("The clips' subjects are still being found. Try again in a moment.")


def _due(edit: Edit, collection: Collection) -> list[_Search]:
    if not (searches := _searches(edit, clips_by_id(collection, edit.clip_ids))):
        return []
    present = list(present_clips(collection).filter(pk__in=[clip.pk for clip in searches]))
    lacking = {clip: searches[clip] for clip in due_clips(SUBJECT, present, signal_context())}
    found = _found(lacking)
    return sorted(search for search in lacking.values() if search.clip_id not in found)


def _found(searches: Mapping[Clip, _Search]) -> dict[int, Subject]:
    """By clip id. The oldest that serves is taken, so that a later search changes no story's framing."""
    clips = {clip.pk: clip for clip in searches}
    found: dict[int, Subject] = {}
    for pk, subject in values_of_any_excerpt(SUBJECT, searches, signal_context()):
        if clips[pk].is_photo or _serves(_Search(pk, subject[0].time, subject[-1].time), searches[clips[pk]]):
            found.setdefault(pk, subject)
    return found


def _serves(done: _Search, wanted: _Search) -> bool:
    is_inside = done.start - SLACK_SECONDS <= wanted.start and wanted.end <= done.end + SLACK_SECONDS
    return done.clip_id == wanted.clip_id and is_inside


def _searches(edit: Edit, clips: Mapping[int, Clip]) -> dict[Clip, _Search]:
    finish, shown = edit.finish, dict[Clip, list[float]]()
    frame = frame_size(finish.shape, finish.resolution)
    added = MOST_ADDED_SECONDS if finish.style != PLAIN or finish.on_beat else 0
    for part in edit.clips:
        clip = clips[part.id]
        size = clip.source.width, clip.source.height
        if not part.framing and needs_subject(size, clip.is_photo, frame, finish.fit):
            shown.setdefault(clip, []).extend([part.start, part.end + added])
    return {clip: _search(clip, min(times), max(times)) for clip, times in shown.items()}


def _search(clip: Clip, start: float, end: float) -> _Search:
    start, end = max(start, clip.start), min(end, clip.end)
    is_short = not clip.is_photo and 0 < end - start < MOST_OF_CLIP * (clip.end - clip.start)
    return _Search(clip.pk, start, end) if is_short else _Search(clip.pk, clip.start, clip.end)
