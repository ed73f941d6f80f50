"""The timeline. An event is reached through any of its clips."""

from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from storyapp.api.base import given, paged
from storyapp.models import Clip, Collection
from storyapp.services.library import event_marks
from storyapp.services.library.timeline import Chapter, CollectionTimeline, TimelineEvent


class ChapterSerializer(serializers.Serializer[Chapter]):
    name = serializers.CharField(allow_blank=True)
    dates = serializers.CharField(allow_blank=True)
    clips = serializers.ListField(source="clip_ids", child=serializers.IntegerField())


class EventSerializer(serializers.Serializer[TimelineEvent]):
    id = serializers.IntegerField(help_text="Of its first clip.")
    title = serializers.CharField(help_text="The one that its film gets.")
    name = serializers.CharField(allow_blank=True, help_text="A person's name for it.")
    dates = serializers.CharField(allow_blank=True, help_text="In words, by local time.")
    place = serializers.CharField(source="shown.place", allow_blank=True)
    clips = serializers.ListField(
        source="clip_ids",
        child=serializers.IntegerField(),
        help_text="In order, with the hidden and flagged.",
    )
    chapters = ChapterSerializer(many=True)
    stories: serializers.Field = serializers.PrimaryKeyRelatedField(
        many=True, read_only=True, pk_field=serializers.IntegerField()
    )
    is_split_off = serializers.BooleanField()
    is_merged = serializers.BooleanField()
    version = serializers.CharField()


class EventChangeSerializer(serializers.Serializer[None]):
    version = serializers.CharField(required=False, help_text="The event's when you read it.")


class EventNameSerializer(EventChangeSerializer):
    name = serializers.CharField(allow_blank=True, help_text="Empty for the automatic title.")


class EventListView(generics.GenericAPIView[Any]):
    queryset = Collection.objects.all()
    serializer_class = EventSerializer

    @extend_schema(responses=EventSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """List the collection's events, earliest first."""
        return paged(self, CollectionTimeline(self.get_object()).events)


CHANGED = {200: EventSerializer, 409: dict}


class EventViewSet(viewsets.GenericViewSet[Any]):
    queryset = Clip.objects.select_related("collection")
    serializer_class = EventSerializer

    def retrieve(self, request: Request, pk: str) -> Response:
        """Read the event that holds the clip with this id."""
        clip = self.get_object()
        return Response(EventSerializer(CollectionTimeline(clip.collection).event_of(clip.pk)).data)

    @extend_schema(request=EventNameSerializer, responses=CHANGED)
    @action(detail=True, methods=["post"])
    def rename(self, request: Request, pk: str) -> Response:
        """Name the event, or clear its name."""
        return self._changed(event_marks.rename_event, EventNameSerializer)

    @extend_schema(request=EventChangeSerializer, responses=CHANGED)
    @action(detail=True, methods=["post"])
    def split(self, request: Request, pk: str) -> Response:
        """Start a new event at the clip with this id."""
        return self._changed(event_marks.split_event, EventChangeSerializer)

    @extend_schema(request=EventChangeSerializer, responses=CHANGED)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, pk: str) -> Response:
        """Join the event that starts at this clip to the one before. This also undoes a split."""
        return self._changed(event_marks.merge_event, EventChangeSerializer)

    @extend_schema(request=EventChangeSerializer, responses=CHANGED)
    @action(detail=True, methods=["post"])
    def unmerge(self, request: Request, pk: str) -> Response:
        """Part the events that were merged into this one."""
        return self._changed(event_marks.unmerge_event, EventChangeSerializer)

    def _changed(self, change: Callable[..., TimelineEvent], body: type[EventChangeSerializer]) -> Response:
        return Response(EventSerializer(change(self.get_object(), **given(body, self.request))).data)
