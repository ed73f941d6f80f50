"""A story and its edits. The editor page changes a story through these routes and no others."""

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from compute.composition.method import MAX_CLIPS
from compute.story import MAX_TITLE_LENGTH
from storyapp.api.approval import ApprovalSerializer
from storyapp.api.base import accepted, given, id_field, starts_job
from storyapp.api.errors import ConflictSerializer
from storyapp.api.library.clips import ClipSerializer
from storyapp.api.stories.previews import PreviewSerializer, SecondsField
from storyapp.api.stories.stories import FinishSerializer, FramingSerializer, StorySerializer
from storyapp.models import Story, StoryVersion
from storyapp.services.editing.edits import LONGEST_NOTE, ROLES
from storyapp.services.editing.previews import preview_of
from storyapp.services.editing.render import start_render
from storyapp.services.editing.swaps import alternatives_to, refill_story
from storyapp.services.editing.versions import history, restore_version, save_edit
from storyapp.services.editing.words.swapping import swap_clip
from storyapp.services.stories.another_cut import another_cut_request
from storyapp.services.stories.ideation_jobs import start_ideation
from storyapp.views.stories.studio import requested_version, shown_story


class PartSerializer(serializers.Serializer[None]):
    id = id_field(help_text="Of the clip.")
    start = SecondsField(required=False)
    end = SecondsField(required=False)
    narration = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_NOTE)
    role = serializers.ChoiceField(ROLES, required=False, allow_blank=True)
    reason = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_NOTE)
    is_muted = serializers.BooleanField(required=False)
    is_pinned = serializers.BooleanField(required=False)
    is_cutaway = serializers.BooleanField(required=False, help_text="The sound of the part before goes on.")
    emphasis = serializers.FloatField(
        required=False, min_value=0.1, max_value=10, help_text="Scales its length, except in the plain style."
    )
    chapter = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=MAX_TITLE_LENGTH,
        help_text="Without it, a new or moved clip takes its neighbour's.",
    )
    framing = FramingSerializer(
        required=False, allow_null=True, help_text="Replaces the whole framing. With null, the fit decides."
    )


class BaseSerializer(serializers.Serializer[None]):
    base = id_field(help_text="The story's `version` when you read it.")


class EditSerializer(BaseSerializer):
    title = serializers.CharField(required=False, allow_blank=True, max_length=MAX_TITLE_LENGTH)
    clips = serializers.ListField(child=PartSerializer(), required=False, min_length=1, max_length=MAX_CLIPS)
    finish = FinishSerializer(required=False)


class RestoreSerializer(BaseSerializer):
    number = id_field(help_text="The version to go back to.")


class PositionSerializer(serializers.Serializer[None]):
    position = serializers.IntegerField(min_value=0, max_value=MAX_CLIPS, help_text="0 is the first clip.")


class SwapSerializer(BaseSerializer, PositionSerializer):
    clip = id_field(help_text="The one to put in.")


class AnotherCutSerializer(serializers.Serializer[None]):
    approval = ApprovalSerializer(required=False)


class VersionSerializer(serializers.ModelSerializer[StoryVersion]):
    class Meta:
        model = StoryVersion
        fields = ["number", "summary", "is_set_aside", "created_at"]


VERSION = OpenApiParameter("version", int, description="A version's number. The default is the current one.")
SAVED = {200: StorySerializer, 409: ConflictSerializer}


class StoryViewSet(mixins.RetrieveModelMixin, viewsets.GenericViewSet[Story]):
    queryset = Story.objects.with_current()
    serializer_class = StorySerializer

    @extend_schema(request=EditSerializer, responses=SAVED)
    @action(detail=True, methods=["post"])
    def edit(self, request: Request, pk: str) -> Response:
        """Save a new version. Whatever is left out, at any depth, stays as it was."""
        story, changes = self.get_object(), given(EditSerializer, request)
        return _saved(save_edit(story, changes.pop("base"), changes))

    @extend_schema(request=RestoreSerializer, responses=SAVED)
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, pk: str) -> Response:
        """Go back to an earlier version, by saving it again."""
        return _saved(restore_version(self.get_object(), **given(RestoreSerializer, request)))

    @extend_schema(request=BaseSerializer, responses=SAVED)
    @action(detail=True, methods=["post"])
    def refill(self, request: Request, pk: str) -> Response:
        """Choose other clips for all that are not pinned."""
        return _saved(refill_story(self.get_object(), **given(BaseSerializer, request)))

    @extend_schema(request=SwapSerializer, responses=SAVED)
    @action(detail=True, methods=["post"])
    def swap(self, request: Request, pk: str) -> Response:
        """Put a clip in one part's place, at about its length and in whole sentences."""
        story, asked = self.get_object(), given(SwapSerializer, request)
        return _saved(swap_clip(story, asked["base"], asked["position"], asked["clip"]))

    @starts_job(AnotherCutSerializer)
    @action(detail=True, methods=["post"], url_path="another-cut")
    def another_cut(self, request: Request, pk: str) -> Response:
        """Ask for the story's event again, or repeat its request, with the next unused seed."""
        story, asked = self.get_object(), given(AnotherCutSerializer, request)
        return accepted(start_ideation(story.run.collection, another_cut_request(story), **asked))

    @extend_schema(responses=VersionSerializer(many=True))
    @action(detail=True)
    def versions(self, request: Request, pk: str) -> Response:
        """The history, newest first."""
        page = self.paginate_queryset(history(self.get_object()))
        return self.get_paginated_response(VersionSerializer(page, many=True).data)

    @extend_schema(parameters=[PositionSerializer], responses=ClipSerializer(many=True))
    @action(detail=True)
    def alternatives(self, request: Request, pk: str) -> Response:
        """Clips that could take one clip's place, best first."""
        page = self.paginate_queryset(
            alternatives_to(self.get_object(), **given(PositionSerializer, request))
        )
        return self.get_paginated_response(ClipSerializer(page, many=True).data)

    @extend_schema(parameters=[VERSION], responses=PreviewSerializer)
    @action(detail=True)
    def preview(self, request: Request, pk: str) -> Response:
        """What shows when, for playing the story without rendering it."""
        return Response(PreviewSerializer(preview_of(shown_story(request, self.get_object().pk))).data)

    @starts_job(None, parameters=[VERSION])
    @action(detail=True, methods=["post"])
    def render(self, request: Request, pk: str) -> Response:
        """Render the story. Once the job is done, the story has its `video`."""
        return accepted(start_render(shown_story(request, self.get_object().pk), requested_version(request)))


def _saved(story: Story) -> Response:
    return Response(StorySerializer(story).data)
