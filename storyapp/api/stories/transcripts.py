"""What is said in a clip, its corrections, and editing a story by those words."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from compute.arc.trims import default_trim
from compute.speech.transcript import Word
from storyapp.api.base import given
from storyapp.api.jobs import JobSerializer
from storyapp.api.stories.editing import SAVED, VERSION, BaseSerializer, PositionSerializer
from storyapp.api.stories.previews import RangeSerializer
from storyapp.api.stories.stories import StorySerializer
from storyapp.services.editing.transcripts import Sentence, Transcript, transcript_of
from storyapp.services.editing.words.corrections import (
    LONGEST_CORRECTION,
    correct_transcript,
    drop_corrections,
)
from storyapp.services.editing.words.cutting import SUMMARIES, edit_words
from storyapp.services.editing.words.talks import talk_at
from storyapp.views.library.clips import visible_clip
from storyapp.views.stories.studio import shown_story, visible_story

MOST_RANGES = 500


class WordSerializer(serializers.Serializer[Word]):
    start = serializers.FloatField(help_text="In seconds of the original file.")
    end = serializers.FloatField()
    text = serializers.CharField(help_text="With its punctuation, and any space before it.")


class SentenceSerializer(serializers.Serializer[Sentence]):
    start = serializers.FloatField()
    end = serializers.FloatField()
    text = serializers.CharField(help_text="Empty where someone speaks but no word was recognised.")
    words = WordSerializer(many=True)


class TranscriptSerializer(serializers.Serializer[Transcript]):
    clip = serializers.IntegerField(source="clip.pk")
    state = serializers.CharField(
        help_text="`ready`, `silent`, `pending`, `failed`, or `missing` its original."
    )
    job = JobSerializer(allow_null=True, help_text="While it is pending or has failed.")
    language = serializers.CharField(source="clip.language")
    is_corrected = serializers.BooleanField(source="clip.transcript_corrections")
    sentences = SentenceSerializer(many=True)


class PlacedWordSerializer(WordSerializer):
    position = serializers.IntegerField(allow_null=True, help_text="Of the part that plays it, if any does.")
    offset = serializers.FloatField(allow_null=True, help_text="Seconds from that part's start.")


class PlacedSentenceSerializer(SentenceSerializer):
    words = PlacedWordSerializer(many=True)


class TalkSerializer(TranscriptSerializer):
    position = serializers.IntegerField(
        help_text="Of the first of the neighbouring parts that play the clip."
    )
    sentences = PlacedSentenceSerializer(many=True)


class CorrectionSerializer(RangeSerializer):
    text = serializers.CharField(
        allow_blank=True, max_length=LONGEST_CORRECTION, help_text="Replaces the words in the range."
    )


class WordsSerializer(BaseSerializer, PositionSerializer):
    action = serializers.ChoiceField(
        list(SUMMARIES), help_text="Keep only these words, strike them out, or put them back."
    )
    ranges = serializers.ListField(child=RangeSerializer(), min_length=1, max_length=MOST_RANGES)


class ClipTranscript(APIView):
    @extend_schema(responses=TranscriptSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """What is said in the clip. A transcript that has not been made is queued."""
        return _transcript(transcript_of(visible_clip(request, pk)))

    @extend_schema(request=CorrectionSerializer, responses=TranscriptSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Correct some of the words."""
        clip = correct_transcript(visible_clip(request, pk), **given(CorrectionSerializer, request))
        return _transcript(transcript_of(clip))

    @extend_schema(responses={200: TranscriptSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        """Undo every correction."""
        return _transcript(transcript_of(drop_corrections(visible_clip(request, pk))))


class ClipTrim(APIView):
    @extend_schema(responses=RangeSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The seconds that a story shows of the clip when it is added. They keep whole sentences."""
        start, end = default_trim(visible_clip(request, pk))
        return Response({"start": start, "end": end})


class StoryWords(APIView):
    @extend_schema(parameters=[PositionSerializer, VERSION], responses=TalkSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The words of the clip that is heard at a position, and which of them the story plays there."""
        talk = talk_at(shown_story(request, pk), **given(PositionSerializer, request))
        transcript = transcript_of(talk.clip)

        def placed(word: Word) -> dict[str, Any]:
            position, offset = talk.place_of(word.middle) or (None, 0)
            offset = max(0, offset - (word.middle - word.start))
            return {**word._asdict(), "position": position, "offset": None if position is None else offset}

        sentences = [
            {**asdict(each), "text": each.text, "words": list(map(placed, each.words))}
            for each in transcript.sentences
        ]
        fields: Any = {**vars(transcript), "sentences": sentences, "position": talk.places.start}
        return Response(TalkSerializer(fields).data)

    @extend_schema(request=WordsSerializer, responses=SAVED)
    def post(self, request: Request, pk: int) -> Response:
        """Save a version that is cut by those words. A cut in the middle makes two parts of the clip."""
        story, asked = visible_story(request, pk), given(WordsSerializer, request)
        ranges = [(each["start"], each["end"]) for each in asked.pop("ranges")]
        return Response(StorySerializer(edit_words(story, ranges=ranges, **asked)).data)


def _transcript(transcript: Transcript) -> Response:
    return Response(TranscriptSerializer(transcript).data)
