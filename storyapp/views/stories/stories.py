from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Case, Prefetch, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from compute.errors import UserError
from compute.story import MIN_CLIPS
from storyapp.forms.ideation import IdeationForm
from storyapp.jobs.registry import task_name
from storyapp.models import Clip, Collection, Job, JobState, Story
from storyapp.services.accounts.access import get_visible
from storyapp.services.library.browsing import clips_in_order
from storyapp.services.llm.approval import ApprovalNeeded
from storyapp.services.stories.another_cut import another_cut_request
from storyapp.services.stories.ideation_jobs import ideate_and_render, start_ideation
from storyapp.services.stories.requests import LARGEST_ID, IdeationRequest
from storyapp.views.approval import approval_page, posted_approval
from storyapp.views.notices import errors_as_messages
from storyapp.views.stories.studio import visible_story

RUNS_PER_PAGE = 4


def gallery(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)
    job = collection.jobs.filter(task=task_name(ideate_and_render)).first()
    earlier = _unanswered_request(job)
    method = (request.POST or request.GET).get("method", earlier.get("method"))
    form = IdeationForm(method, request.POST or None, earlier)
    if form.is_valid():
        try:
            return propose(request, collection, form.request)
        except UserError as error:
            form.add_error(None, str(error))

    repeated = _repeated_run(collection, job)
    runs = collection.runs.prefetch_related(Prefetch("stories", Story.objects.with_current()))
    runs = runs.order_by(Case(When(pk=repeated, then=0), default=1), "-pk")
    context = {
        "collection": collection,
        "form": form,
        "steering": {name: _chosen_clips(collection, form, name) for name in ("include", "exclude")},
        "page": Paginator(runs, RUNS_PER_PAGE).get_page(request.GET.get("page")),
        "repeated": repeated,
        "min_clips": MIN_CLIPS,
        "backend": settings.LLM_BACKEND,
    }
    return render(request, "storyapp/stories.html", context)


def _unanswered_request(job: Job | None) -> dict[str, Any]:
    """It stays in the form until it has given stories, since only the job can tell that it gives none."""
    is_unanswered = job and job.state != JobState.DONE and not job.dismissed_at
    is_from_form = job and not (job.arguments.get("like") or job.arguments.get("event"))
    return job.arguments if job and is_unanswered and is_from_form else {}


def _repeated_run(collection: Collection, job: Job | None) -> int | None:
    """The id of the stored run that answered the latest request, unless a run was made since."""
    if not (job and job.result) or collection.runs.filter(created_at__gte=job.created_at).exists():
        return None
    return int(job.result["ideation"])


def more_like(request: HttpRequest, pk: int) -> HttpResponse:
    return _propose_from(
        request, pk, lambda story: IdeationRequest(like=story.pk, style=story.edit.finish.style)
    )


def another_cut(request: HttpRequest, pk: int) -> HttpResponse:
    return _propose_from(request, pk, another_cut_request)


def _propose_from(request: HttpRequest, pk: int, ask: Callable[[Story], IdeationRequest]) -> HttpResponse:
    """A GET is the way back from the page that asks for approval."""
    story = visible_story(request, pk)
    if request.method == "POST":
        with errors_as_messages(request):
            return propose(request, story.run.collection, ask(story))
    return redirect(story)


def propose(request: HttpRequest, collection: Collection, asked: IdeationRequest) -> HttpResponse:
    try:
        start_ideation(collection, asked, posted_approval(request))
    except ApprovalNeeded as need:
        return approval_page(request, need.estimate)
    return redirect("stories", collection.pk)


def _chosen_clips(collection: Collection, form: IdeationForm, name: str) -> list[Clip]:
    """Those of a refused or unanswered request, so that they need not be chosen again."""
    chosen = form.cleaned_data.get(name, []) if form.is_bound else form.initial.get(name, [])
    return clips_in_order(collection, [pk for pk in chosen if abs(pk) <= LARGEST_ID])
