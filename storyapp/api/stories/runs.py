from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from storyapp.models import Run, Trace
from storyapp.services.stories.runs import delete_run


class IdeationSerializer(serializers.ModelSerializer[Run]):
    unused_clips = serializers.SerializerMethodField()

    class Meta:
        model = Run
        read_only_fields = fields = [
            *("id", "collection", "kind", "method", "options", "seed", "about", "model_names", "revision"),
            *("notes", "is_draft", "created_at", "stories", "unused_clips"),
        ]

    def get_unused_clips(self, run: Run) -> list[int]:
        return list(run.unused_clips.values_list("pk", flat=True))


class TraceSerializer(serializers.ModelSerializer[Trace]):
    class Meta:
        model = Trace
        fields = ["clusters", "links", "replies"]


class RunViewSet(mixins.RetrieveModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[Run]):
    """One run of a method: where its stories came from. Deleting it deletes them."""

    queryset = Run.objects.all()
    serializer_class = IdeationSerializer

    def perform_destroy(self, instance: Run) -> None:
        delete_run(instance)

    @extend_schema(responses=TraceSerializer)
    @action(detail=True)
    def trace(self, request: Request, pk: str) -> Response:
        """The story graph and every model reply. Drafts and orders have none."""
        return Response(TraceSerializer(get_object_or_404(Trace, run=self.get_object())).data)
