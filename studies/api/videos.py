"""A study's videos. Adding any answers with the whole list."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from storyapp.api.base import PREFER, given, prefers_minimal
from storyapp.services.accounts.access import get_visible
from studies.api.serializers import StoriesSerializer, VideoChangeSerializer, VideoSerializer
from studies.models import Study
from studies.services.design import stimuli
from studies.services.design.plan import Plan
from studies.services.material.uploads import add_uploads

LISTED = VideoSerializer(many=True)


def _listed(study: Study) -> Response:
    return Response(VideoSerializer(Plan(study).stimuli, many=True).data)


@extend_schema(methods=["GET"], operation_id="studies_videos_list", responses=LISTED)
@extend_schema(
    methods=["POST"],
    request=VideoSerializer,
    parameters=[PREFER],
    responses={200: LISTED, 204: None},
    description="Upload a video.",
)
@api_view(["GET", "POST"])
@parser_classes([MultiPartParser])
def videos(request: Request, pk: int) -> Response:
    """List the videos. `trouble` is empty once one is ready."""
    study = get_visible(request.user, Study, pk=pk)
    if request.method == "POST":
        labels = given(VideoSerializer, request)
        add_uploads(study, [labels.pop("file")], **labels)
        if prefers_minimal(request):
            return Response(status=status.HTTP_204_NO_CONTENT)
    return _listed(study)


@extend_schema(request=StoriesSerializer, responses=LISTED)
@api_view(["POST"])
def add_stories(request: Request, pk: int) -> Response:
    """Add stories. A job renders those that have no film in the study's finish."""
    study = get_visible(request.user, Study, pk=pk)
    stimuli.add_stories(study, by=request.user, **given(StoriesSerializer, request))
    return _listed(study)


@extend_schema(methods=["GET"], responses=VideoSerializer)
@extend_schema(
    methods=["PATCH"],
    request=VideoChangeSerializer,
    responses=VideoSerializer,
    description="Relabel a video.",
)
@extend_schema(methods=["DELETE"], responses={204: None}, description="Remove a video.")
@api_view(["GET", "PATCH", "DELETE"])
def video(request: Request, pk: int, video_pk: int) -> Response:
    """Read a video's labels."""
    stimulus = get_object_or_404(get_visible(request.user, Study, pk=pk).stimuli, pk=video_pk)
    if request.method == "DELETE":
        stimuli.remove_stimulus(stimulus)
        return Response(status=status.HTTP_204_NO_CONTENT)
    if request.method == "PATCH":
        for name, value in given(VideoChangeSerializer, request).items():
            setattr(stimulus, name, value)
        stimuli.save_stimulus(stimulus)
    return Response(VideoSerializer(stimulus).data)
