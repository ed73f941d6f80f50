from collections.abc import Iterable
from typing import Any

from django.contrib.contenttypes.fields import GenericRel
from django.contrib.contenttypes.models import ContentType
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from compute.models.downloads import pending_downloads
from storyapp.jobs.queue import cancel, retry
from storyapp.models import Job


class ScopeField(serializers.IntegerField):
    """The id of the job's scope if that is of this model, or else null."""

    def __init__(self, model: Any) -> None:
        super().__init__(read_only=True, allow_null=True)
        self.model = model

    def get_attribute(self, job: Job) -> int | None:
        is_of_model = job.other_scope_type_id == ContentType.objects.get_for_model(self.model).pk
        return job.other_scope_id if is_of_model else None


class JobSerializer(serializers.ModelSerializer[Job]):
    seconds_left = serializers.FloatField(
        read_only=True, allow_null=True, help_text="In the stage under way, at its pace so far."
    )

    class Meta:
        model = Job
        fields = [
            *("id", "label", "collection", "state"),
            *("stages", "seconds_left", "result", "error", "created_at"),
        ]

    def get_fields(self) -> dict[str, serializers.Field]:
        """Adds a field for each other kind of scope, named after its model."""
        relations = [field for field in Job._meta.get_fields() if isinstance(field, GenericRel)]
        return super().get_fields() | {each.name: ScopeField(each.related_model) for each in relations}


class DownloadSerializer(serializers.Serializer[Any]):
    model = serializers.CharField()
    bytes = serializers.IntegerField(allow_null=True, help_text="Null if the hub did not say.")


class StartedJobSerializer(JobSerializer):
    downloads = DownloadSerializer(
        many=True, help_text="The models that it may need and that are not here yet."
    )

    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "downloads"]


def downloads_json(models: Iterable[str]) -> list[dict[str, Any]]:
    return [download._asdict() for download in pending_downloads(models)]


class JobViewSet(viewsets.ReadOnlyModelViewSet[Job]):
    """Long work, newest first."""

    queryset = Job.objects.whole()
    serializer_class = JobSerializer

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, **path: Any) -> Response:
        """Stop a queued or running job. Any other stays as it is."""
        cancel(self.get_object())
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def retry(self, request: Request, **path: Any) -> Response:
        """Resume a failed or cancelled job. Any other stays as it is."""
        retry(self.get_object())
        return self.retrieve(request)
