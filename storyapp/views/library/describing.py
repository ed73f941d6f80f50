"""The Describe buttons of the library, Topics and a clip's page."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from compute.models.downloads import download_notice
from storyapp.models import Clip, Collection
from storyapp.services.accounts.access import get_visible
from storyapp.services.llm.approval import ApprovalNeeded
from storyapp.services.signals.describing import DescribeRequest, is_describing, start_describing
from storyapp.services.signals.downloads import signal_models
from storyapp.views.approval import approval_page, posted_approval
from storyapp.views.notices import errors_as_messages


def describing_offer(collection: Collection, clip: Clip | None = None) -> dict[str, Any] | None:
    """For `_describe.html`. None if no clip lacks a description or tags, or a job is writing them."""
    plain = DescribeRequest(collection, [clip.pk] if clip else None)
    tagged = replace(plain, with_tags=True)
    if is_describing(collection) or not tagged.clips().exists():
        return None
    undescribed, first = plain.clips().count(), signal_models(plain.signals)
    further = [name for name in signal_models(tagged.signals) if name not in first]
    return {
        "address": reverse("clip-describe", args=[clip.pk])
        if clip
        else reverse("describe", args=[collection.pk]),
        "undescribed": undescribed,
        "notices": [
            download_notice(first if undescribed else [], "Describing"),
            download_notice(further, "Tagging"),
        ],
    }


def describe_collection(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)
    origin = reverse("topics" if "topics" in request.GET else "library", args=[pk])
    return _describe(request, DescribeRequest(collection), origin)


def describe_clip(request: HttpRequest, pk: int) -> HttpResponse:
    clip = get_visible(request.user, Clip, pk=pk)
    return _describe(request, DescribeRequest(clip.collection, [pk]), clip.get_absolute_url())


def _describe(request: HttpRequest, asked: DescribeRequest, origin: str) -> HttpResponse:
    """A GET is the way back from the page that asks for approval."""
    if request.method == "POST":
        with errors_as_messages(request):
            try:
                start_describing(replace(asked, with_tags="tags" in request.POST), posted_approval(request))
            except ApprovalNeeded as need:
                return approval_page(request, need.estimate)
    return redirect(origin)
