"""Copies signals onto the clip's row, where pages filter and people correct them. Corrections always stay.

Call these inside a transaction. They read the row afresh, since a person may have edited it meanwhile.
"""

from collections.abc import Callable, Iterable
from typing import Any

from compute.features.stretches import Stretch, best_seconds_in, stretch_of_interest
from compute.language.assistant import Tags
from compute.signals.description import DESCRIPTION
from compute.signals.quality import QUALITY, Quality
from compute.signals.signal import Signal, SignalContext
from compute.signals.stretches import STRETCHES
from compute.signals.tags import TAGS
from compute.signals.transcript import TRANSCRIPT, Transcript
from compute.signals.voice import VOICE, Voice
from compute.speech.matching import searchable
from compute.speech.transcript import NO_SPEECH, text_of
from storyapp.models import Clip, Flag
from storyapp.services.media.films import captioned_versions, drop_films

QUALITY_FLAGS = (Flag.BLURRED, Flag.BLACK, Flag.BLANK, Flag.SHAKY)


def show_on_clip(clip: Clip, signal: Signal, value: Any, context: SignalContext) -> None:
    if (write := WRITERS.get(signal)) and (fields := write(clip, value, context)):
        clip.refresh_from_db(fields=fields)
    if flags := list(signal.flags(value)):
        change_flags(clip, add=flags)


def change_flags(clip: Clip, add: Iterable[str] = (), remove: Iterable[str] = ()) -> None:
    """A flag that a person has overruled is not put back."""
    row = Clip.objects.filter(pk=clip.pk)
    for flags, overruled in row.values_list("flags", "overruled_flags"):
        clip.flags = sorted(set(flags).difference(remove) | set(add).difference(overruled))
        row.update(flags=clip.flags)


def model_tags(understanding: dict) -> list[str]:
    return Tags(**understanding).without_verbs if understanding else []


def _write_quality(clip: Clip, quality: Quality, context: SignalContext) -> list[str]:
    Clip.objects.filter(pk=clip.pk).update(best_start=quality["best_start"], best_end=quality["best_end"])
    change_flags(clip, remove=QUALITY_FLAGS)
    return ["best_start", "best_end"]


def _write_stretches(clip: Clip, stretches: list[Stretch], context: SignalContext) -> list[str]:
    """Moves the best seconds onto the subject, so that every default trim shows it."""
    if not (shown := stretch_of_interest(stretches)):
        return []
    start, end = best_seconds_in(shown, clip.best_seconds)
    Clip.objects.filter(pk=clip.pk).update(best_start=start, best_end=end)
    return ["best_start", "best_end"]


def _write_description(clip: Clip, text: str, context: SignalContext) -> list[str]:
    row = Clip.objects.filter(pk=clip.pk)
    written = {"description": text, "described_by": DESCRIPTION.models(context)["captions"]}
    # Tags that came with another description go with it.
    row.filter(is_corrected=False).exclude(**written).update(**written, tags=[], understanding={})
    row.filter(description="").update(**written)
    return [*written, "tags", "understanding"]


def _write_tags(clip: Clip, understanding: dict, context: SignalContext) -> list[str]:
    row = Clip.objects.filter(pk=clip.pk)
    for tags, earlier in row.values_list("tags", "understanding"):
        is_the_models = tags == model_tags(earlier)
        row.update(understanding=understanding, tags=model_tags(understanding) if is_the_models else tags)
    return ["tags", "understanding"]


def voice_fields(clip: Clip, voice: Voice) -> dict[str, Any]:
    ranges = (each for passage in voice["passages"] for each in passage)
    return {
        "voiced": [(start, end) for start, end in ranges if start < clip.end and clip.start < end],
        "sound_track": voice["track"],
    }


def _write_voice(clip: Clip, voice: Voice, context: SignalContext) -> list[str]:
    written = voice_fields(clip, voice)
    Clip.objects.filter(pk=clip.pk).update(**written)
    return list(written)


def _write_transcript(clip: Clip, transcript: Transcript, context: SignalContext) -> list[str]:
    row = Clip.objects.filter(pk=clip.pk)
    earlier = row.filter(transcript__isnull=False).first()
    row.update(transcript=transcript["words"], language=transcript["language"])
    write_spoken(clip.pk)
    if earlier and _text_in_force(earlier) != _text_in_force(row.get()):
        drop_films(earlier.collection, captioned_versions(earlier))
    return ["transcript", "language", "spoken"]


def write_spoken(clip_id: int) -> None:
    """Call it whenever the words in force change."""
    row = Clip.objects.filter(pk=clip_id)
    for clip in row:
        row.update(spoken=searchable(_text_in_force(clip)))


def _text_in_force(clip: Clip) -> str:
    return text_of((clip.speech or NO_SPEECH).words)


# Each returns the names of the fields that it may have changed.
WRITERS: dict[Signal, Callable[[Clip, Any, SignalContext], list[str]]] = {
    QUALITY: _write_quality,
    STRETCHES: _write_stretches,
    DESCRIPTION: _write_description,
    TAGS: _write_tags,
    VOICE: _write_voice,
    TRANSCRIPT: _write_transcript,
}


def is_due(clip: Clip, signal: Signal, is_stored: bool) -> bool:
    """Whether it is still to be computed. Words follow the row, since a person may write or clear them."""
    if signal is DESCRIPTION:
        return not clip.description or not (is_stored or clip.is_corrected or not clip.described_by)
    if signal is TRANSCRIPT:
        # Another model's transcript serves until this one's is made.
        return clip.lacks_transcript or (clip.may_speak and not is_stored)
    if signal is TAGS:
        return not clip.understanding or (not is_stored and clip.tags == model_tags(clip.understanding))
    return not is_stored
