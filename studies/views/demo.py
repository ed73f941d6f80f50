from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from compute.models.downloads import download_notice
from compute.signals.picture import PICTURE
from compute.signals.subject import SUBJECT
from storyapp.models import Collection, Story
from storyapp.services.accounts.access import owner_for
from storyapp.services.signals.downloads import signal_models
from storyapp.views.notices import errors_as_messages
from studies.services.demo.building import sample_album, sample_study, start_demo

SHOWN_STORIES = 3


def demo(request: HttpRequest) -> HttpResponse:
    # The admins share one demo.
    owner = None if request.user.is_superuser else owner_for(request.user)
    if request.method == "POST":
        with errors_as_messages(request):
            start_demo(owner)
        return redirect("demo")
    album = sample_album(owner)
    context = _demo_context(album) if album else {}
    context["download_notice"] = download_notice(signal_models([PICTURE, SUBJECT]))
    return render(request, "studies/demo.html", context)


def _demo_context(album: Collection) -> dict[str, Any]:
    stories = Story.objects.filter(run__collection=album, origin=None).with_current()
    return {
        "collection": album,
        "is_building": bool(album.jobs.to_show()),
        "stories": stories[:SHOWN_STORIES],
        "study": sample_study(album),
    }
