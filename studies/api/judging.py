"""The model judge over the API. A POST answers with the job to watch, whose result names the run."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from compute.ideation.methods import all_methods
from compute.judging.plan import DEFAULT_REPEATS
from storyapp.api.approval import ApprovalSerializer
from storyapp.api.base import accepted, given, starts_job
from storyapp.models import Collection
from storyapp.services.accounts.access import get_visible
from studies.models import JudgeRun, Study
from studies.services.judging.comparison import comparison_models, start_comparison, start_rating_study
from studies.services.judging.runs import delete_judge_run, judge_models, start_judging


class JudgeRequestSerializer(serializers.Serializer[Any]):
    repeats = serializers.IntegerField(default=DEFAULT_REPEATS)
    approval = ApprovalSerializer(required=False, allow_null=True, help_text="From a 409's estimate.")


class CompareRequestSerializer(JudgeRequestSerializer):
    methods = serializers.ListField(child=serializers.CharField(), default=lambda: list(all_methods()))


class JudgeRunSerializer(serializers.ModelSerializer[JudgeRun]):
    class Meta:
        model = JudgeRun
        fields = ("id", "judge", "repeats", "created_at")


@starts_job(JudgeRequestSerializer, methods=["POST"], description="Have the model judge its videos.")
@extend_schema(methods=["GET"], responses=JudgeRunSerializer(many=True))
@api_view(["GET", "POST"])
def runs(request: Request, pk: int, model: Any) -> Response:
    """List the model judge's runs."""
    target: Collection | Study = get_visible(request.user, model, pk=pk)
    if request.method != "POST":
        return Response(target.judge_runs.values(*JudgeRunSerializer.Meta.fields))
    asked = given(JudgeRequestSerializer, request)
    return accepted(start_judging(target, asked["repeats"], asked.get("approval")), judge_models())


@starts_job(CompareRequestSerializer)
@api_view(["POST"])
def compare(request: Request, pk: int) -> Response:
    """Run several methods on a collection, and have the model judge their stories."""
    collection, asked = get_visible(request.user, Collection, pk=pk), given(CompareRequestSerializer, request)
    job = start_comparison(collection, asked["methods"], asked["repeats"], asked.get("approval"))
    return accepted(job, comparison_models(asked["methods"]))


@extend_schema(methods=["GET"], responses=dict)
@extend_schema(methods=["DELETE"], responses={204: None}, description="Remove a run and its scores.")
@api_view(["GET", "DELETE"])
def run(request: Request, pk: int) -> Response:
    """Read a run, as `storyreel judge --json` prints it."""
    from studies.services.judging.report import run_json

    found = get_visible(request.user, JudgeRun, pk=pk)
    if request.method != "DELETE":
        return Response(run_json(found))
    delete_judge_run(found)
    return Response(status=status.HTTP_204_NO_CONTENT)


@starts_job(None)
@api_view(["POST"])
def rating_study(request: Request, pk: int) -> Response:
    """Draft a study that asks people what the judge was asked."""
    return accepted(start_rating_study(get_visible(request.user, JudgeRun, pk=pk)))
