"""The results page. Its services are imported on first use, so that the portal starts without SciPy."""

from collections.abc import Mapping
from typing import IO, TYPE_CHECKING, Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from compute.errors import UserError
from studies.models import Study
from studies.views.pages import study_page

if TYPE_CHECKING:
    from compute.stats.results import Analysis


def requested_analysis(request: HttpRequest, study: Study) -> "Analysis":
    from studies.services.results.analysis import study_analysis

    return study_analysis(
        study, **{name: request.GET.get(name, "") for name in ("raters", "baseline", "ours")}
    )


def report_download(request: HttpRequest, study: Study) -> HttpResponse:
    from compute.report.download import zipped
    from studies.services.judging.report import study_report_files

    content = zipped(study_report_files(study, requested_analysis(request, study)))
    return _attachment(content, "application/zip", study, "results.zip")


def _attachment(content: bytes, content_type: str, study: Study, ending: str) -> HttpResponse:
    disposition = content_disposition_header(True, f"{slugify(str(study)) or 'study'}-{ending}")
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


@study_page
def results(request: HttpRequest, study: Study) -> HttpResponse:
    from compute.report.page import page_context
    from studies.services.judging.report import with_judge_runs
    from studies.services.results.analysis import judge_names

    context = page_context(requested_analysis(request, study))
    context |= {
        "study": study,
        "tables": with_judge_runs(context["tables"], study),
        "judges": judge_names(study),
        "download_url": f"{reverse('study-report', args=[study.pk])}?{request.GET.urlencode()}".rstrip("?"),
    }
    return render(request, "studies/results.html", context)


@study_page
def judge_sheet(request: HttpRequest, study: Study) -> HttpResponse:
    from studies.services.results.analysis import judge_sheet

    return _attachment(judge_sheet(study), "text/csv", study, "judge.csv")


@require_POST
@study_page
def change_judge(request: HttpRequest, study: Study) -> HttpResponse:
    from studies.services.results.analysis import import_judge, remove_judge

    try:
        if "remove" in request.POST:
            remove_judge(study, request.POST["remove"])
        else:
            count, warnings = import_judge(study, *uploaded_file(request.FILES))
            messages.success(request, " ".join([f"The judge's answers were stored: {count:,}.", *warnings]))
    except UserError as error:
        messages.error(request, str(error))
    return redirect("study-results", study.pk)


def uploaded_file(files: Mapping[str, Any]) -> tuple[IO[bytes], str]:
    if "file" not in files:
        raise UserError("Choose a file that holds the judge's answers.")
    return files["file"], files["file"].name
