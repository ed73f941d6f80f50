"""Proposes stories from a collection, and records where they came from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction

from compute.ideation.ideate import ideate
from compute.ideation.links import merged_links
from compute.ideation.method import IdeationInput
from compute.ideation.methods import method_named
from compute.language.assistant import Assistant
from compute.models.hub import fetch_model
from compute.models.sentences import SENTENCE_MODEL
from compute.progress import Progress
from compute.signals.description import DESCRIPTION
from compute.signals.signal import model_names
from compute.signals.tags import TAGS
from compute.signals.transcript import TRANSCRIPT
from compute.signals.voice import VOICE
from storyapp.models import Clip, Collection, Run, Source, Trace
from storyapp.services.library.events import collection_events
from storyapp.services.llm.remote import is_remote
from storyapp.services.media.originals import verify_originals
from storyapp.services.signals.assets import as_assets, ensure_signals, transcriber
from storyapp.services.signals.context import signal_context
from storyapp.services.signals.times_and_places import update_times_and_places
from storyapp.services.stories.requests import STEERING, IdeationRequest
from storyapp.services.stories.runs import create_run, reusable_run, run_key, save_stories

NOT_FACTS = ("modified_ns", "state")


def propose_stories(
    collection: Collection,
    request: IdeationRequest,
    assistant: Assistant,
    progress: Progress,
    *,
    is_early: bool = False,
) -> Run:
    """The same request on the same clips gives back the run that is already stored."""
    verify_originals(collection, progress)
    update_times_and_places(collection, progress)
    method, options, clips = (
        method_named(request.method),
        request.checked_options(),
        request.clips(collection),
    )
    # A subject may be named only in what is said. Otherwise just the stories' clips are transcribed.
    speech = TRANSCRIPT if request.about and method.is_steerable else VOICE
    ensure_signals(clips, [*method.signals, speech], signal_context(progress, assistant))
    if DESCRIPTION in method.signals:
        fetch_model(SENTENCE_MODEL, progress)
    # Taken before the method runs, since a person may rename or split an event meanwhile.
    key = _key(collection, request, assistant, clips)
    if repeat := reusable_run(collection, key):
        return repeat

    earlier_replies = len(assistant.replies.log)
    proposal = ideate(method, ideation_input(collection, request, clips, assistant, progress), options)
    replies = assistant.replies.log[earlier_replies:]
    notes = [*proposal.notes, *assistant.caveats(replies)]
    if DESCRIPTION in method.signals:
        notes += _description_caveats(clips, assistant)
    with transaction.atomic():
        collection.runs.filter(is_draft=True).delete()
        run = create_run(collection, key=key, notes=notes, is_early=is_early, **_record(request, assistant))
        save_stories(run, proposal.stories, clips, request.style)
        Trace.objects.create(
            run=run,
            replies=replies,
            clusters=proposal.clusters,
            links=merged_links(proposal.edges),
        )
    return run


def ideation_input(
    collection: Collection,
    request: IdeationRequest,
    clips: Sequence[Clip],
    assistant: Assistant,
    progress: Progress,
) -> IdeationInput:
    steering, method = request.steering(collection), method_named(request.method)
    signals, context = method.signals, signal_context(progress, assistant)
    left_out = set(steering.like).difference(clip.pk for clip in clips)
    return IdeationInput(
        as_assets(clips, signals, context),
        assistant,
        request.brief,
        request.count,
        request.seed,
        steering,
        context.embed_phrases,
        as_assets(list(collection.clips.filter(pk__in=left_out).select_related("source")), signals, context),
        collection_events(collection, context) if method.is_steerable else None,
        transcriber(clips, context),
    )


def stored_run(
    collection: Collection, request: IdeationRequest, assistant: Assistant, clips: Sequence[Clip]
) -> Run | None:
    key = _key(collection, request, assistant, clips)
    return reusable_run(collection, key)


def _record(request: IdeationRequest, assistant: Assistant) -> dict[str, Any]:
    asked = asdict(request)
    steered = {name: asked[name] for name in STEERING if asked[name]}
    steered |= {"pace": request.pace} if request.pace != 1 else {}
    signals = method_named(request.method).signals
    sentences = {"sentences": SENTENCE_MODEL} if DESCRIPTION in signals else {}
    # Otherwise the local ones do not run.
    is_assisted = DESCRIPTION in signals or request.brief.narrate or is_remote()
    return {
        "kind": Run.Kind.IDEATION,
        "method": request.method,
        "about": request.about,
        "seed": request.seed,
        "options": request.checked_options().model_dump() | steered,
        "model_names": {
            **(assistant.model_names if is_assisted else {}),
            **model_names([*signals, TRANSCRIPT], signal_context(assistant=assistant)),
            **sentences,
        },
    }


def _key(
    collection: Collection, request: IdeationRequest, assistant: Assistant, clips: Sequence[Clip]
) -> str:
    method = method_named(request.method)

    def words(clip: Clip) -> list[object]:
        if DESCRIPTION not in method.signals:
            # It reads a model's words only to find a subject.
            return [clip.description, clip.tags] if clip.is_corrected or request.about else []
        return [clip.description, clip.tags if TAGS in method.signals else []]

    inputs = [[clip.pk, str(clip.source.local_time), clip.source.place_names, *words(clip)] for clip in clips]
    corrections = [[clip.pk, clip.transcript_corrections] for clip in clips if clip.transcript_corrections]
    asked = {**_record(request, assistant), "count": request.count, "style": request.style}
    facts = _event_facts(collection) if method.is_steerable else []
    return run_key(asked, inputs, corrections, facts, *request.steering(collection).like)


def _event_facts(collection: Collection) -> list[object]:
    """All that events and their titles follow from, beside the pictures."""
    columns = [field.attname for field in Source._meta.concrete_fields if field.name not in NOT_FACTS]
    marks = collection.clips.order_by("pk").values_list("pk", "starts_event", "event_name")
    return [collection.name, list(marks), str(list(collection.sources.order_by("pk").values_list(*columns)))]


def _description_caveats(clips: Sequence[Clip], assistant: Assistant) -> list[str]:
    own = ("", assistant.model_names["captions"])
    others = Counter(clip.described_by for clip in clips if clip.described_by not in own)
    return [
        f"Clips that {model} described and a person corrected were not described again: {count}."
        for model, count in others.items()
    ]
