"""Stores a person's corrections of a transcript, and drops the films that show the old words."""

from collections.abc import Sequence

from django.db import transaction

from compute.errors import UserError
from compute.render.text.sanitize import one_line
from compute.render.timeline import SLACK_SECONDS
from compute.speech.corrections import Correction, corrected, correction
from compute.speech.transcript import NO_SPEECH, Speech
from storyapp.models import Clip, StoryVersion
from storyapp.services.editing.edits import removed_clip_ids
from storyapp.services.editing.timelines import film_name
from storyapp.services.editing.transcripts import sentences_of
from storyapp.services.media.films import captioned_versions, drop_films
from storyapp.services.signals.clip_fields import write_spoken

LONGEST_CORRECTION = 1000
MOST_CORRECTIONS = 1000
# A clip's corrected words may have this many characters for each of its seconds, ten times fast speech.
MOST_LETTERS_A_SECOND = 200


@transaction.atomic
def correct_transcript(clip: Clip, start: float, end: float, text: str) -> Clip:
    """Replaces the words from `start` up to `end`. An empty text removes them."""
    clip = _locked(clip)
    if len(text) > LONGEST_CORRECTION:
        raise UserError(f"A correction can have at most {LONGEST_CORRECTION} characters.")
    if clip.lacks_transcript or not clip.voiced:
        raise UserError(f"{clip} has no transcript to correct.")
    # A word at the clip's edge may begin or end outside it.
    start, end = max(start, clip.start), min(end, clip.end)
    if end - start < SLACK_SECONDS:
        raise UserError(f"A correction must cover some time between {clip.start:.3f} and {clip.end:.3f} s.")
    new = _of_whole_sentences(clip, start, end, one_line(text))
    kept = [each for each in clip.transcript_corrections if not new.start <= each[0] <= each[1] <= new.end]
    letters = sum(len(word[2]) for *_, words in (*kept, new) for word in words)
    if len(kept) >= MOST_CORRECTIONS or letters > LONGEST_CORRECTION + MOST_LETTERS_A_SECOND * clip.seconds:
        raise UserError(f"{clip} has as many corrections as it can hold. Undo them to start again.")
    return _store(clip, [*kept, new])


@transaction.atomic
def drop_corrections(clip: Clip) -> Clip:
    return _store(_locked(clip), [])


def _locked(clip: Clip) -> Clip:
    return Clip.objects.select_for_update().get(pk=clip.pk)


def _of_whole_sentences(clip: Clip, start: float, end: float, text: str) -> Correction:
    """Another model times single words differently, but agrees on the pauses around a sentence."""
    words = (clip.speech or NO_SPEECH).words
    typed = correction(words, start, end, text)
    touched = [each for each in sentences_of(clip) if any(start <= w.middle < end for w in each.words)]
    start, end = min([start, *(each.start for each in touched)]), max([end, *(each.end for each in touched)])
    return Correction(start, end, Speech(words=corrected(words, [typed])).words_in(start, end))


def _store(clip: Clip, corrections: Sequence[Sequence]) -> Clip:
    showing = captioned_versions(clip)
    before = [_film_name(version, clip) for version in showing]
    Clip.objects.filter(pk=clip.pk).update(transcript_corrections=corrections)
    write_spoken(clip.pk)
    stale = [
        each for each, name in zip(showing, before, strict=True) if not name or name != _film_name(each, clip)
    ]
    drop_films(clip.collection, stale)
    clip.refresh_from_db()
    return clip


def _film_name(version: StoryVersion, clip: Clip) -> str | None:
    """None if the version can no longer be rendered."""
    return None if removed_clip_ids(version.edit) else film_name(version.edit, clip.collection)
