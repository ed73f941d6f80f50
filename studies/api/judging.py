"""The model judge over the API. A POST answers with the job to watch, whose result names the run."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers, status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from compute.ideation.methods import all_methods
from compute.judging.docket import DEFAULT_REPEATS
from storyapp.api.approval import ApprovalSerializer
from storyapp.api.jobs import JobSerializer
from storyapp.models import Collection, Job
from studies.models import JudgeRun, Study
from studies.services.judging.comparison import start_comparison, start_rating_study
from studies.services.judging.runs import delete_run, start_judging


class JudgeRequestSerializer(serializers.Serializer[Any]):
    repeats = serializers.IntegerField(default=DEFAULT_REPEATS)
    approval = ApprovalSerializer(default=None)


class CompareRequestSerializer(JudgeRequestSerializer):
    methods = serializers.ListField(child=serializers.CharField(), default=lambda: list(all_methods()))


@api_view(["GET", "POST"])
def runs(request: Request, pk: int, model: type[Collection] | type[Study]) -> Response:
    target: Any = get_object_or_404(model, pk=pk)
    if request.method == "GET":
        return Response(target.judge_runs.values("id", "judge", "repeats", "created_at"))
    asked = _asked(JudgeRequestSerializer, request)
    return _accepted(start_judging(target, asked["repeats"], asked["approval"]))


@api_view(["POST"])
def compare(request: Request, pk: int) -> Response:
    collection, asked = get_object_or_404(Collection, pk=pk), _asked(CompareRequestSerializer, request)
    return _accepted(start_comparison(collection, asked["methods"], asked["repeats"], asked["approval"]))


@api_view(["GET", "DELETE"])
def run(request: Request, pk: int) -> Response:
    from studies.services.judging.report import run_json

    found = get_object_or_404(JudgeRun, pk=pk)
    if request.method == "GET":
        return Response(run_json(found))
    delete_run(found)
    return Response(status=status.HTTP_204_NO_CONTENT)


@api_view(["POST"])
def rating_study(request: Request, pk: int) -> Response:
    return _accepted(start_rating_study(get_object_or_404(JudgeRun, pk=pk)))


def _asked(serializer: type[JudgeRequestSerializer], request: Request) -> dict[str, Any]:
    asked = serializer(data=request.data)
    asked.is_valid(raise_exception=True)
    return asked.validated_data


def _accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)
