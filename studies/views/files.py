"""The page that analyses files. They stay in the browser, which sends them with each request."""

from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from compute.errors import UserError
from compute.stats.answers import MAX_MEGABYTES
from studies.api.files import FilesSerializer, analysis_options, readings

if TYPE_CHECKING:
    from compute.stats.reading.answers import Reading

ROLE_LABELS = {
    "ignore": "Not used",
    "rater": "Rater",
    "item": "Item (video or prompt)",
    "method": "Method",
    "criterion": "Criterion",
    "score": "Score",
    "a": "Method A of a vote",
    "b": "Method B of a vote",
    "winner": "Winner",
    "loser": "Loser",
    "strength": "Strength of preference",
    "settings": "A study's settings",
}
MAX_COLUMNS = 2000


def analyze(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        # One more file may be the judge's.
        limits = {"max_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES - 1, "max_megabytes": MAX_MEGABYTES}
        return render(request, "studies/analyze.html", limits)
    data: Any = request.POST.copy()
    data.update(request.FILES)
    serializer = FilesSerializer(data=data)
    if not serializer.is_valid():
        return JsonResponse(serializer.errors, status=400)
    try:
        context = _context(serializer.validated_data, wants_results="results" in data)
    except UserError as error:
        return JsonResponse({"detail": str(error)}, status=400)
    return render(request, "studies/_analyzed.html", context)


def _context(fields: dict[str, Any], *, wants_results: bool) -> dict[str, Any]:
    from compute.report.page import page_context
    from studies.services.results.files import analyse_uploads

    people, judge = readings(fields)
    shown = {start: reading for start, reading in (("", people), ("judge_", judge)) if reading}
    context = {
        "mappings": [_mapping(start, reading) for start, reading in shown.items()],
        "roles": ROLE_LABELS,
        "fields": fields,
    }
    if wants_results and all(reading.answers for reading in shown.values()):
        context |= page_context(analyse_uploads(people, judge, **analysis_options(fields)))
        context["criteria"] = [name or "*" for name in people.certain_answers().rows["criterion"].unique()]
    return context


def _mapping(start: str, reading: "Reading") -> dict[str, Any]:
    """`start` begins the names of its fields. The columns that have a role are listed first."""
    if len(reading.headings) > MAX_COLUMNS:
        raise UserError(f"{reading.name} has over {MAX_COLUMNS:,} columns. Use `storyreel analyze`.")
    roles = {heading: role for role, headings in reading.mapping.columns.items() for heading in headings}
    columns = [
        {"heading": heading, "role": roles.get(heading, "ignore"), "cells": cells}
        for heading, *cells in zip(reading.headings, *reading.first_rows, strict=True)
    ]
    columns.sort(key=lambda column: column["role"] == "ignore")
    return {"start": start, "reading": reading, "columns": columns, **reading.mapping.options()}
