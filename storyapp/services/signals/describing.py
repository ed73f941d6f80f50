"""Describes and tags clips when a person asks for it. Words that a clip has already are kept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import Q, QuerySet

from compute.language.remote.backend import RemoteAssistant
from compute.language.remote.estimate import EstimateStep
from compute.language.remote.estimator import IdeationEstimator
from compute.language.remote.limits import Budget
from compute.progress import Progress
from compute.signals.description import DESCRIPTION
from compute.signals.signal import Signal
from compute.signals.tags import TAGS
from storyapp.jobs.queue import enqueue
from storyapp.jobs.registry import task_name
from storyapp.models import Clip, Collection, Job
from storyapp.models.clip import USABLE
from storyapp.services.llm.approval import Approval, Estimate, approve, approved_budget
from storyapp.services.llm.assistants import assistant_for
from storyapp.services.llm.remote import is_remote, refuse_hidden, remote_client, remote_server
from storyapp.services.media.originals import present_clips
from storyapp.services.signals.assets import as_asset, ensure_signals
from storyapp.services.signals.context import signal_context
from storyapp.services.signals.downloads import signal_models
from storyapp.services.signals.schedule import compute_signals


@dataclass(frozen=True)
class DescribeRequest:
    collection: Collection
    clip_ids: Sequence[int] | None = None  # Without them, all usable clips.
    with_tags: bool = False

    @property
    def signals(self) -> list[Signal]:
        return [DESCRIPTION, TAGS] if self.with_tags else [DESCRIPTION]

    def clips(self) -> QuerySet[Clip]:
        """Those that lack what is asked for."""
        chosen = USABLE if self.clip_ids is None else Q(pk__in=self.clip_ids)
        lacking = Q(description="") | Q(understanding={}) if self.with_tags else Q(description="")
        return present_clips(self.collection).filter(chosen, lacking).order_by("source__path", "start")

    def models(self) -> list[str]:
        return signal_models(self.signals) if self.clips().exists() else []

    def estimate(self) -> Estimate | None:
        """None where the models are local."""
        if not is_remote():
            return None
        clips = list(self.clips())
        refuse_hidden([clip.pk for clip in clips if clip.is_hidden])
        estimator = IdeationEstimator(RemoteAssistant(remote_client(self.collection.replies_folder)), [])
        step = estimator.understanding(list(map(as_asset, clips)))
        return Estimate.of(with_sensitive_count([step], clips), remote_server().model)


def with_sensitive_count(steps: Sequence[EstimateStep], clips: Sequence[Clip]) -> list[EstimateStep]:
    sensitive = sum(clip.is_sensitive for clip in clips)
    warning = f" (clips flagged for possible nudity or violence: {sensitive})" if sensitive else ""
    return [replace(step, sends=step.sends + warning) if step.pictures else step for step in steps]


def describe(request: DescribeRequest, progress: Progress, budget: Budget) -> None:
    collection, clips = request.collection, list(request.clips())
    if is_remote():
        # In this process alone, since its calls share one budget.
        context = signal_context(progress, assistant_for(collection, progress, budget))
        ensure_signals(clips, request.signals, context)
    else:
        compute_signals(collection, clips, request.signals, progress)


def start_describing(request: DescribeRequest, approval: Approval | None = None) -> Job:
    """Raises ApprovalNeeded, which holds the estimate, where something would go to a remote model."""
    return enqueue(
        describe_clips,
        "Describing and tagging clips" if request.with_tags else "Describing clips",
        scope=request.collection,
        collection_id=request.collection.pk,
        clip_ids=request.clip_ids,
        with_tags=request.with_tags,
        approval=approve(request.estimate(), approval),
    )


def is_describing(collection: Collection) -> bool:
    return collection.jobs.filter(task=task_name(describe_clips), state__in=Job.UNFINISHED).exists()


def describe_clips(
    progress: Progress,
    collection_id: int,
    clip_ids: list[int] | None,
    with_tags: bool,
    approval: Approval | None,
) -> dict[str, int]:
    request = DescribeRequest(Collection.objects.get(pk=collection_id), clip_ids, with_tags)
    budget = approved_budget(request.estimate(), approval)
    describe(request, progress, budget)
    return {"tokens": budget.spent}
