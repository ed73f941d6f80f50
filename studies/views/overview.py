"""The list of studies, a new study, and a study's first page."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from storyapp.models import Collection
from storyapp.services.accounts.access import get_visible, owner_for, require_manager, visible
from studies.forms.researcher import NewStudyForm
from studies.models import Stage, Study
from studies.services.design import drafts, lifecycle
from studies.services.design.plan import Plan
from studies.services.design.screening import ensure_screening
from studies.services.design.stimuli import playable_stories, suggested_stories
from studies.services.participation.recruitment import is_local, study_link
from studies.services.results.monitoring import progress_of
from studies.views.pages import origin, study_page
from studies.views.plan import draft_page


def study_list(request: HttpRequest) -> HttpResponse:
    finished = Count("participants", filter=Q(participants__stage=Stage.FINISHED))
    studies = visible(request.user, Study).select_related("owner").annotate(finished=finished).order_by("-pk")
    return render(request, "studies/list.html", {"studies": studies})


def new_study(request: HttpRequest) -> HttpResponse:
    offered = visible(request.user, playable_stories())
    initial: dict[str, Any] = {"name": "New study", "stories": []}
    if (pk := request.GET.get("collection", "")[:18]).isdecimal():
        collection = get_visible(request.user, Collection, pk=pk)
        offered = offered.filter(run__collection=collection)
        initial = {"name": collection.name, "stories": [story.pk for story in suggested_stories(collection)]}
    form = NewStudyForm(request.user, request.POST or None, initial=initial)
    if form.is_valid():
        return redirect(drafts.create_study(owner=owner_for(request.user), **form.cleaned_data))
    ticked = [str(pk) for pk in form["stories"].value() or []]
    return render(request, "studies/new.html", {"form": form, "stories": offered, "ticked": ticked})


@study_page
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    if study.is_draft:
        ensure_screening(study)
        return draft_page(request, Plan(study))
    link = study_link(study, origin(request))
    context = {
        "study": study,
        "plan": Plan(study),
        "progress": progress_of(study),
        "link": link,
        "is_local": is_local(link),
    }
    return render(request, "studies/live.html", context)


@require_POST
@study_page
def launch(request: HttpRequest, study: Study) -> HttpResponse:
    lifecycle.launch(study, allow_sensitive="allow_sensitive" in request.POST)
    return redirect(study)


@require_POST
@study_page
def change_state(request: HttpRequest, study: Study, change: str) -> HttpResponse:
    lifecycle.change_state(study, change)
    return redirect(study)


@require_POST
@study_page
def duplicate(request: HttpRequest, study: Study) -> HttpResponse:
    return redirect(drafts.duplicate_study(study, owner_for(request.user)))


@require_POST
@study_page
def delete(request: HttpRequest, study: Study) -> HttpResponse:
    require_manager(request.user, study)
    drafts.delete_study(study)
    messages.success(request, f"Deleted “{study}”.")
    return redirect("studies")
