from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from storyapp.api.approval import ApprovalSerializer
from storyapp.api.base import accepted, given, starts_job
from storyapp.api.jobs import DownloadSerializer, downloads_json
from storyapp.models import Clip, Collection
from storyapp.services.accounts.access import get_visible
from storyapp.services.signals.describing import DescribeRequest, start_describing


class DescribeQuerySerializer(serializers.Serializer[Any]):
    tags = serializers.BooleanField(default=False, help_text="Tag the clips too.")


class DescribeSerializer(DescribeQuerySerializer):
    approval = ApprovalSerializer(required=False)


class UndescribedSerializer(serializers.Serializer[Any]):
    clips = serializers.IntegerField(help_text="How many lack what is asked for.")
    downloads = DownloadSerializer(many=True)


@starts_job(DescribeSerializer, methods=["POST"], description="Describe the clips that have no description.")
@extend_schema(methods=["GET"], parameters=[DescribeQuerySerializer], responses=UndescribedSerializer)
@api_view(["GET", "POST"])
def describe(request: Request, pk: int, model: Any) -> Response:
    """Read how many clips are left to describe, and what that would download."""
    target: Collection | Clip = get_visible(request.user, model, pk=pk)
    body = given(DescribeSerializer, request)
    if isinstance(target, Clip):
        asked = DescribeRequest(target.collection, [pk], body["tags"])
    else:
        asked = DescribeRequest(target, None, body["tags"])
    models = asked.models()
    if request.method == "POST":
        return accepted(start_describing(asked, body.get("approval")), models)
    return Response({"clips": asked.clips().count(), "downloads": downloads_json(models)})
