"""A clip's transcript: having it made, and reading it by sentence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.db.models import QuerySet

from compute.errors import UserError
from compute.progress import Progress
from compute.signals.transcript import TRANSCRIPT
from compute.speech.transcript import NO_SPEECH, Speech, Word, text_of
from storyapp.jobs.queue import enqueue
from storyapp.jobs.registry import task_name
from storyapp.models import Clip, Job, JobState, SourceState
from storyapp.models.clip import LACKS_TRANSCRIPT
from storyapp.services.signals.assets import ensure_signals
from storyapp.services.signals.context import signal_context
from storyapp.services.waiting import wait_until

# A voiced range this long in which the model heard nothing is listed, so that a person can type its words.
LEAST_WORDLESS_SECONDS = 1.0


class TranscriptPending(UserError):
    """Asking again later will work."""


@dataclass(frozen=True)
class Sentence:
    start: float
    end: float
    words: Sequence[Word]

    @property
    def text(self) -> str:
        return text_of(self.words)


@dataclass(frozen=True)
class Transcript:
    """`state` is `silent`, `ready`, `missing` (its original), or with a `job`, `pending` or `failed`."""

    clip: Clip
    state: str
    sentences: Sequence[Sentence] = ()
    job: Job | None = None


def transcript_of(clip: Clip) -> Transcript:
    """Queues it if it has not been made, unless that has failed."""
    job = _latest_job(clip) if clip.lacks_transcript else None
    if clip.lacks_transcript and clip.source.is_present and not (job and job.state == JobState.FAILED):
        job = start_transcribing(clip)
        clip.refresh_from_db()
    if not clip.lacks_transcript:
        return Transcript(clip, "ready" if clip.voiced else "silent", sentences_of(clip))
    if not (job and clip.source.is_present):
        return Transcript(clip, "missing")
    return Transcript(clip, "failed" if job.state == JobState.FAILED else "pending", job=job)


def is_transcribing(clips: Iterable[Clip]) -> bool:
    """Queues the transcripts that are missing."""
    return "pending" in [transcript_of(clip).state for clip in clips if clip.lacks_transcript]


def sentences_of(clip: Clip) -> list[Sentence]:
    speech = clip.speech or NO_SPEECH
    wordless = [
        Sentence(start, end, [])
        for start, end in speech.voiced_in(clip.start, clip.end)
        if end - start >= LEAST_WORDLESS_SECONDS
        and not any(word.start < end and start < word.end for word in speech.words)
    ]
    return sorted([*_worded_sentences(speech), *wordless], key=lambda sentence: sentence.start)


def _worded_sentences(speech: Speech) -> list[Sentence]:
    words = speech.words
    starts = [at for at, word in enumerate(words) if not at or word.opens or words[at - 1].closes]
    groups = (words[first:stop] for first, stop in pairwise([*starts, len(words)]))
    return [Sentence(group[0].start, group[-1].end, group) for group in groups]


def start_transcribing(clip: Clip) -> Job:
    if (job := _latest_job(clip)) and not job.is_finished:
        return job
    label = f"Transcribing {clip}"
    return enqueue(transcribe_clip, label, lane=Job.Lane.QUICK, scope=clip.collection, clip_id=clip.pk)


def start_missing_transcripts(clip_ids: Iterable[int]) -> list[Job]:
    present = _untranscribed(clip_ids).filter(source__state=SourceState.PRESENT)
    return [start_transcribing(clip) for clip in present]


def transcribe_clip(progress: Progress, clip_id: int) -> None:
    ensure_signals(list(_untranscribed([clip_id])), [TRANSCRIPT], signal_context(progress))


def await_transcripts(clip_ids: Sequence[int], seconds: float) -> None:
    """Has a worker make those that are missing, so that this process needs no model."""
    jobs = Job.objects.filter(pk__in=[job.pk for job in start_missing_transcripts(clip_ids)])
    if not wait_until(lambda: not jobs.filter(state__in=Job.UNFINISHED).exists(), seconds):
        raise TranscriptPending("The speech in this story is still being transcribed. Try again soon.")
    if failed := jobs.filter(state=JobState.FAILED).first():
        raise UserError(f"{failed.label} failed: {failed.error}")
    require_transcripts(clip_ids)


def require_transcripts(clip_ids: Iterable[int]) -> None:
    """A clip that is not known to have speech is no reason to refuse."""
    if clip := _untranscribed(clip_ids).filter(voiced__isnull=False).first():
        advice = "" if clip.source.is_present else " Find its original again."
        raise UserError(f"The captions would lack the speech in {clip}, which has no transcript.{advice}")


def _untranscribed(clip_ids: Iterable[int]) -> QuerySet[Clip]:
    return Clip.objects.select_related("source", "collection").filter(LACKS_TRANSCRIPT, pk__in=clip_ids)


def _latest_job(clip: Clip) -> Job | None:
    return clip.collection.jobs.filter(task=task_name(transcribe_clip), arguments__clip_id=clip.pk).first()
