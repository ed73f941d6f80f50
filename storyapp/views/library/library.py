from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from compute.errors import UserError
from compute.models.downloads import download_notice
from compute.signals.picture import PICTURE
from storyapp.forms.library import SelectionForm
from storyapp.models import Collection
from storyapp.services.accounts.access import get_visible
from storyapp.services.library.browsing import clips_in_order, select_clips
from storyapp.services.library.search import await_query
from storyapp.services.library.spoken import start_transcribing_library, with_spoken_matches
from storyapp.services.signals.context import signal_context
from storyapp.services.signals.downloads import first_film_models
from storyapp.services.signals.store import has_value
from storyapp.views.library.describing import describing_offer

CLIPS_PER_PAGE = 60
# A warm worker answers well within this. After it the page says so and asks again.
SEARCH_WAIT_SECONDS = 2


def library(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)
    counts = collection.clips.aggregate(
        total=Count("pk"), unsearchable=Count("pk", Q(~has_value(PICTURE, signal_context())))
    )
    form = SelectionForm(collection, request.GET)
    context: dict[str, Any] = {"collection": collection, "form": form, "counts": counts}
    if counts["total"]:
        context["offer"] = describing_offer(collection)
    else:
        context["download_notice"] = download_notice(first_film_models(), "At most, making the first film")
    if form.is_valid():
        context |= _results(collection, form, request.GET.get("page"))
    return render(request, "storyapp/library.html", context)


def _results(collection: Collection, form: SelectionForm, page_number: str | None) -> dict[str, Any]:
    selection = form.selection()
    try:
        if selection.search and not await_query(selection.search, SEARCH_WAIT_SECONDS):
            return {"is_waiting": True}
    except UserError as error:
        form.add_error(None, str(error))
        return {}
    page = Paginator(select_clips(collection, selection), CLIPS_PER_PAGE).get_page(page_number)
    return {
        "selection": selection,
        "page": page,
        "page_numbers": page.paginator.get_elided_page_range(page.number, on_each_side=2, on_ends=1),
        "clips": with_spoken_matches(clips_in_order(collection, list(page)), selection.search),
        "is_transcribing": selection.search and start_transcribing_library(collection),
    }
