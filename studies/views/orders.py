from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from compute.models.downloads import download_notice
from storyapp.models import Collection, Story
from storyapp.services.accounts.access import get_visible, visible
from storyapp.services.stories.composition_jobs import order_models
from storyapp.views.notices import applied
from studies.forms.orders import CompareOrdersForm
from studies.services.design.order_comparison import (
    MOST_SETS,
    USUAL_METHODS,
    order_studies,
    reorderable,
    start_comparing_orders,
)

TICKED_AT_FIRST = 5


def compare_orders(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)
    form = CompareOrdersForm(collection, request.POST or None)
    if applied(form, lambda: start_comparing_orders(collection, **form.cleaned_data)):
        return redirect("compare-orders", pk)
    originals = Story.objects.filter(run__collection=collection, origin=None)
    stories = list(originals.with_current()[:MOST_SETS])
    first = [str(story.pk) for story in reorderable(collection, stories)[:TICKED_AT_FIRST]]
    context = {
        "collection": collection,
        "form": form,
        "download_notice": download_notice(order_models(*USUAL_METHODS)),
        "stories": stories,
        "ticked": request.POST.getlist("stories") if form.is_bound else first,
        "studies": visible(request.user, order_studies(collection)),
    }
    return render(request, "studies/orders.html", context)
