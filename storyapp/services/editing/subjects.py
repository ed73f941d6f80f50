"""Finds the subjects that an edit's framing follows. Workers and commands do it; pages ask a worker."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from django.utils import timezone

from compute.edit import Edit
from compute.errors import UserError
from compute.progress import Progress
from compute.render.framing.plan import needs_subject
from compute.render.timeline import Segment, frame_size
from compute.signals.subject import SUBJECT
from storyapp.jobs.queue import enqueue
from storyapp.jobs.registry import task_name
from storyapp.models import Clip, Collection, Job, JobState
from storyapp.services.editing.edits import clips_by_id
from storyapp.services.editing.segments import segments_of
from storyapp.services.media.originals import original_path, present_clips
from storyapp.services.signals.assets import due_clips, ensure_signals
from storyapp.services.signals.context import signal_context
from storyapp.services.signals.store import stored_values
from storyapp.services.waiting import wait_until

# The exports that hold the framing.
FRAMED_KINDS = {"film", "storyboard", "xml", "otio"}
# So that a page that keeps asking does not repeat a job that failed.
RETRY_AFTER = timedelta(minutes=1)
WAIT_SECONDS = 20


def framed_segments(edit: Edit, clips: Mapping[int, Clip]) -> list[Segment]:
    """With the subjects that they need, where those have been found."""
    needing = _needing_subjects(edit, clips)
    found = stored_values(SUBJECT, needing, signal_context())
    pairs = zip(edit.clips, segments_of(edit.clips, clips), strict=True)
    return [replace(segment, subject=found.get(part.id)) for part, segment in pairs]


def find_subjects(edit: Edit, collection: Collection, progress: Progress) -> None:
    if clip_ids := _due_ids(edit, collection):
        find_clips_subjects(progress, collection.pk, clip_ids)


def find_clips_subjects(progress: Progress, collection_id: int, clip_ids: Sequence[int]) -> None:
    clips = list(present_clips(Collection.objects.get(pk=collection_id)).filter(pk__in=clip_ids))
    for clip in clips:
        original_path(clip)
    ensure_signals(clips, [SUBJECT], signal_context(progress))


def request_subjects(edit: Edit, collection: Collection) -> Job | None:
    """The job that is finding those that are missing, or that has just failed to."""
    if not (clip_ids := _due_ids(edit, collection)):
        return None
    jobs = collection.jobs.filter(task=task_name(find_clips_subjects))
    jobs.exclude(state__in=Job.UNFINISHED).filter(created_at__lt=timezone.now() - RETRY_AFTER).delete()
    for job in jobs.exclude(state=JobState.DONE):
        if set(clip_ids) <= set(job.arguments["clip_ids"]):
            return job
    asked = {"collection_id": collection.pk, "clip_ids": clip_ids}
    return enqueue(find_clips_subjects, SUBJECT.stage, lane=Job.Lane.QUICK, scope=collection, **asked)


def await_subjects(edit: Edit, collection: Collection) -> None:
    """For a page that gives a file, which must not be framed otherwise than the film."""

    def are_found() -> bool:
        if (job := request_subjects(edit, collection)) and job.state == JobState.FAILED:
            raise UserError(job.error)
        return job is None

    if not wait_until(are_found, WAIT_SECONDS):
        raise UserError("The clips' subjects are still being found. Try again in a moment.")


def _due_ids(edit: Edit, collection: Collection) -> list[int]:
    if not (needing := _needing_subjects(edit, clips_by_id(collection, edit.clip_ids))):
        return []
    present = list(present_clips(collection).filter(pk__in=[clip.pk for clip in needing]))
    return sorted(clip.pk for clip in due_clips(SUBJECT, present, signal_context()))


def _needing_subjects(edit: Edit, clips: Mapping[int, Clip]) -> list[Clip]:
    frame, fit = frame_size(edit.finish.shape, edit.finish.resolution), edit.finish.fit
    automatic = {clips[part.id] for part in edit.clips if not part.framing}
    return [
        clip
        for clip in automatic
        if needs_subject((clip.source.width, clip.source.height), clip.is_photo, frame, fit)
    ]
