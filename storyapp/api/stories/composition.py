"""Each POST starts work, and answers with the job to watch."""

from collections.abc import Callable, Mapping
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from compute.composition.training.options import training_options
from storyapp.api.base import accepted, given, id_field, starts_job
from storyapp.api.jobs import DownloadSerializer, downloads_json
from storyapp.models import Collection, Story
from storyapp.services.accounts.access import get_visible
from storyapp.services.signals.context import semantic_model_name
from storyapp.services.stories.composition_jobs import (
    order_models,
    order_request,
    start_composing,
    start_reordering,
)
from storyapp.services.stories.flow import start_measuring, stored_flow
from storyapp.services.stories.training import own_card, start_training


class OrderSerializer(serializers.Serializer[Any]):
    method = serializers.CharField(required=False)
    seed = serializers.IntegerField(required=False)
    options = serializers.DictField(required=False)
    use_own_weights = serializers.BooleanField(required=False)


class ComposeSerializer(OrderSerializer):
    clips = serializers.ListField(child=id_field())
    title = serializers.CharField(allow_blank=True, default="")


class TrainingSerializer(serializers.Serializer[Any]):
    options = serializers.DictField(default=dict)


class MethodSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    summary = serializers.CharField()
    options = serializers.DictField(help_text="With their defaults.")
    downloads = DownloadSerializer(many=True, help_text="The models that it needs and that are not here yet.")
    label = serializers.CharField()  # type: ignore[assignment]


@extend_schema(responses=MethodSerializer(many=True))
@api_view()
def methods(
    request: Request, registry: Callable[[], Mapping[str, Any]], models: Callable[[str], list[str]]
) -> Response:
    """List the methods and their options."""
    return Response(
        [
            {
                "key": key,
                "label": each.label,
                "summary": each.summary,
                "options": each.options().model_dump(),
                "downloads": downloads_json(models(key)),
            }
            for key, each in registry().items()
        ]
    )


@starts_job(OrderSerializer)
@api_view(["POST"])
def reorder(request: Request, pk: int) -> Response:
    """Put a story's clips in another order, as a new story."""
    story = get_visible(request.user, Story, pk=pk)
    asked = order_request(story.run.collection, **given(OrderSerializer, request))
    return accepted(start_reordering(story, asked), order_models(asked.chosen.key))


@starts_job(ComposeSerializer)
@api_view(["POST"])
def compose(request: Request, pk: int) -> Response:
    """Make a story of chosen clips."""
    collection, asked = get_visible(request.user, Collection, pk=pk), given(ComposeSerializer, request)
    clip_ids, title = asked.pop("clips"), asked.pop("title")
    wanted = order_request(collection, **asked)
    return accepted(start_composing(collection, clip_ids, title, wanted), order_models(wanted.chosen.key))


@starts_job(None, methods=["POST"], description="Measure how a story flows.")
@extend_schema(methods=["GET"], responses=dict)
@api_view(["GET", "POST"])
def flow(request: Request, pk: int) -> Response:
    """Read a story's dynamics and cuts. `flow` is null until it has been measured."""
    story = get_visible(request.user, Story, pk=pk)
    return (
        accepted(start_measuring(story), [semantic_model_name()])
        if request.method == "POST"
        else Response({"flow": stored_flow(story)})
    )


@starts_job(TrainingSerializer, methods=["POST"], description="Train the network on a collection's videos.")
@extend_schema(methods=["GET"], responses=dict)
@api_view(["GET", "POST"])
def train(request: Request, pk: int) -> Response:
    """Read the accuracy of the weights trained on a collection. `card` is null if there are none."""
    collection = get_visible(request.user, Collection, pk=pk)
    if request.method == "POST":
        return accepted(
            start_training(collection, training_options(given(TrainingSerializer, request)["options"])),
            [semantic_model_name()],
        )
    card = own_card(collection)
    return Response({"card": card and card.model_dump()})
