"""Proposes stories from a collection, and records where they came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from compute.errors import UserError
from compute.features.text import SENTENCE_MODEL
from compute.files import content_key
from compute.hub import fetch_model
from compute.ideation.ideate import check_enough_clips, ideate
from compute.ideation.links import merged_links
from compute.ideation.method import Commission, StoryOptions
from compute.ideation.methods import DEFAULT_METHOD, method_named
from compute.language.assistant import Assistant
from compute.progress import Progress
from compute.story import Brief
from storyapp.models import Clip, Collection, Ideation, Trace
from storyapp.services.embeddings import visual_model_name
from storyapp.services.library import usable_clips
from storyapp.services.originals import check_originals
from storyapp.services.stories import save_stories
from storyapp.services.understanding import as_assets, describe_clips, description_caveats, tag_clips

MAX_COUNT = 100
MAX_SEED = 2**32 - 1
LONGEST_SUBJECT = 200


@dataclass(frozen=True)
class IdeationRequest:
    method: str = DEFAULT_METHOD
    about: str = ""
    count: int = 20
    seed: int = 0
    options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.checked_options()
        if not 1 <= self.count <= MAX_COUNT:
            raise UserError(f"The number of stories must be from 1 to {MAX_COUNT}, not {self.count}.")
        if not 0 <= self.seed <= MAX_SEED:
            raise UserError(f"The seed must be from 0 to {MAX_SEED}, not {self.seed}.")
        if len(self.about) > LONGEST_SUBJECT:
            raise UserError(f"The subject can have at most {LONGEST_SUBJECT} characters.")

    def checked_options(self) -> StoryOptions:
        return method_named(self.method).checked_options(self.options)

    @property
    def brief(self) -> Brief:
        options = self.checked_options()
        return Brief(options.max_clips, options.narrate, self.about.strip())


def story_clips(collection: Collection) -> list[Clip]:
    """The clips that stories may use, if there are enough."""
    check_originals(collection)
    clips = list(usable_clips(collection))
    check_enough_clips(len(clips))
    return clips


def propose_stories(
    collection: Collection, request: IdeationRequest, assistant: Assistant, progress: Progress
) -> Ideation:
    """The same request on the same clips gives back the run that is already stored."""
    method, options, clips = method_named(request.method), request.checked_options(), story_clips(collection)
    describe_clips(clips, assistant, progress)
    if method.needs_tags:
        tag_clips(clips, assistant, progress)
    if repeat := stored_run(collection, request, assistant, clips):
        return repeat

    fetch_model(SENTENCE_MODEL, progress)
    commission = Commission(as_assets(clips, progress), assistant, request.brief, request.count, request.seed)
    earlier_replies = len(assistant.replies.log)
    proposal = ideate(method, commission, options)
    replies = assistant.replies.log[earlier_replies:]
    notes = [*proposal.notes, *assistant.caveats(replies), *description_caveats(clips, assistant)]
    with transaction.atomic():
        collection.ideations.filter(is_draft=True).delete()
        ideation = collection.ideations.create(
            key=_key(request, assistant, clips), notes=notes, **_record(request, assistant)
        )
        save_stories(ideation, proposal.stories, clips)
        Trace.objects.create(
            ideation=ideation,
            replies=replies,
            clusters=proposal.clusters,
            links=merged_links(proposal.edges),
        )
    return ideation


def stored_run(
    collection: Collection, request: IdeationRequest, assistant: Assistant, clips: Sequence[Clip]
) -> Ideation | None:
    return collection.ideations.filter(key=_key(request, assistant, clips), stories__isnull=False).first()


def _record(request: IdeationRequest, assistant: Assistant) -> dict[str, Any]:
    return {
        "method": request.method,
        "about": request.about,
        "seed": request.seed,
        "options": request.checked_options().model_dump(),
        "model_names": {
            **assistant.model_names,
            "pictures": visual_model_name(),
            "sentences": SENTENCE_MODEL,
        },
    }


def _key(request: IdeationRequest, assistant: Assistant, clips: Sequence[Clip]) -> str:
    with_tags = method_named(request.method).needs_tags
    inputs: list[list[object]] = [
        [clip.pk, clip.description, clip.tags if with_tags else []] for clip in clips
    ]
    return content_key({**_record(request, assistant), "count": request.count}, inputs)
