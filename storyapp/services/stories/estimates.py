"""What proposing stories would send to a remote model or download. Pages call this, so it loads no model."""

from collections.abc import Sequence
from dataclasses import replace

from compute.ideation.methods import method_named
from compute.language.remote.backend import RemoteAssistant
from compute.language.remote.estimate import EstimateStep
from compute.language.remote.estimator import IdeationEstimator
from compute.models.sentences import SENTENCE_MODEL
from compute.signals.description import DESCRIPTION
from compute.signals.tags import TAGS
from storyapp.models import Collection
from storyapp.services.llm.approval import Estimate
from storyapp.services.llm.assistants import assistant_models
from storyapp.services.llm.remote import is_remote, refuse_hidden, remote_client, remote_server
from storyapp.services.signals.assets import as_asset, due_clips
from storyapp.services.signals.context import signal_context
from storyapp.services.signals.describing import with_sensitive_count
from storyapp.services.signals.downloads import signal_models
from storyapp.services.stories.ideation import stored_run
from storyapp.services.stories.requests import IdeationRequest


def ideation_estimate(collection: Collection, request: IdeationRequest) -> Estimate | None:
    """None where the models are local."""
    return Estimate.of(ideation_steps(collection, [request]), remote_server().model) if is_remote() else None


def ideation_steps(collection: Collection, requests: Sequence[IdeationRequest]) -> list[EstimateStep]:
    assistant = RemoteAssistant(remote_client(collection.replies_folder))
    allowed = [request.clips(collection) for request in requests]
    clips = list(dict.fromkeys(clip for own in allowed for clip in own))
    methods, context = (
        [method_named(request.method) for request in requests],
        signal_context(assistant=assistant),
    )
    # A description that is due will be replaced, so the calls that hold it cannot be known yet.
    assets = {clip: as_asset(clip) for clip in clips}
    assets |= {clip: replace(assets[clip], description="") for clip in due_clips(DESCRIPTION, clips, context)}
    needed = {signal for method in methods for signal in method.signals} & {DESCRIPTION, TAGS}
    due = {clip for signal in needed for clip in due_clips(signal, clips, context)}
    unread = [assets[clip] for clip in clips if clip in due]
    estimator = IdeationEstimator(assistant, list(assets.values()))
    steps = [estimator.understanding(unread)]
    for request, method, own in zip(requests, methods, allowed, strict=True):
        run = stored_run(collection, request, assistant, own)
        if not run or (unread and DESCRIPTION in method.signals):
            workload = method.workload(request.checked_options())
            steps += estimator.steps(workload, request.count, request.brief, len(request.include))
    if any(step.calls for step in steps):
        refuse_hidden([pk for request in requests for pk in request.include])
    return with_sensitive_count(steps, clips)


def ideation_models(method_key: str, *, narrates: bool = False) -> list[str]:
    """The local models that the method runs. Those that read descriptions also write titles."""
    signals = method_named(method_key).signals
    reads_words = DESCRIPTION in signals
    writes = reads_words or narrates
    return [
        *signal_models(signals),
        *assistant_models(describes=writes, writes=writes),
        *[SENTENCE_MODEL] * reads_words,
    ]
