from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers, viewsets

from storyapp.models import Clip, Flag
from storyapp.services.library.clips import correct_clip
from storyapp.services.library.spoken import SpokenMatch


class LocalTimeField(serializers.DateTimeField):
    """An instant, written with the offset that it comes with."""

    def enforce_timezone(self, value: datetime) -> datetime:
        return value


class ClipSerializer(serializers.ModelSerializer[Clip]):
    width = serializers.IntegerField(source="source.width", read_only=True)
    height = serializers.IntegerField(source="source.height", read_only=True)
    captured_at = LocalTimeField(source="source.local_time", read_only=True, allow_null=True)
    place = serializers.ListField(
        child=serializers.CharField(),
        source="source.place_names",
        read_only=True,
        help_text="Smallest first.",
    )
    is_photo = serializers.BooleanField(source="source.is_photo", read_only=True)
    original = serializers.CharField(source="source.state", read_only=True)
    source = serializers.CharField(source="source.path", read_only=True)  # type: ignore[assignment]
    tags = serializers.ListField(child=serializers.CharField())
    flags = serializers.ListField(child=serializers.ChoiceField(Flag.choices))

    class Meta:
        model = Clip
        read_only_fields = [
            "start",
            "end",
            "best_start",
            "best_end",
            "understanding",
            "overruled_flags",
            "duplicate_of",
        ]
        fields = [
            *("id", "source", "width", "height", "captured_at", "place", "is_photo", "original"),
            *("description", "tags", "flags", "is_hidden"),
            *read_only_fields,
        ]

    def update(self, instance: Clip, validated_data: dict[str, Any]) -> Clip:
        return correct_clip(instance, **validated_data)


class SpokenMatchSerializer(serializers.Serializer[SpokenMatch]):
    second = serializers.FloatField(help_text="Of the source, like `start`.")
    text = serializers.CharField(help_text="The words around it.")


class FoundClipSerializer(ClipSerializer):
    said = SpokenMatchSerializer(allow_null=True, help_text="Where a search's words are spoken.")

    class Meta(ClipSerializer.Meta):
        fields = [*ClipSerializer.Meta.fields, "said"]


@extend_schema_view(
    retrieve=extend_schema(summary="Read a clip"),
    update=extend_schema(summary="Correct a clip, giving every field"),
    partial_update=extend_schema(summary="Correct or hide a clip"),
)
class ClipViewSet(mixins.RetrieveModelMixin, mixins.UpdateModelMixin, viewsets.GenericViewSet[Clip]):
    queryset = Clip.objects.select_related("source")
    serializer_class = ClipSerializer
