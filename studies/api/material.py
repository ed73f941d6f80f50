"""A study's folders, prompts and references, and how they match its videos."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from storyapp.api.base import PREFER, given, prefers_minimal
from storyapp.services.accounts.access import get_visible
from studies.api.serializers import StrictSerializer
from studies.models import Prompt, Reference, Study
from studies.services.design.plan import Plan
from studies.services.material.folders import add_archive, folder_layout
from studies.services.material.items import load_prompts, matching, set_prompts
from studies.services.material.uploads import add_uploads, remove_media


def _names(**options: object) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(trim_whitespace=False), **options)  # type: ignore[arg-type]


class FolderPathsSerializer(serializers.Serializer):
    paths = _names(help_text="Such as outputs/ours/001.mp4.")


class MaterialFileSerializer(serializers.Serializer):
    file = serializers.FileField()


class PlacedFileSerializer(serializers.Serializer):
    path = serializers.CharField()
    method = serializers.CharField(help_text="Empty for a reference.")
    item = serializers.CharField()


class FolderLayoutSerializer(serializers.Serializer):
    files = PlacedFileSerializer(many=True)
    table = serializers.CharField(allow_null=True, help_text="The path of the prompts.")
    skipped = serializers.DictField(child=serializers.CharField(), help_text="The reason for each path.")


class PromptSerializer(serializers.ModelSerializer):
    class Meta:
        model = Prompt
        fields = ("item", "text")


class ReferenceSerializer(StrictSerializer):
    file = serializers.FileField(write_only=True)
    item = serializers.CharField(max_length=250, required=False)
    trouble = serializers.CharField(read_only=True)

    class Meta:
        model = Reference
        fields = ("id", "file", "item", *Reference.FACT_FIELDS, "preparation", "trouble")


class MatchingSerializer(serializers.Serializer):
    methods = _names()
    items = serializers.IntegerField(source="item_count")
    complete = serializers.IntegerField(help_text="Items with a video by every method.")
    missing_videos = serializers.DictField(child=_names(), help_text="The items that each method lacks.")
    missing_prompts = _names()
    missing_references = _names()
    unused_prompts = _names()
    unused_references = _names()


@extend_schema(request=FolderPathsSerializer, responses=FolderLayoutSerializer)
@api_view(["POST"])
def layout(request: Request, pk: int) -> Response:
    """Read the method and item of each path in a folder. Nothing is stored."""
    study = get_visible(request.user, Study, pk=pk)
    return Response(
        FolderLayoutSerializer(folder_layout(study, **given(FolderPathsSerializer, request))).data
    )


@extend_schema(request=MaterialFileSerializer, responses=FolderLayoutSerializer)
@api_view(["POST"])
@parser_classes([MultiPartParser])
def folder(request: Request, pk: int) -> Response:
    """Upload a folder of method/item.ext as a ZIP archive. Its files replace those of the same labels."""
    study = get_visible(request.user, Study, pk=pk)
    return Response(
        FolderLayoutSerializer(add_archive(study, given(MaterialFileSerializer, request)["file"])).data
    )


@extend_schema(responses=MatchingSerializer)
@api_view()
def items(request: Request, pk: int) -> Response:
    """Read what was matched and what is missing."""
    study = get_visible(request.user, Study, pk=pk)
    return Response(MatchingSerializer(matching(study, Plan(study).stimuli)).data)


@extend_schema(methods=["GET"], responses=PromptSerializer(many=True))
@extend_schema(
    methods=["POST"],
    request=MaterialFileSerializer,
    responses=PromptSerializer(many=True),
    description="Upload a table with the columns item and prompt. It replaces all prompts.",
)
@extend_schema(methods=["DELETE"], responses={204: None}, description="Remove all prompts.")
@api_view(["GET", "POST", "DELETE"])
@parser_classes([MultiPartParser])
def prompts(request: Request, pk: int) -> Response:
    """List the prompts."""
    study = get_visible(request.user, Study, pk=pk)
    if request.method == "DELETE":
        set_prompts(study, {})
        return Response(status=status.HTTP_204_NO_CONTENT)
    if request.method == "POST":
        file = given(MaterialFileSerializer, request)["file"]
        load_prompts(study, file, file.name)
    return Response(PromptSerializer(study.prompts.all(), many=True).data)


@extend_schema(methods=["GET"], responses=ReferenceSerializer(many=True))
@extend_schema(
    methods=["POST"],
    request=ReferenceSerializer,
    parameters=[PREFER],
    responses={200: ReferenceSerializer(many=True), 204: None},
    description="Upload an item's reference, in place of any earlier one.",
)
@api_view(["GET", "POST"])
@parser_classes([MultiPartParser])
def references(request: Request, pk: int) -> Response:
    """List the references."""
    study = get_visible(request.user, Study, pk=pk)
    if request.method == "POST":
        labels = given(ReferenceSerializer, request)
        add_uploads(study, [labels.pop("file")], replace=True, is_reference=True, **labels)
        if prefers_minimal(request):
            return Response(status=status.HTTP_204_NO_CONTENT)
    return Response(ReferenceSerializer(study.references.select_related("job"), many=True).data)


@extend_schema(responses={204: None})
@api_view(["DELETE"])
def reference(request: Request, pk: int, reference_pk: int) -> Response:
    """Remove a reference."""
    study = get_visible(request.user, Study, pk=pk)
    remove_media(study, [get_object_or_404(study.references, pk=reference_pk)])
    return Response(status=status.HTTP_204_NO_CONTENT)
