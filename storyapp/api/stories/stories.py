from dataclasses import asdict
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from compute.arc.trims import trim_limits
from compute.audio.library import bundled_tracks
from compute.edit import MAX_ZOOM, Finish, Framing
from compute.render.finishing.styles import STYLES
from compute.render.timeline import FITS, RESOLUTIONS, SHAPES
from compute.story import MAX_TITLE_LENGTH
from storyapp.api.approval import ApprovalSerializer
from storyapp.api.base import accepted, given, id_field, renders_all_field, starts_job
from storyapp.api.library.clips import ClipSerializer
from storyapp.models import Clip, Collection, Story
from storyapp.services.accounts.access import get_visible
from storyapp.services.editing.edits import shown_clips
from storyapp.services.editing.previews import film_address
from storyapp.services.stories.estimates import ideation_models
from storyapp.services.stories.ideation_jobs import start_ideation
from storyapp.services.stories.requests import IdeationRequest


@extend_schema_field({"oneOf": [{"type": "integer"}, {"type": "string"}]})
class MusicField(serializers.Field):
    def to_internal_value(self, data: Any) -> int | str:
        is_key = isinstance(data, str) and not data.isdecimal()
        return (serializers.ChoiceField(list(bundled_tracks())) if is_key else id_field()).run_validation(
            data
        )

    def to_representation(self, value: int | str) -> int | str:
        return value


class FinishSerializer(serializers.Serializer[Finish]):
    style = serializers.ChoiceField(  # type: ignore[assignment]
        list(STYLES),
        required=False,
        help_text="Sets all but the shape and captions, unless you give them too.",
    )
    shape = serializers.ChoiceField(list(SHAPES), required=False)
    resolution = serializers.ChoiceField(RESOLUTIONS, required=False, help_text="The shorter side.")
    fit = serializers.ChoiceField(list(FITS), required=False, help_text="For clips of another shape.")
    dissolves = serializers.BooleanField(required=False)
    title_card = serializers.BooleanField(required=False)
    captions = serializers.BooleanField(required=False, help_text="Burn in the speech and the narration.")
    subtitle = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=MAX_TITLE_LENGTH,
        help_text="The place and date, for the title card.",
    )
    chapter_cards = serializers.BooleanField(required=False)
    keeps_length = serializers.BooleanField(
        required=False, help_text="The style's pace does not shorten the film."
    )
    music = MusicField(
        required=False,
        allow_null=True,
        help_text="The id of a track of the collection, or a bundled track's key.",
    )
    on_beat = serializers.BooleanField(required=False, help_text="Move the cuts onto the music's beat.")


class FramingSerializer(serializers.Serializer[Framing]):
    x = serializers.FloatField(min_value=0, max_value=1, required=False, help_text="The crop's middle.")
    y = serializers.FloatField(min_value=0, max_value=1, required=False, help_text="0 is the picture's top.")
    zoom = serializers.FloatField(
        min_value=1, max_value=MAX_ZOOM, required=False, help_text="1 is the largest crop."
    )
    is_whole = serializers.BooleanField(required=False, help_text="Show all of the picture, on the fill.")


class ShownClipSerializer(ClipSerializer):
    """A clip in a story. `start` and `end` are what the story shows of it."""

    earliest = serializers.FloatField(help_text="The least that `start` can be.")
    latest = serializers.FloatField(help_text="The most that `end` can be.")
    narration = serializers.CharField(allow_blank=True)
    role = serializers.CharField(allow_blank=True)
    reason = serializers.CharField(allow_blank=True)
    is_muted = serializers.BooleanField()
    is_pinned = serializers.BooleanField()
    is_cutaway = serializers.BooleanField(help_text="The sound of the part before goes on.")
    emphasis = serializers.FloatField(help_text="Scales its length, except in the plain style.")
    chapter = serializers.CharField(allow_blank=True, help_text="The day or stage that it is in.")
    framing = FramingSerializer(allow_null=True, help_text="A person's own. Without it, the fit decides.")

    class Meta(ClipSerializer.Meta):
        fields = [
            *ClipSerializer.Meta.fields,
            *("earliest", "latest", "narration", "role", "reason", "is_muted", "is_pinned", "chapter"),
            *("is_cutaway", "emphasis", "framing"),
        ]


