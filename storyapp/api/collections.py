from io import BytesIO
from typing import Any

from rest_framework import serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from storyapp.api.clips import ClipSerializer
from storyapp.forms.library import SelectionForm
from storyapp.models import Collection
from storyapp.services.browsing import clips_in_order, select_clips
from storyapp.services.collections import delete_collection, save_collection
from storyapp.services.pipeline import start_ingest
from storyapp.services.search import await_query
from storyapp.services.uploads import Upload, receive_chunk

# Long enough for a cold worker to load the model.
SEARCH_WAIT_SECONDS = 30
YEAR_2200_MS = 7_258_118_400_000


class CollectionSerializer(serializers.ModelSerializer[Collection]):
    name = serializers.CharField()

    class Meta:
        model = Collection
        fields = ["id", "name", "created_at"]

    def create(self, validated_data: dict[str, Any]) -> Collection:
        return self.update(Collection(), validated_data)

    def update(self, instance: Collection, validated_data: dict[str, Any]) -> Collection:
        return save_collection(instance, validated_data.get("name", instance.name))


class ChunkSerializer(serializers.Serializer[None]):
    path = serializers.RegexField(r"[^/\\]$", max_length=1000, trim_whitespace=False)
    size = serializers.IntegerField(min_value=0)
    modified_ms = serializers.IntegerField(min_value=-YEAR_2200_MS, max_value=YEAR_2200_MS)
    offset = serializers.IntegerField(min_value=0)


class CollectionViewSet(viewsets.ModelViewSet[Collection]):
    queryset = Collection.objects.all()
    serializer_class = CollectionSerializer

    def perform_destroy(self, instance: Collection) -> None:
        delete_collection(instance)

    @action(detail=True)
    def clips(self, request: Request, pk: str) -> Response:
        collection = self.get_object()
        form = SelectionForm(collection, request.query_params)
        if not form.is_valid():
            raise serializers.ValidationError(form.errors)
        selection = form.selection()
        if selection.search and not await_query(selection.search, SEARCH_WAIT_SECONDS):
            detail = {"detail": "The search model is still loading. Ask again shortly."}
            return Response(detail, status.HTTP_503_SERVICE_UNAVAILABLE, headers={"Retry-After": "5"})
        ids: Any = self.paginate_queryset(select_clips(collection, selection))
        return self.get_paginated_response(ClipSerializer(clips_in_order(collection, ids), many=True).data)

    @action(detail=True, methods=["put"])
    def upload(self, request: Request, pk: str) -> Response:
        """The body is the chunk. An empty one asks how much has arrived."""
        collection = self.get_object()
        chunk = ChunkSerializer(data=request.query_params)
        chunk.is_valid(raise_exception=True)
        fields = dict(chunk.validated_data)
        offset = fields.pop("offset")
        upload = Upload(**fields)
        if not upload.is_wanted:
            return Response({"is_wanted": False, "received": 0})
        received = receive_chunk(collection, upload, offset, request.stream or BytesIO())
        return Response({"is_wanted": True, "received": received})

    @action(detail=True, methods=["post"])
    def ingest(self, request: Request, pk: str) -> Response:
        """Start on everything that has been uploaded."""
        collection = self.get_object()
        if not collection.upload_folder.exists():
            raise serializers.ValidationError({"detail": "No videos or photos have been uploaded."})
        job = start_ingest(collection, [collection.upload_folder])
        return Response({"job": job.pk}, status.HTTP_202_ACCEPTED)
