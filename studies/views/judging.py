"""Compare methods, and a study's model judge. Reports are imported on first use, since they load SciPy."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from compute.errors import UserError
from compute.ideation.methods import all_methods
from compute.models.downloads import download_notice
from storyapp.models import Collection, Story
from storyapp.services.accounts.access import get_visible
from storyapp.services.llm.approval import Approval, ApprovalNeeded
from storyapp.views.approval import approval_page, posted_approval
from storyapp.views.notices import errors_as_messages
from studies.forms.judging import CompareForm, JudgeForm
from studies.models import JudgeRun, Study
from studies.services.judging.comparison import comparison_models, start_comparison, start_rating_study
from studies.services.judging.runs import (
    delete_judge_run,
    judge_models,
    judging_refusal,
    start_judging,
    study_jobs,
)
from studies.views.pages import cleaned, study_page

RUNS_LISTED = 20


def compare(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_visible(request.user, Collection, pk=pk)

    def start(approval: Approval | None) -> None:
        asked = cleaned(CompareForm(request.POST))
        if "judge_only" in request.POST:
            start_judging(collection, asked["repeats"], approval)
        else:
            start_comparison(collection, asked["methods"], asked["repeats"], approval)

    if request.method == "POST":
        return _started(request, start)
    runs, wanted = collection.judge_runs, request.GET.get("run", "")
    run = (runs.filter(pk=wanted[:18]).first() if wanted.isdecimal() else None) or runs.first()
    context = {
        "collection": collection,
        "form": CompareForm(),
        "runs": runs.only("collection", "study", "judge", "created_at")[:RUNS_LISTED],
        "comparing_notice": download_notice(comparison_models(all_methods()), "Comparing all methods"),
        "judging_notice": download_notice(judge_models(), "Judging alone"),
        "report": run and _report(run),
    }
    return render(request, "studies/compare.html", context)


@study_page
def model_judge(request: HttpRequest, study: Study) -> HttpResponse:
    def start(approval: Approval | None) -> None:
        start_judging(study, cleaned(JudgeForm(request.POST))["repeats"], approval)

    if request.method == "POST":
        return _started(request, start)
    reports = [_report(run) for run in study.judge_runs.all()]
    context = {
        "study": study,
        "form": JudgeForm(),
        "jobs": study_jobs(study),
        "reports": reports,
        "download_notice": download_notice(judge_models(), "Judging"),
        "refusal": judging_refusal(study),
    }
    return render(request, "studies/model_judge.html", context)


@require_POST
def rating_study(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_visible(request.user, JudgeRun, pk=pk)
    with errors_as_messages(request):
        start_rating_study(run)
    return redirect(run)


@require_POST
def remove_run(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_visible(request.user, JudgeRun, pk=pk)
    page = run.get_absolute_url()
    delete_judge_run(run)
    return redirect(page)


def _started(request: HttpRequest, start: Callable[[Approval | None], None]) -> HttpResponse:
    try:
        start(posted_approval(request))
    except ApprovalNeeded as need:
        return approval_page(request, need.estimate)
    except UserError as error:
        messages.error(request, str(error))
    return redirect(request.path)


def _report(run: JudgeRun) -> dict[str, Any]:
    from compute.judging.tables import marked
    from studies.services.judging.report import run_tables

    stories = Story.objects.in_bulk([rating["id"] for rating in run.ratings if "id" in rating])
    best_first = sorted(run.ratings, key=lambda rating: -sum(rating["scores"].values()))
    return {
        "run": run,
        "tables": run_tables(run),
        "headers": [marked(criterion["name"], run.marks) for criterion in run.criteria],
        "rows": [
            (rating, stories.get(rating.get("id")), [rating["scores"][each["name"]] for each in run.criteria])
            for rating in best_first
        ],
    }
