"""Finds what is said in clips, for search."""

from dataclasses import dataclass

from django.db.models import QuerySet

from compute.features.relevance import spoken_keys, spoken_relevance
from compute.progress import Progress
from compute.signals.transcript import TRANSCRIPT
from compute.speech.matching import first_said
from compute.speech.transcript import text_of
from storyapp.jobs.queue import enqueue
from storyapp.jobs.registry import task_name
from storyapp.models import Clip, Collection, Job, JobState
from storyapp.models.clip import LACKS_TRANSCRIPT
from storyapp.services.media.originals import present_clips
from storyapp.services.signals.schedule import compute_signals

WORDS_BEFORE, WORDS_AFTER = 3, 12


@dataclass(frozen=True)
class SpokenMatch:
    second: float  # Of the source, where the first matching word starts.
    text: str
    offset: float  # The same moment, from the clip's start.


def with_spoken_matches(clips: list[Clip], query: str) -> list[Clip]:
    """Sets each clip's `said` to where it says the query, or to None. Only what raised its rank is quoted."""
    for clip, score in zip(clips, spoken_relevance(query, [clip.spoken for clip in clips]), strict=True):
        vars(clip)["said"] = _match(clip, query) if score else None
    return clips


def _match(clip: Clip, query: str) -> SpokenMatch | None:
    words = speech.words if (speech := clip.speech) else []
    if (at := first_said(words, [query, *spoken_keys(query)])) is None:
        return None
    text = text_of(words[max(0, at - WORDS_BEFORE) : at + WORDS_AFTER])
    return SpokenMatch(words[at].start, text, max(0, words[at].start - clip.start))


def untranscribed_clips(collection: Collection) -> QuerySet[Clip]:
    return present_clips(collection).filter(LACKS_TRANSCRIPT)


def start_transcribing_library(collection: Collection) -> bool:
    """Whether some speech cannot be searched yet. A job that failed is left for the person to retry."""
    if not untranscribed_clips(collection).exists():
        return False
    jobs = collection.jobs.filter(task=task_name(transcribe_library))
    if not jobs.filter(state__in=[*Job.UNFINISHED, JobState.FAILED]).exists():
        enqueue(transcribe_library, "Transcribing speech", scope=collection, collection_id=collection.pk)
    return True


def transcribe_library(progress: Progress, collection_id: int) -> None:
    collection = Collection.objects.get(pk=collection_id)
    compute_signals(collection, list(untranscribed_clips(collection)), [TRANSCRIPT], progress)
