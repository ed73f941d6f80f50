"""A collection's timeline, and the page of one event on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from compute.edit import evenly_spaced
from compute.errors import UserError
from storyapp.forms.timeline import EventForm
from storyapp.models import Collection
from storyapp.services.accounts.access import get_visible
from storyapp.services.library.clips import listed_clips
from storyapp.services.library.timeline import Chapter, CollectionTimeline, TimelineEvent
from storyapp.services.stories.requests import IdeationRequest
from storyapp.views.library.clips import visible_clip
from storyapp.views.notices import applied, errors_as_messages
from storyapp.views.stories.stories import propose

ROWS_PER_PAGE = 24
MOST_SMALL_IN_A_ROW = 20
CLIPS_PER_PAGE = 120
# An event's thumbnails are shared among its chapters.
THUMBNAILS = 12
FEWEST_IN_A_CHAPTER = 2


@dataclass(frozen=True)
class Row:
    """One event, or neighbouring small ones."""

    month: date | None
    events: Sequence[TimelineEvent]


def timeline_page(request: HttpRequest, pk: int) -> HttpResponse:
    """`at` is a clip, whose event's page of the timeline is shown."""
    collection = get_visible(request.user, Collection, pk=pk)
    try:
        context = _timeline_view(CollectionTimeline(collection), request)
    except UserError as error:
        context = {"problem": str(error)}
    return render(request, "storyapp/timeline.html", {"collection": collection, **context})


def _timeline_view(timeline: CollectionTimeline, request: HttpRequest) -> dict[str, Any]:
    rows, at = list(_rows(timeline.events)), request.GET.get("at", "")
    pages = {event: 1 + index // ROWS_PER_PAGE for index, row in enumerate(rows) for event in row.events}
    current = next((event for pk, event in timeline.by_clip.items() if str(pk) == at), None)
    number = request.GET.get("page") or (pages[current] if current else 1)
    page = Paginator(rows, ROWS_PER_PAGE).get_page(number)
    months = [next(same) for _, same in groupby(rows, key=lambda row: row.month)]
    return {
        "timeline": timeline,
        "page": page,
        "page_numbers": page.paginator.get_elided_page_range(page.number, on_each_side=2, on_ends=1),
        "months": [{"date": row.month, "page": pages[row.events[0]]} for row in months],
        "current": current,
        "rows": [
            {"month": row.month, "events": [(event, _thumbnails(event)) for event in row.events]}
            for row in page
        ],
    }


def _rows(events: Sequence[TimelineEvent]) -> Iterator[Row]:
    for (month, is_small), same in groupby(events, key=lambda event: (_month(event), event.is_small)):
        run, size = list(same), MOST_SMALL_IN_A_ROW if is_small else 1
        yield from (Row(month, run[start : start + size]) for start in range(0, len(run), size))


def _month(event: TimelineEvent) -> date | None:
    times = event.whole.local_times
    return times[0].date().replace(day=1) if times else None


def _thumbnails(event: TimelineEvent) -> list[tuple[Chapter, list[int]]]:
    return [
        (
            chapter,
            evenly_spaced(chapter.clip_ids, max(FEWEST_IN_A_CHAPTER, THUMBNAILS // len(event.chapters))),
        )
        for chapter in event.chapters
    ]


def event_page(request: HttpRequest, pk: int) -> HttpResponse:
    """Of the event that holds this clip. Every correction is posted here."""
    clip = visible_clip(request, pk)
    collection, timeline_address = clip.collection, reverse("timeline", args=[clip.collection_id])
    form = EventForm(request.POST or None)
    if applied(form, lambda: form.apply(clip)):
        return redirect(f"{timeline_address}?at={clip.pk}#current")
    with errors_as_messages(request):
        event = CollectionTimeline(collection).event_of(clip.pk)
        placed = [(chapter, clip_id) for chapter in event.chapters for clip_id in chapter.clip_ids]
        page = Paginator(placed, CLIPS_PER_PAGE).get_page(request.GET.get("page"))
        clips = listed_clips(collection).in_bulk([clip_id for _, clip_id in page])
        context = {
            "collection": collection,
            "event": event,
            "form": form,
            "page": page,
            "tiles": [{"chapter": chapter, "clip": clips[pk]} for chapter, pk in page if pk in clips],
        }
        return render(request, "storyapp/event.html", context)
    return redirect(timeline_address)


def event_film(request: HttpRequest, pk: int) -> HttpResponse:
    """A GET is the way back from the page that asks for approval."""
    clip = visible_clip(request, pk)
    if request.method == "POST":
        with errors_as_messages(request):
            return propose(request, clip.collection, IdeationRequest(event=clip.pk, count=1))
    return redirect("event", clip.pk)
