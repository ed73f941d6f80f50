"""A person's corrections of the timeline. Each names a clip, and repeating one changes nothing.

With a `version`, one is refused if the event is no longer as the person saw it.
Each returns the event that then holds the clip.
"""

from collections.abc import Set

from django.db import transaction
from django.db.models import QuerySet

from compute.errors import UserError
from compute.story import MAX_TITLE_LENGTH
from storyapp.models import Clip, Collection
from storyapp.models.clip import HAS_EVENT_MARK
from storyapp.services.library.timeline import CollectionTimeline, TimelineEvent


class EventChanged(UserError):
    def __init__(self) -> None:
        super().__init__("This event was changed elsewhere. Check it as it is now, and try again.")


@transaction.atomic
def rename_event(clip: Clip, name: str, version: str = "") -> TimelineEvent:
    """An empty name brings back the automatic title."""
    event, name = _locked_event(clip), " ".join(name.split())
    if len(name) > MAX_TITLE_LENGTH:
        raise UserError(f"A name can have at most {MAX_TITLE_LENGTH} characters.")
    if name != event.name:
        _check_version(event, version)
        _marked_clips(event).update(event_name="")
        Clip.objects.filter(pk=event.id).update(event_name=name)
    return _afterwards(event, clip)


@transaction.atomic
def split_event(clip: Clip, version: str = "") -> TimelineEvent:
    """Before the clip. Where two events were merged, that undoes the merge."""
    event = _locked_event(clip)
    if event.id != clip.pk:
        _check_version(event, version)
        _set_boundary(clip, event, starts_event=True)
    return _afterwards(event, clip)


@transaction.atomic
def merge_event(clip: Clip, version: str = "") -> TimelineEvent:
    """Joins the event that the clip starts to the one before or, if it was split off, to its other part.

    The earlier name holds. The later one stays on its clip, and returns if the merge is undone.
    """
    event = _locked_event(clip)
    if event.id != clip.pk:
        return event
    _check_version(event, version)
    if not (event.previous or event.is_split_off):
        raise UserError("This is the first event, so there is none to merge it with.")
    _set_boundary(clip, event, starts_event=False)
    return _afterwards(event, clip)


@transaction.atomic
def unmerge_event(clip: Clip, version: str = "") -> TimelineEvent:
    """Parts all the events that were merged into this one."""
    event = _locked_event(clip)
    if event.is_merged:
        _check_version(event, version)
        _marked_clips(event).filter(starts_event=False).update(starts_event=None)
    return _afterwards(event, clip)


def hand_over_marks(collection: Collection, leaving: Set[int]) -> None:
    """Call before clips are deleted. Their marks move to the next clip of their event that stays."""
    marked = {clip.pk: clip for clip in collection.clips.filter(HAS_EVENT_MARK)}
    if marked.keys().isdisjoint(leaving):
        return
    for event in CollectionTimeline(collection).events:
        if not (staying := [pk for pk in event.clip_ids if pk not in leaving]):
            continue
        heir = None
        # Backwards, so that an earlier mark replaces a later one.
        for pk in reversed(event.clip_ids):
            if pk not in leaving:
                heir = pk
            elif clip := marked.get(pk):
                if heir and clip.starts_event is not None:
                    Clip.objects.filter(pk=heir).update(starts_event=clip.starts_event)
                if clip.event_name and clip.event_name == event.name:
                    Clip.objects.filter(pk=heir or staying[0]).update(event_name=clip.event_name)


def _set_boundary(clip: Clip, event: TimelineEvent, *, starts_event: bool) -> None:
    """Taking off the opposite mark is enough, unless the footage has changed since it was made."""
    row = Clip.objects.filter(pk=clip.pk)
    if event.timeline.boundary_marks.get(clip.pk) is (not starts_event):
        row.update(starts_event=None)
        if (_afterwards(event, clip).id == clip.pk) == starts_event:
            return
    row.update(starts_event=starts_event)


def _locked_event(clip: Clip) -> TimelineEvent:
    collection = Collection.objects.select_for_update().get(pk=clip.collection_id)
    return CollectionTimeline(collection).event_of(clip.pk)


def _afterwards(event: TimelineEvent, clip: Clip) -> TimelineEvent:
    return event.timeline.with_new_marks().event_of(clip.pk)


def _check_version(event: TimelineEvent, version: str) -> None:
    if version and version != event.version:
        raise EventChanged


def _marked_clips(event: TimelineEvent) -> QuerySet[Clip]:
    marked = event.timeline.collection.clips.filter(HAS_EVENT_MARK).values_list("pk", flat=True)
    return Clip.objects.filter(pk__in=set(marked).intersection(event.clip_ids))
