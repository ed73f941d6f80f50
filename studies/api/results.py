"""Results over the API. As on the page, the services are imported on first use."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from studies.models import Study
from studies.views.results import report_download, requested_analysis, uploaded_file


@api_view()
def results(request: Request, pk: int) -> Response:
    from compute.report.report import as_json

    return Response(as_json(requested_analysis(request, get_object_or_404(Study, pk=pk))))


@api_view()
def download(request: Request, pk: int) -> HttpResponse:
    return report_download(request, get_object_or_404(Study, pk=pk))


@api_view(["POST", "DELETE"])
def judge(request: Request, pk: int) -> Response:
    from studies.services.results import import_judge, remove_judge

    study = get_object_or_404(Study, pk=pk)
    if request.method == "DELETE":
        remove_judge(study, request.query_params.get("name", "judge"))
        return Response(status=status.HTTP_204_NO_CONTENT)
    count, warnings = import_judge(study, *uploaded_file(request.FILES))
    return Response({"stored": count, "warnings": warnings}, status.HTTP_201_CREATED)
