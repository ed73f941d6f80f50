"""Files on the server's own disk: adding them, and mending what went wrong with them."""

import os
from pathlib import Path

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from compute.errors import UserError
from storyapp.jobs.queue import enqueue
from storyapp.models import Collection
from storyapp.services.footage import check_paths
from storyapp.services.missing import find_originals, forget_lost_sources
from storyapp.services.originals import check_originals, lost_sources
from storyapp.services.pipeline import start_ingest
from storyapp.services.uploads import dismiss_skipped_files
from storyapp.views.notices import errors_as_messages


def problems(request: HttpRequest, pk: int) -> HttpResponse:
    """Fetched after the page, since looking at every original can be slow on a network drive."""
    collection = get_object_or_404(Collection, pk=pk)
    check_originals(collection)
    context = {
        "collection": collection,
        "lost": lost_sources(collection),
        "skipped": collection.skipped_files.all(),
    }
    return render(request, "storyapp/_problems.html", context)


@require_POST
def add_folder(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    with errors_as_messages(request):
        start_ingest(collection, [_given_path(request)])
    return redirect(collection)


@require_POST
def find(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    with errors_as_messages(request):
        folder = str(_given_path(request))
        enqueue(find_originals, "Finding originals", collection=collection, collection_id=pk, folder=folder)
    return redirect(collection)


@require_POST
def forget(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    forget_lost_sources(collection)
    return redirect(collection)


@require_POST
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    dismiss_skipped_files(collection)
    return redirect(collection)


def _given_path(request: HttpRequest) -> Path:
    """Naming a path reads the server's disk, which is for its owner alone."""
    if not getattr(request.user, "is_superuser", False):
        raise PermissionDenied
    # File managers copy a path with quotes around it.
    path = Path(os.path.expanduser(request.POST.get("path", "").strip().strip("\"'")))  # noqa: PTH111
    if not path.is_absolute():
        raise UserError("Give the whole path, from the top of the disk or from ~.")
    check_paths([path])
    return path
