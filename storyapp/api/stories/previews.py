"""What the browser plays a story from before it is rendered: excerpts of clips, and music."""

import math
import mimetypes
from typing import Any

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import generics, parsers, serializers, status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from compute.render.framing.windows import Keyframe, Window
from compute.render.text.captions import Cue
from compute.video.limits import MAX_HOURS
from storyapp.api.base import given
from storyapp.models import Clip, Collection, Track
from storyapp.services.accounts.access import get_visible
from storyapp.services.editing.finish_previews import PreviewCard, music_preview
from storyapp.services.editing.music import add_track
from storyapp.services.editing.preview_sound import SoundPiece
from storyapp.services.editing.previews import Preview, PreviewShot, clip_excerpt, clip_still
from storyapp.views.files import send_file


class SecondsField(serializers.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=MAX_HOURS * 3600, **options)

    def to_internal_value(self, data: Any) -> float:
        if math.isnan(seconds := super().to_internal_value(data)):
            self.fail("invalid")
        return seconds


class WindowSerializer(serializers.Serializer[Window]):
    left = serializers.FloatField(help_text="All four are fractions of the clip's picture.")
    top = serializers.FloatField()
    width = serializers.FloatField()
    height = serializers.FloatField()


class KeyframeSerializer(serializers.Serializer[Keyframe]):
    time = serializers.FloatField(help_text="Seconds from the shot's start.")
    window = WindowSerializer(help_text="Shown as large as the frame allows, on the fill if it leaves a gap.")


class ShotSerializer(serializers.Serializer[PreviewShot]):
    start = serializers.FloatField(help_text="In seconds of the film. Shots overlap where they dissolve.")
    end = serializers.FloatField()
    video = serializers.CharField()
    poster = serializers.CharField()
    is_muted = serializers.BooleanField()
    keyframes = KeyframeSerializer(many=True, help_text="Linear between them. None: the whole picture.")
    still = serializers.CharField(allow_null=True, help_text="A photo, to move by the keyframes.")
    aspect = serializers.FloatField(help_text="The picture's width over its height.")


class CueSerializer(serializers.Serializer[Cue]):
    start = serializers.FloatField()
    end = serializers.FloatField()
    text = serializers.CharField()


class CardSerializer(serializers.Serializer[PreviewCard]):
    start = serializers.FloatField()
    end = serializers.FloatField()
    fade_in = serializers.FloatField(help_text="Seconds after `start`, over which its opacity rises.")
    fade_out = serializers.FloatField()
    heading = serializers.CharField()
    subheading = serializers.CharField()
    picture = serializers.CharField(help_text="A transparent PNG, to lay over the whole frame.")


class SoundPieceSerializer(serializers.Serializer[SoundPiece]):
    start = serializers.FloatField()
    end = serializers.FloatField()
    url = serializers.CharField()


class PreviewSerializer(serializers.Serializer[Preview]):
    seconds = serializers.FloatField()
    shape = serializers.CharField()
    fit = serializers.CharField()
    title_card = serializers.CharField()
    title_seconds = serializers.FloatField()
    music = serializers.CharField(allow_null=True)
    film = serializers.CharField(allow_null=True, help_text="If the story is rendered as it stands.")
    shots = ShotSerializer(many=True)
    captions = CueSerializer(many=True, help_text="Those that the film has burnt in.")
    closed_captions = CueSerializer(many=True, help_text="Otherwise, those that a player may offer.")
    sound = SoundPieceSerializer(many=True, help_text="The clips' sound and the music, mixed as in the film.")
    cards = CardSerializer(many=True)
    fade_seconds = serializers.FloatField(
        help_text="Of the closing fade of the picture and the clips' sound."
    )
    is_framing_pending = serializers.BooleanField(
        help_text="A job is finding the clips' subjects, so the keyframes will change. Ask again."
    )
    is_transcript_pending = serializers.BooleanField(help_text="The captions will change. Ask again.")


class RangeSerializer(serializers.Serializer[None]):
    start = SecondsField()
    end = SecondsField()


class ExcerptSerializer(RangeSerializer):
    is_muted = serializers.BooleanField(default=False, help_text="A silent copy is quicker to make.")


class TrackSerializer(serializers.ModelSerializer[Track]):
    has_beat = serializers.SerializerMethodField()

    class Meta:
        model = Track
        fields = ["id", "name", "seconds", "has_beat"]

    def get_has_beat(self, track: Track) -> bool:
        return bool(track.beats)


class SoundSerializer(serializers.Serializer[None]):
    preview = serializers.BooleanField(default=False, help_text="A copy that every browser can play.")


class TrackUploadSerializer(serializers.Serializer[None]):
    file = serializers.FileField()


@extend_schema(parameters=[ExcerptSerializer], responses={(200, "video/mp4"): bytes})
@api_view()
def excerpt(request: Request, pk: int) -> HttpResponseBase:
    """A small copy of some seconds of a clip."""
    clip = get_visible(request.user, Clip.objects.select_related("source", "collection"), pk=pk)
    return send_file(request, clip_excerpt(clip, **given(ExcerptSerializer, request)), "video/mp4")


@extend_schema(responses={(200, "image/jpeg"): bytes})
@api_view()
def still(request: Request, pk: int) -> HttpResponseBase:
    """A photo, or a video's middle frame, at up to 1280 pixels."""
    clip = get_visible(request.user, Clip.objects.select_related("source", "collection"), pk=pk)
    return send_file(request, clip_still(clip), "image/jpeg")


@extend_schema(parameters=[SoundSerializer], responses={(200, "*/*"): bytes})
@api_view()
def track_sound(request: Request, pk: int) -> HttpResponseBase:
    """The music as it was added."""
    track = get_visible(request.user, Track, pk=pk)
    if given(SoundSerializer, request)["preview"]:
        return send_file(request, music_preview(track), "audio/mp4")
    path = track.path
    # The suffix is the uploader's, so it must never make the file a page.
    guess = mimetypes.guess_type(path)[0] or ""
    return send_file(request, path, guess if guess.startswith("audio/") else "application/octet-stream")


class CollectionTracks(generics.ListAPIView[Track]):
    """The collection's music."""

    queryset = Track.objects.all()
    serializer_class = TrackSerializer
    parser_classes = [parsers.MultiPartParser]

    def get_queryset(self) -> QuerySet[Track]:
        return self._collection().tracks.all()

    @extend_schema(request=TrackUploadSerializer, responses={201: TrackSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add a piece of music, for any story's `finish`."""
        track = add_track(self._collection(), **given(TrackUploadSerializer, request))
        return Response(TrackSerializer(track).data, status.HTTP_201_CREATED)

    def _collection(self) -> Collection:
        return get_visible(self.request.user, Collection, pk=self.kwargs["pk"])
