from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from storyapp.api.base import given, paged
from storyapp.api.library.clips import LocalTimeField
from storyapp.models import Collection
from storyapp.services.library.cameras import MAX_SHIFT, list_cameras, shift_clock


class CameraSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    files = serializers.IntegerField(read_only=True)
    first_time = LocalTimeField(read_only=True, allow_null=True)
    shift = serializers.IntegerField(
        min_value=-MAX_SHIFT, max_value=MAX_SHIFT, help_text="Seconds to add to its clock."
    )


class CameraViewSet(viewsets.GenericViewSet[Collection]):
    queryset = Collection.objects.all()
    serializer_class = CameraSerializer

    @extend_schema(responses=CameraSerializer(many=True))
    @action(detail=True)
    def cameras(self, request: Request, pk: str) -> Response:
        """List the cameras."""
        return paged(self, list_cameras(self.get_object()))

    @extend_schema(responses=CameraSerializer)
    @cameras.mapping.post
    def shift(self, request: Request, pk: str) -> Response:
        """Set the shift of one camera's clock. 0 undoes it."""
        collection = self.get_object()
        asked = given(CameraSerializer, request)
        shift_clock(collection, asked["name"], asked["shift"])
        camera = next(each for each in list_cameras(collection) if each.name == asked["name"])
        return Response(CameraSerializer(camera).data)
