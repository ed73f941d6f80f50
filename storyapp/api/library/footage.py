"""Adding a collection's files, and handling those that are missing or were skipped."""

from dataclasses import asdict
from io import BytesIO
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from compute.errors import UserError
from storyapp.api.base import accepted, given, paged, renders_all_field, starts_job
from storyapp.models import Collection, SkippedFile, Source
from storyapp.services.editing.lost_clips import forget_lost_sources
from storyapp.services.library.missing import start_finding
from storyapp.services.library.server_paths import server_path
from storyapp.services.library.uploads import (
    Upload,
    discard_uploads,
    dismiss_skipped_files,
    partial_uploads,
    receive_chunk,
    waiting_uploads,
)
from storyapp.services.media.footage import footage_files
from storyapp.services.media.originals import check_originals, lost_sources
from storyapp.services.signals.downloads import first_film_models
from storyapp.services.stories.ideation_jobs import start_ingest

YEAR_2200_MS = 7_258_118_400_000


class ChunkSerializer(serializers.Serializer[Any]):
    path = serializers.RegexField(r"[^/\\]$", max_length=1000, trim_whitespace=False)
    size = serializers.IntegerField(min_value=0, help_text="Of the whole file, in bytes.")
    modified_ms = serializers.IntegerField(min_value=-YEAR_2200_MS, max_value=YEAR_2200_MS)
    offset = serializers.IntegerField(min_value=0)


class ReceivedSerializer(serializers.Serializer[Any]):
    is_wanted = serializers.BooleanField(help_text="False for hidden files and other clutter.")
    received = serializers.IntegerField(help_text="The next offset.")
    is_repeat = serializers.BooleanField(help_text="The collection has this content, so it was not kept.")


class UnfinishedSerializer(serializers.Serializer[Any]):
    waiting = serializers.IntegerField(help_text="Complete files that have not been ingested.")
    incomplete = serializers.IntegerField(help_text="Files that have only partly arrived.")


class PathSerializer(serializers.Serializer[Any]):
    path = serializers.CharField(help_text="A folder on the server. For admins only.")


class IngestSerializer(serializers.Serializer[Any]):
    path = serializers.CharField(required=False, help_text="A file or folder on the server. For admins only.")
    renders_all = renders_all_field()


class MissingSerializer(serializers.ModelSerializer[Source]):
    state = serializers.CharField()

    class Meta:
        model = Source
        fields = ["path", "state"]


class SkippedSerializer(serializers.ModelSerializer[SkippedFile]):
    class Meta:
        model = SkippedFile
        fields = ["path", "reason"]


class FootageViewSet(viewsets.GenericViewSet[Collection]):
    queryset = Collection.objects.all()

    @extend_schema(
        parameters=[ChunkSerializer],
        request={"application/octet-stream": bytes},
        responses=ReceivedSerializer,
    )
    @action(["put"], detail=True)
    def upload(self, request: Request, pk: str) -> Response:
        """Upload a file, whole or in chunks. An empty body asks how much has arrived."""
        collection = self.get_object()
        chunk = ChunkSerializer(data=request.query_params)
        chunk.is_valid(raise_exception=True)
        fields = dict(chunk.validated_data)
        offset = fields.pop("offset")
        upload = Upload(**fields)
        if not upload.is_wanted:
            return Response({"is_wanted": False, "received": 0, "is_repeat": False})
        receipt = receive_chunk(collection, upload, offset, request.stream or BytesIO())
        return Response({"is_wanted": True, **asdict(receipt)})

    @extend_schema(responses=UnfinishedSerializer)
    @upload.mapping.get
    def unfinished(self, request: Request, pk: str) -> Response:
        """Count the uploads that have not become clips."""
        collection = self.get_object()
        return Response(
            {"waiting": len(waiting_uploads(collection)), "incomplete": len(partial_uploads(collection))}
        )

    @extend_schema(responses={204: None})
    @upload.mapping.delete
    def discard(self, request: Request, pk: str) -> Response:
        """Delete the uploads that have not become clips."""
        discard_uploads(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @starts_job(IngestSerializer)
    @action(["post"], detail=True)
    def ingest(self, request: Request, pk: str) -> Response:
        """Turn everything uploaded, or a path on the server, into clips and first stories."""
        collection = self.get_object()
        asked = given(IngestSerializer, request)
        if typed := asked.get("path"):
            path = server_path(request.user, typed)
        elif not (path := collection.upload_folder).exists() or not any(footage_files([path])):
            raise UserError("No videos or photos have been uploaded.")
        return accepted(
            start_ingest(collection, [path], renders_all=asked["renders_all"]), first_film_models()
        )

    @extend_schema(responses=MissingSerializer(many=True))
    @action(detail=True, serializer_class=MissingSerializer)
    def missing(self, request: Request, pk: str) -> Response:
        """List the originals that have been moved, deleted or replaced."""
        check_originals(collection := self.get_object())
        return paged(self, lost_sources(collection))

    @extend_schema(responses={204: None})
    @missing.mapping.delete
    def forget(self, request: Request, pk: str) -> Response:
        """Remove the clips whose originals are gone, from stories too."""
        forget_lost_sources(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @starts_job(PathSerializer)
    @action(["post"], detail=True, url_path="missing/find")
    def find(self, request: Request, pk: str) -> Response:
        """Look for missing originals in a folder on the server."""
        collection = self.get_object()
        folder = server_path(request.user, given(PathSerializer, request)["path"])
        return accepted(start_finding(collection, folder))

    @extend_schema(responses=SkippedSerializer(many=True))
    @action(detail=True, serializer_class=SkippedSerializer)
    def skipped(self, request: Request, pk: str) -> Response:
        """List the files that could not become clips."""
        return paged(self, self.get_object().skipped_files.all())

    @extend_schema(responses={204: None})
    @skipped.mapping.delete
    def dismiss(self, request: Request, pk: str) -> Response:
        """Clear the list of skipped files, and delete their uploaded copies."""
        dismiss_skipped_files(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)
