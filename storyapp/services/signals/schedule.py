"""Computes signals for many clips, shared between machines where there are several."""

from collections.abc import Sequence

from compute.progress import Progress
from compute.signals import all_signals
from compute.signals.signal import Signal, SignalContext, When
from storyapp.jobs.subtasks import distribute
from storyapp.models import Clip, Collection
from storyapp.services.llm.assistants import local_assistant
from storyapp.services.media.originals import present_clips
from storyapp.services.signals.assets import due_clips, ensure_signals
from storyapp.services.signals.context import signal_context
from storyapp.services.signals.duplicates import flag_duplicates

# What one machine takes at a time, where several share the work.
CLIPS_A_SUBTASK = 32


def screen_clips(collection: Collection, progress: Progress) -> None:
    """All that a clip needs before it is searched or enters a story."""
    # A language model may be remote, or a large download, so it never runs unasked.
    signals = [
        each for each in all_signals().values() if each.when is When.INGEST and not each.uses_assistant
    ]
    compute_signals(collection, list(present_clips(collection)), signals, progress)
    flag_duplicates(collection)


def compute_signals(
    collection: Collection, clips: Sequence[Clip], signals: Sequence[Signal], progress: Progress
) -> None:
    context = _local_context(collection, progress)
    for signal in signals:
        compute_signals(collection, clips, signal.needs, progress)
        ids = [clip.pk for clip in due_clips(signal, clips, context)]
        asked = {"collection_id": collection.pk, "name": signal.name}
        distribute(compute_signal_subtask, ids, CLIPS_A_SUBTASK, signal.stage, progress, **asked)
        # Read again, since other machines may have written to the rows.
        fresh = present_clips(collection).in_bulk(ids)
        ensure_signals([fresh[pk] for pk in ids if pk in fresh], [signal], context)


def compute_signal_subtask(progress: Progress, items: list[int], collection_id: int, name: str) -> None:
    collection = Collection.objects.get(pk=collection_id)
    clips = list(present_clips(collection).filter(pk__in=items))
    ensure_signals(clips, [all_signals()[name]], _local_context(collection, progress))


def _local_context(collection: Collection, progress: Progress) -> SignalContext:
    return signal_context(progress, local_assistant(collection, progress))
