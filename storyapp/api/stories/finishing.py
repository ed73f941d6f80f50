"""Styles, bundled music and the pictures of cards."""

from typing import Any

from django.http import Http404
from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from compute.audio.library import BundledTrack, bundled_tracks
from compute.render.finishing.styles import STYLES
from storyapp.api.stories.editing import VERSION
from storyapp.api.stories.stories import FinishSerializer
from storyapp.services.editing.finish_previews import card_preview, music_address, music_preview
from storyapp.services.editing.styles import in_style
from storyapp.views.files import send_file
from storyapp.views.stories.studio import shown_story


class StyleSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    description = serializers.CharField()
    finish = FinishSerializer(help_text="The story's finish, once this style is chosen.")


class BundledTrackSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(help_text="For a finish's `music`.")
    name = serializers.CharField()
    mood = serializers.CharField()
    tempo = serializers.IntegerField(help_text="Beats a minute.")
    seconds = serializers.FloatField(source="structure.seconds")
    sound = serializers.SerializerMethodField()

    def get_sound(self, track: BundledTrack) -> str:
        return music_address(track.key)


@extend_schema(parameters=[VERSION], responses=StyleSerializer(many=True))
@api_view()
def styles(request: Request, pk: int) -> Response:
    """The styles, and what each would set for this story."""
    story = shown_story(request, pk)
    rows = [
        {
            "key": key,
            "label": style.label,
            "description": style.description,
            "finish": in_style(story.edit, key, story.run.collection).finish,
        }
        for key, style in STYLES.items()
    ]
    return Response(StyleSerializer(rows, many=True).data)


@extend_schema(responses=BundledTrackSerializer(many=True))
@api_view()
def music(request: Request) -> Response:
    """The music that comes with Storyreel. It is machine-made, and free to post."""
    return Response(BundledTrackSerializer(list(bundled_tracks().values()), many=True).data)


@extend_schema(responses={(200, "audio/mp4"): bytes})
@api_view()
def music_sound(request: Request, key: str) -> HttpResponseBase:
    """A bundled track, in a form that every browser can play."""
    if key not in bundled_tracks():
        raise Http404
    return send_file(request, music_preview(bundled_tracks()[key]), "audio/mp4")


@extend_schema(parameters=[VERSION], responses={(200, "image/png"): bytes})
@api_view()
def card(request: Request, pk: int, number: int) -> HttpResponseBase:
    """One of the preview's cards, counted from 0, on a transparent picture of the frame's size."""
    if not (path := card_preview(shown_story(request, pk), number)):
        raise Http404
    return send_file(request, path, "image/png")
