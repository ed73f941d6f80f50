from typing import Any

from rest_framework import serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from studies.api.serializers import (
    AnswersQuerySerializer,
    LaunchSerializer,
    PlanSerializer,
    ProgressSerializer,
    StudyChangeSerializer,
    StudySerializer,
    VideoSerializer,
)
from studies.models import Study
from studies.services import designs, lifecycle, stimuli
from studies.services.answers import answer_rows
from studies.services.monitoring import progress_of
from studies.services.plan import Plan


def _given(serializer_class: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    serializer = serializer_class(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


class StudyViewSet(viewsets.ReadOnlyModelViewSet):
    queryset = Study.objects.prefetch_related("criteria", "questions")
    serializer_class = StudySerializer

    def _shown(self, study: Study, code: int = status.HTTP_200_OK) -> Response:
        return Response(self.get_serializer(self.get_queryset().get(pk=study.pk)).data, code)

    def create(self, request: Request) -> Response:
        return self._shown(
            designs.create_study(**_given(StudySerializer, request.data)), status.HTTP_201_CREATED
        )

    def partial_update(self, request: Request, pk: str) -> Response:
        designs.update_study(study := self.get_object(), **_given(StudyChangeSerializer, request.data))
        return self._shown(study)

    def destroy(self, request: Request, pk: str) -> Response:
        designs.delete_study(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @action(detail=True, methods=["get", "post"])
    def videos(self, request: Request, pk: str) -> Response:
        study = self.get_object()
        if request.method == "POST":
            labels = _given(VideoSerializer, request.data)
            stimuli.add_uploads(study, [labels.pop("file")], **labels)
        return Response(VideoSerializer(Plan(study).stimuli, many=True).data)

    @action(detail=True)
    def plan(self, request: Request, pk: str) -> Response:
        return Response(PlanSerializer(Plan(self.get_object())).data)

    @action(detail=True, methods=["post"])
    def launch(self, request: Request, pk: str) -> Response:
        lifecycle.launch(study := self.get_object(), **_given(LaunchSerializer, request.data))
        return self._shown(study)

    @action(detail=True, methods=["post"], url_path=f"(?P<change>{'|'.join(lifecycle.CHANGES)})")
    def change_state(self, request: Request, pk: str, change: str) -> Response:
        lifecycle.change_state(study := self.get_object(), change)
        return self._shown(study)

    @action(detail=True, methods=["post"])
    def duplicate(self, request: Request, pk: str) -> Response:
        return self._shown(designs.duplicate_study(self.get_object()), status.HTTP_201_CREATED)

    @action(detail=True)
    def progress(self, request: Request, pk: str) -> Response:
        return Response(ProgressSerializer(progress_of(self.get_object())).data)

    @action(detail=True)
    def answers(self, request: Request, pk: str) -> Response:
        rows: Any = answer_rows(self.get_object(), **_given(AnswersQuerySerializer, request.query_params))
        return self.get_paginated_response(self.paginate_queryset(rows))
