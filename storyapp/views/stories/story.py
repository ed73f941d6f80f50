"""A story's page: its film, how it flows, and other orders of its clips."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from compute.models.downloads import download_notice
from storyapp.forms.composition import OrderForm
from storyapp.jobs.registry import task_name
from storyapp.models import Job, JobState, Story
from storyapp.services.editing.edits import shown_clips
from storyapp.services.editing.export import COMPANIONS
from storyapp.services.editing.previews import preview_of
from storyapp.services.signals.context import semantic_model_name
from storyapp.services.stories.composition_jobs import other_orders, start_reordering
from storyapp.services.stories.flow import measure_flow, start_measuring, stored_flow
from storyapp.views.notices import applied
from storyapp.views.stories.studio import is_outdated, shown_story, version_query, visible_story

# The curve's height is in percent of its box, and leaves room for the dots.
CURVE_FLOOR, CURVE_RANGE = 92, 84
# A curve is not blown up beyond this, or the noise of a still camera would look like a plot.
LEAST_CURVE_TOP = 0.01


def story_page(request: HttpRequest, pk: int) -> HttpResponse:
    story = shown_story(request, pk)
    collection = story.run.collection
    form = OrderForm(collection, (request.POST or request.GET).get("method"), request.POST or None)
    if applied(form, lambda: start_reordering(story, form.order_request())):
        return redirect(story)
    preview = preview_of(story)
    shots, clips = zip(preview.shots, story.edit.clips, strict=True), shown_clips([story])
    context = {
        "story": story,
        "parts": [(shot, part, clips[part.id]) for shot, part in shots],
        "has_captions": bool(preview.closed_captions),
        "collection": collection,
        "companions": COMPANIONS,
        "version_query": version_query(story),
        "own_address": story.get_absolute_url() + version_query(story),
        "is_outdated": is_outdated(story),
        # The job first: if it has finished, its measurements are stored.
        "job": _measuring_job(story),
        "flow": _flow_view(story),
        "flow_notice": download_notice([semantic_model_name()]),
        "form": form,
        "other_orders": other_orders(story),
    }
    return render(request, "storyapp/story.html", context)


@require_POST
def measure(request: HttpRequest, pk: int) -> HttpResponse:
    start_measuring(visible_story(request, pk))
    return HttpResponse(status=204)


def _measuring_job(story: Story) -> Job | None:
    """The latest one, unless it succeeded."""
    job = story.run.collection.jobs.filter(task=task_name(measure_flow), arguments__story_id=story.pk).first()
    return job if job and job.state != JobState.DONE else None


def _flow_view(story: Story) -> dict[str, Any] | None:
    if not (flow := stored_flow(story)):
        return None
    count, top = len(flow["dynamics"]), max(*flow["dynamics"], LEAST_CURVE_TOP)
    clips = [
        {
            "id": part.id,
            "speed": 100 * dynamics,
            "x": f"{100 * (index + 0.5) / count:.2f}",
            "y": f"{CURVE_FLOOR - CURVE_RANGE * dynamics / top:.2f}",
        }
        for index, (part, dynamics) in enumerate(zip(story.edit.clips, flow["dynamics"], strict=True))
    ]
    return {"clips": clips, "cuts": flow["cuts"], "chance": 1 / max(1, count - 1)}
