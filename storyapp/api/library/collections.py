from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from storyapp.api.base import paged
from storyapp.api.library.clips import ClipSerializer, FoundClipSerializer
from storyapp.forms.library import SelectionForm
from storyapp.models import Collection
from storyapp.services.accounts.access import owner_for, require_manager
from storyapp.services.library.browsing import FLAG_FILTERS, clips_in_order, select_clips
from storyapp.services.library.collections import delete_collection, save_collection
from storyapp.services.library.search import await_query
from storyapp.services.library.spoken import start_transcribing_library, with_spoken_matches
from storyapp.services.library.topics import collection_topics

# Long enough for a cold worker to load the model.
SEARCH_WAIT_SECONDS = 30
SELECTION = [
    OpenApiParameter("search", description="A phrase. The best match comes first."),
    OpenApiParameter("like", int, description="A clip's id. The most alike comes first."),
    OpenApiParameter("since", OpenApiTypes.DATE),
    OpenApiParameter("until", OpenApiTypes.DATE),
    OpenApiParameter("folder"),
    OpenApiParameter("flag", enum=[flag for flag in FLAG_FILTERS if flag]),
]


class CollectionSerializer(serializers.ModelSerializer[Collection]):
    name = serializers.CharField()
    owner = serializers.CharField(read_only=True, allow_null=True, help_text="Null for the admins.")

    class Meta:
        model = Collection
        fields = ["id", "name", "owner", "created_at"]
        # The service checks the name against its owner's others.
        validators: list[Any] = []

    def create(self, validated_data: dict[str, Any]) -> Collection:
        return self.update(Collection(owner=owner_for(self.context["request"].user)), validated_data)

    def update(self, instance: Collection, validated_data: dict[str, Any]) -> Collection:
        return save_collection(instance, validated_data.get("name", instance.name))


class TopicSerializer(serializers.Serializer[Any]):
    keywords = serializers.ListField(child=serializers.CharField())
    count = serializers.IntegerField()
    percent = serializers.FloatField()
    examples = ClipSerializer(many=True)


@extend_schema_view(
    list=extend_schema(summary="List the collections that you can open"),
    create=extend_schema(summary="Make a collection"),
    retrieve=extend_schema(summary="Read a collection"),
    update=extend_schema(summary="Rename a collection"),
    partial_update=extend_schema(summary="Rename a collection"),
    destroy=extend_schema(summary="Delete a collection, with its uploads and stories"),
)
class CollectionViewSet(viewsets.ModelViewSet[Collection]):
    queryset = Collection.objects.select_related("owner").order_by("name", "pk")
    serializer_class = CollectionSerializer

    def check_object_permissions(self, request: Request, obj: Collection) -> None:
        if request.method in ("PUT", "PATCH", "DELETE"):
            require_manager(request.user, obj)

    def perform_destroy(self, instance: Collection) -> None:
        delete_collection(instance)

    @extend_schema(parameters=SELECTION, responses={200: FoundClipSerializer(many=True), 503: dict})
    @action(detail=True)
    def clips(self, request: Request, pk: str) -> Response:
        """List or search the clips. 503 means that the search model is still loading."""
        collection = self.get_object()
        form = SelectionForm(collection, request.query_params)
        if not form.is_valid():
            raise serializers.ValidationError(form.errors)
        selection = form.selection()
        if selection.search and not await_query(selection.search, SEARCH_WAIT_SECONDS):
            detail = {"detail": "The search model is still loading. Ask again shortly."}
            return Response(detail, status.HTTP_503_SERVICE_UNAVAILABLE, headers={"Retry-After": "5"})
        if selection.search:
            start_transcribing_library(collection)
        ids: Any = self.paginate_queryset(select_clips(collection, selection))
        clips = with_spoken_matches(clips_in_order(collection, ids), selection.search)
        return self.get_paginated_response(FoundClipSerializer(clips, many=True).data)

    @extend_schema(responses=TopicSerializer(many=True))
    @action(detail=True, serializer_class=TopicSerializer)
    def topics(self, request: Request, pk: str) -> Response:
        """List the topics of the clips that have been described."""
        return paged(self, collection_topics(self.get_object()))
