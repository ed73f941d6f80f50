from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from storyapp.api.base import given
from storyapp.services.accounts.access import owner_for, require_manager
from studies.api.serializers import (
    LaunchSerializer,
    PlanSerializer,
    ProgressSerializer,
    StudyChangeSerializer,
    StudySerializer,
)
from studies.models import Study
from studies.services.design import drafts, lifecycle
from studies.services.design.plan import Plan
from studies.services.design.story_films import await_films
from studies.services.results.monitoring import progress_of


@extend_schema_view(
    list=extend_schema(summary="List the studies that you can open"),
    retrieve=extend_schema(summary="Read a study"),
)
class StudyViewSet(viewsets.ReadOnlyModelViewSet):
    queryset = Study.objects.select_related("owner").prefetch_related("criteria", "questions")
    serializer_class = StudySerializer

    def _shown(self, study: Study, code: int = status.HTTP_200_OK) -> Response:
        return Response(self.get_serializer(self.get_queryset().get(pk=study.pk)).data, code)

    def create(self, request: Request) -> Response:
        """Make a draft. Whatever is left out follows the preset of its kind."""
        study = drafts.create_study(owner=owner_for(request.user), **given(StudySerializer, request))
        return self._shown(study, status.HTTP_201_CREATED)

    @extend_schema(request=StudyChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Change a study. After its launch, only how it recruits."""
        drafts.update_study(study := self.get_object(), **given(StudyChangeSerializer, request))
        return self._shown(study)

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete a study in which nobody has taken part."""
        require_manager(request.user, study := self.get_object())
        drafts.delete_study(study)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses=PlanSerializer)
    @action(detail=True)
    def plan(self, request: Request, pk: str) -> Response:
        """Read its length, its cost, what it can detect and what would stop its launch."""
        return Response(PlanSerializer(Plan(self.get_object())).data)

    @extend_schema(request=LaunchSerializer)
    @action(["post"], detail=True)
    def launch(self, request: Request, pk: str) -> Response:
        """Freeze a draft and open it to participants. It first waits for stories that are being rendered."""
        study, asked = self.get_object(), given(LaunchSerializer, request)
        await_films(study)
        lifecycle.launch(study, **asked)
        return self._shown(study)

    @extend_schema(
        request=None,
        operation_id="studies_change_state",
        parameters=[OpenApiParameter("change", location="path", enum=list(lifecycle.CHANGES))],
    )
    @action(["post"], detail=True, url_path=f"(?P<change>{'|'.join(lifecycle.CHANGES)})")
    def change_state(self, request: Request, pk: str, change: str) -> Response:
        """Pause, resume or close a study."""
        lifecycle.change_state(study := self.get_object(), change)
        return self._shown(study)

    @extend_schema(request=None, responses={201: StudySerializer})
    @action(["post"], detail=True)
    def duplicate(self, request: Request, pk: str) -> Response:
        """Make a draft of your own with the same design and videos."""
        copy = drafts.duplicate_study(self.get_object(), owner_for(request.user))
        return self._shown(copy, status.HTTP_201_CREATED)

    @extend_schema(responses=ProgressSerializer)
    @action(detail=True)
    def progress(self, request: Request, pk: str) -> Response:
        """Count its participants by status, and the answers for each video or pair."""
        return Response(ProgressSerializer(progress_of(self.get_object())).data)
