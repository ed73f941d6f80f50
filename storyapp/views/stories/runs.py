from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from storyapp.models import Run, Trace
from storyapp.services.accounts.access import get_visible
from storyapp.services.stories.graphs import graph_view
from storyapp.services.stories.runs import delete_run
from storyapp.views.notices import errors_as_messages

UNUSED_SHOWN = 200


def run_page(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_visible(request.user, Run.objects.select_related("collection"), pk=pk)
    context = {
        "run": run,
        "collection": run.collection,
        "graph": graph_view(run, request.GET.get("cluster")),
        "has_replies": Trace.objects.filter(run=run).exists(),
        "unused_count": run.unused_clips.count(),
        "unused": run.unused_clips.select_related("source")[:UNUSED_SHOWN],
    }
    return render(request, "storyapp/run.html", context)


def replies(request: HttpRequest, pk: int) -> JsonResponse:
    return JsonResponse({"replies": get_visible(request.user, Trace, run=pk).replies})


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_visible(request.user, Run, pk=pk)
    with errors_as_messages(request):
        delete_run(run)
    return redirect("stories", run.collection_id)
