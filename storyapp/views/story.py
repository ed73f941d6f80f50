"""A story's page: its film, how it flows, and other orders of its clips."""

from itertools import accumulate
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from storyapp.forms.composition import OrderForm
from storyapp.models import Job, Story
from storyapp.services.flow import start_measuring, stored_flow
from storyapp.services.ordering import other_orders, start_reordering
from storyapp.services.stories import download_name, with_clips
from storyapp.views.notices import applied

# The curve's height is in percent of its box, and leaves room for the dots.
CURVE_FLOOR, CURVE_RANGE = 92, 84
# A curve is not blown up beyond this, or the noise of a still camera would look like a plot.
LEAST_CURVE_TOP = 0.01


def story_page(request: HttpRequest, pk: int) -> HttpResponse:
    story = _story(pk)
    collection, parts = story.ideation.collection, story.parts.all()
    form = OrderForm(collection, (request.POST or request.GET).get("method"), request.POST or None)
    if applied(form, lambda: start_reordering(story, form.order_request())):
        return redirect(story)
    context = {
        "story": story,
        "parts": list(
            zip(accumulate((part.end - part.start for part in parts), initial=0.0), parts, strict=False)
        ),
        "collection": collection,
        "download_name": download_name(story),
        "flow": _flow_view(story),
        "form": form,
        "other_orders": other_orders(story),
    }
    return render(request, "storyapp/story.html", context)


@require_POST
def measure(request: HttpRequest, pk: int) -> HttpResponse:
    return flow_panel(request, pk, start_measuring(get_object_or_404(Story, pk=pk)).pk)


def flow_panel(request: HttpRequest, pk: int, job_pk: int) -> HttpResponse:
    # The job first: if it is seen as done, then so are its measures.
    job = get_object_or_404(Job, pk=job_pk)
    story = _story(pk)
    return render(request, "storyapp/_flow.html", {"story": story, "job": job, "flow": _flow_view(story)})


def _story(pk: int) -> Story:
    return get_object_or_404(with_clips(Story.objects.all()), pk=pk)


def _flow_view(story: Story) -> dict[str, Any] | None:
    if not (flow := stored_flow(story)):
        return None
    count, top = len(flow["dynamics"]), max(*flow["dynamics"], LEAST_CURVE_TOP)
    clips = [
        {
            "id": part.clip_id,
            "speed": 100 * dynamics,
            "x": f"{100 * (index + 0.5) / count:.2f}",
            "y": f"{CURVE_FLOOR - CURVE_RANGE * dynamics / top:.2f}",
        }
        for index, (part, dynamics) in enumerate(zip(story.parts.all(), flow["dynamics"], strict=True))
    ]
    return {"clips": clips, "cuts": flow["cuts"], "chance": 1 / max(1, count - 1)}
