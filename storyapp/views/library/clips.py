from collections.abc import Callable
from pathlib import Path

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render

from compute.errors import UserError
from storyapp.forms.library import ClipForm
from storyapp.models import Clip
from storyapp.services.accounts.access import get_visible
from storyapp.services.editing.transcripts import transcript_of
from storyapp.services.editing.words.corrections import LONGEST_CORRECTION
from storyapp.services.library.browsing import ClipFilter, clips_in_order, select_clips
from storyapp.services.library.clips import correct_clip
from storyapp.services.media.frames import clip_frame
from storyapp.services.media.playback import clip_preview, clip_video
from storyapp.views.files import send_file
from storyapp.views.library.describing import describing_offer
from storyapp.views.notices import errors_as_messages

SIMILAR_CLIPS = 10


def clip_page(request: HttpRequest, pk: int) -> HttpResponse:
    clip = visible_clip(request, pk)
    form = ClipForm(clip, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with errors_as_messages(request):
            correct_clip(clip, **form.changes())
            messages.success(request, "Your changes were saved.")
            return redirect(clip)
    collection = clip.collection
    similar = clips_in_order(collection, select_clips(collection, ClipFilter(like=clip))[:SIMILAR_CLIPS])
    context = {"collection": collection, "clip": clip, "form": form, "similar": similar}
    context |= {"transcript": transcript_of(clip), "longest_correction": LONGEST_CORRECTION}
    context["offer"] = describing_offer(collection, clip)
    return render(request, "storyapp/clip.html", context)


def thumbnail(request: HttpRequest, pk: int) -> HttpResponseBase:
    return _send(request, pk, clip_frame, "image/jpeg")


def preview(request: HttpRequest, pk: int) -> HttpResponseBase:
    return _send(request, pk, clip_preview, "video/mp4")


def video(request: HttpRequest, pk: int) -> HttpResponseBase:
    return _send(request, pk, clip_video, "video/mp4")


def _send(request: HttpRequest, pk: int, make: Callable[[Clip], Path], content_type: str) -> HttpResponseBase:
    try:
        return send_file(request, make(visible_clip(request, pk)), content_type)
    except UserError as error:
        raise Http404(str(error)) from error


def visible_clip(request: HttpRequest, pk: int) -> Clip:
    return get_visible(request.user, Clip.objects.select_related("source", "collection"), pk=pk)