class StorySerializer(serializers.ModelSerializer[Story]):
    title = serializers.CharField(allow_blank=True)
    seconds = serializers.FloatField()
    version = serializers.IntegerField(source="current.number")
    is_edited = serializers.BooleanField(source="current.is_edited")
    method = serializers.CharField(source="run.method")
    clips = serializers.SerializerMethodField()
    video = serializers.SerializerMethodField()
    finish = serializers.SerializerMethodField()
    is_draft = serializers.BooleanField(source="run.is_draft")
    ideation = serializers.IntegerField(source="run_id", help_text="The run that made it.")

    class Meta:
        model = Story
        fields = [
            *("id", "title", "method", "clips", "video", "seconds", "is_draft", "ideation"),
            *("version", "is_edited", "finish"),
        ]

    @extend_schema_field(ShownClipSerializer(many=True))
    def get_clips(self, story: Story) -> list[dict[str, Any]]:
        return [
            self._clip_serializer.to_representation(clip)
            | asdict(part)
            | dict(zip(("earliest", "latest"), trim_limits(clip), strict=True))
            for part in story.edit.clips
            if (clip := self._clips.get(part.id))
        ]

    @cached_property
    def _clips(self) -> dict[int, Clip]:
        """Read at once for a whole list of stories."""
        stories: Any = self.parent.instance if self.parent else [self.instance]
        return shown_clips(stories)

    @cached_property
    def _clip_serializer(self) -> ClipSerializer:
        """One for a whole list of stories, since building its fields is slow."""
        return ClipSerializer()

    def get_video(self, story: Story) -> str | None:
        return film_address(story)

    @extend_schema_field(FinishSerializer)
    def get_finish(self, story: Story) -> dict[str, Any]:
        return asdict(story.edit.finish)


class IdeationRequestSerializer(serializers.Serializer[IdeationRequest]):
    method = serializers.CharField(required=False)
    about = serializers.CharField(required=False, allow_blank=True)
    count = serializers.IntegerField(required=False)
    seed = serializers.IntegerField(required=False)
    options = serializers.DictField(required=False)
    seconds = serializers.FloatField(required=False, allow_null=True, help_text="Each story's length.")
    include = serializers.ListField(child=id_field(), required=False, help_text="Clips that must appear.")
    exclude = serializers.ListField(child=id_field(), required=False, help_text="Clips that must not.")
    like = id_field(required=False, allow_null=True, help_text="A story to resemble.")
    event = id_field(required=False, allow_null=True, help_text="A clip, whose event alone is to be told.")
    style = serializers.ChoiceField(list(STYLES), required=False)  # type: ignore[assignment]
    renders_all = renders_all_field()
    approval = ApprovalSerializer(required=False)


class StoryListView(generics.ListAPIView[Story]):
    """The collection's stories: the newest run first, and in each run the best first."""

    queryset = Story.objects.all()
    serializer_class = StorySerializer

    def get_queryset(self) -> QuerySet[Story]:
        return Story.objects.with_current().filter(run__collection=self._collection())

    @starts_job(IdeationRequestSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Start proposing stories. The answer is the job to watch, or 409 with an estimate to approve."""
        collection, asked = self._collection(), given(IdeationRequestSerializer, request)
        approval, renders_all = asked.pop("approval", None), asked.pop("renders_all")
        wanted = IdeationRequest(**asked)
        job = start_ideation(collection, wanted, approval, renders_all=renders_all)
        return accepted(job, ideation_models(wanted.method, narrates=wanted.brief.narrate))

    def _collection(self) -> Collection:
        return get_visible(self.request.user, Collection, pk=self.kwargs["pk"])
