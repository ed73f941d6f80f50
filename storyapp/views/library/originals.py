"""Files on the server's own disk: adding them, and mending what went wrong with them."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from storyapp.models import Collection
from storyapp.services.accounts.access import get_visible
from storyapp.services.editing.lost_clips import forget_lost_sources
from storyapp.services.library.missing import start_finding
from storyapp.services.library.server_paths import server_path
from storyapp.services.library.uploads import dismiss_skipped_files
from storyapp.services.media.originals import check_originals, lost_sources
from storyapp.services.stories.ideation_jobs import start_ingest
from storyapp.views.notices import errors_as_messages

FILES_LISTED = 500


def problems(request: HttpRequest, pk: int) -> HttpResponse:
    """Fetched after the page, since looking at every original can be slow on a network drive."""
    collection = get_visible(request.user, Collection, pk=pk)
    check_originals(collection)
    context = {
        "collection": collection,
        "lost": Paginator(lost_sources(collection), FILES_LISTED).page(1),
        "skipped": Paginator(collection.skipped_files.all(), FILES_LISTED).page(1),
    }
    return render(request, "storyapp/_problems.html", context)


@require_POST
def add_folder(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)
    with errors_as_messages(request):
        start_ingest(collection, [server_path(request.user, request.POST.get("path", ""))])
    return redirect(collection)


@require_POST
def find(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)
    with errors_as_messages(request):
        start_finding(collection, server_path(request.user, request.POST.get("path", "")))
    return redirect(collection)


@require_POST
def forget(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)
    forget_lost_sources(collection)
    return redirect(collection)


@require_POST
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)
    dismiss_skipped_files(collection)
    return redirect(collection)
