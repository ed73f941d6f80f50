"""The Orders tab: composing chosen clips, and training."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render

from compute.composition.training.options import training_options
from compute.models.downloads import download_notice
from storyapp.forms.composition import ComposeForm, TrainingForm
from storyapp.models import Collection
from storyapp.services.accounts.access import get_visible
from storyapp.services.library.clips import usable_clips
from storyapp.services.signals.context import semantic_model_name
from storyapp.services.stories.composition_jobs import start_composing
from storyapp.services.stories.training import own_card, start_training
from storyapp.views.files import send_file
from storyapp.views.notices import applied

# Below Django's limit on the fields of one request.
CLIPS_PER_PAGE = 400


def compose(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)
    form = ComposeForm(collection, (request.POST or request.GET).get("method"), request.POST or None)

    def start() -> None:
        clip_ids = [clip.pk for clip in form.cleaned_data["clips"]]
        start_composing(collection, clip_ids, form.cleaned_data["title"], form.order_request())

    if applied(form, start):
        return redirect("stories", pk)
    page = Paginator(usable_clips(collection), CLIPS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"collection": collection, "form": form, "page": page, "ticked": request.POST.getlist("clips")}
    return render(request, "storyapp/compose.html", context)


def training(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)
    form = TrainingForm(request.POST or None)
    if applied(form, lambda: start_training(collection, training_options(form.cleaned_data))):
        return redirect("training", pk)
    context = {
        "collection": collection,
        "form": form,
        "card": own_card(collection),
        "download_notice": download_notice([semantic_model_name()], "Training"),
    }
    return render(request, "storyapp/training.html", context)


def weights(request: HttpRequest, pk: int) -> HttpResponseBase:
    return send_file(
        request, get_visible(request.user, Collection, pk=pk).weights_path, "application/octet-stream"
    )
