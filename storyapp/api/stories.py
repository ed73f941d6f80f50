from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework import generics, mixins, serializers, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from storyapp.api.approval import ApprovalSerializer
from storyapp.api.clips import ClipSerializer
from storyapp.api.jobs import JobSerializer
from storyapp.models import Collection, Story
from storyapp.services.ideation import IdeationRequest
from storyapp.services.pipeline import start_ideation
from storyapp.services.stories import with_clips


class StorySerializer(serializers.ModelSerializer[Story]):
    clips = serializers.SerializerMethodField()
    video = serializers.SerializerMethodField()
    is_draft = serializers.BooleanField(source="ideation.is_draft")

    class Meta:
        model = Story
        fields = ["id", "title", "method", "clips", "video", "seconds", "is_draft", "ideation"]

    def get_clips(self, story: Story) -> list[dict[str, Any]]:
        """Each with the range that the story shows."""
        parts = story.parts.all()
        clips = ClipSerializer([part.clip for part in parts], many=True).data
        return [
            {**clip, "start": part.start, "end": part.end, "narration": part.narration}
            for clip, part in zip(clips, parts, strict=True)
        ]

    def get_video(self, story: Story) -> str | None:
        return reverse("story-video", args=[story.pk]) if story.video_path else None


class IdeationRequestSerializer(serializers.Serializer[IdeationRequest]):
    method = serializers.CharField(required=False)
    about = serializers.CharField(required=False, allow_blank=True)
    count = serializers.IntegerField(required=False)
    seed = serializers.IntegerField(required=False)
    options = serializers.DictField(required=False)
    approval = ApprovalSerializer(required=False)


class StoryViewSet(mixins.RetrieveModelMixin, viewsets.GenericViewSet[Story]):
    queryset = with_clips(Story.objects.all())
    serializer_class = StorySerializer


class CollectionStories(generics.ListAPIView[Story]):
    serializer_class = StorySerializer

    def get_queryset(self) -> QuerySet[Story]:
        collection = get_object_or_404(Collection, pk=self.kwargs["pk"])
        return with_clips(Story.objects.filter(ideation__collection=collection))

    def post(self, request: Request, pk: int) -> Response:
        """Start proposing stories. The answer is the job to watch, or 409 with an estimate to approve."""
        asked = IdeationRequestSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        approval = asked.validated_data.pop("approval", None)
        collection = get_object_or_404(Collection, pk=pk)
        job = start_ideation(collection, IdeationRequest(**asked.validated_data), approval)
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)
