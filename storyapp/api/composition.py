"""Each POST starts work, and answers with the job to watch."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers, status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from compute.composition.methods import all_methods
from compute.composition.training.options import training_options
from storyapp.api.jobs import JobSerializer
from storyapp.models import Collection, Job, Story
from storyapp.services.flow import start_measuring, stored_flow
from storyapp.services.ordering import order_request, start_composing, start_reordering
from storyapp.services.training import start_training


class OrderSerializer(serializers.Serializer[Any]):
    method = serializers.CharField(required=False)
    seed = serializers.IntegerField(required=False)
    options = serializers.DictField(required=False)
    use_own_weights = serializers.BooleanField(required=False)


class ComposeSerializer(OrderSerializer):
    clips = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=2**62))
    title = serializers.CharField(allow_blank=True, default="")


class TrainingSerializer(serializers.Serializer[Any]):
    options = serializers.DictField(default=dict)


def given(serializer_class: type[serializers.Serializer[Any]], request: Request) -> dict[str, Any]:
    serializer = serializer_class(data=request.data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


@api_view()
def methods(request: Request) -> Response:
    return Response(
        [
            {"key": key, "label": each.label, "summary": each.summary, "options": each.options().model_dump()}
            for key, each in all_methods().items()
        ]
    )


@api_view(["POST"])
def reorder(request: Request, pk: int) -> Response:
    story = get_object_or_404(Story, pk=pk)
    asked = order_request(story.ideation.collection, **given(OrderSerializer, request))
    return accepted(start_reordering(story, asked))


@api_view(["POST"])
def compose(request: Request, pk: int) -> Response:
    collection, asked = get_object_or_404(Collection, pk=pk), given(ComposeSerializer, request)
    clip_ids, title = asked.pop("clips"), asked.pop("title")
    return accepted(start_composing(collection, clip_ids, title, order_request(collection, **asked)))


@api_view(["GET", "POST"])
def flow(request: Request, pk: int) -> Response:
    story = get_object_or_404(Story, pk=pk)
    return (
        accepted(start_measuring(story))
        if request.method == "POST"
        else Response({"flow": stored_flow(story)})
    )


@api_view(["POST"])
def train(request: Request, pk: int) -> Response:
    options = training_options(given(TrainingSerializer, request)["options"])
    return accepted(start_training(get_object_or_404(Collection, pk=pk), options))
