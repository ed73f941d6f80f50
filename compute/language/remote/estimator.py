"""What ideation would send, worked out before any of it runs, and without loading a model."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from compute.asset import Asset
from compute.language.assistant import MAX_CANDIDATES, MOST_SPARES, CandidateGroup, FirstCut, Workload
from compute.language.remote import backend
from compute.language.remote.clip_calls import LinkPrompt, imagining_call, understanding_call
from compute.language.remote.estimate import EstimateStep
from compute.language.remote.story_calls import StoryPrompt, arranging_call, polishing_call, proposing_call
from compute.story import MIN_CLIPS, Brief

TYPICAL_DESCRIPTION_LENGTH = 160
# The film of its event, that of its day, an overview and a theme.
MOST_FILMS_A_CLIP = 4


class IdeationEstimator:
    def __init__(self, assistant: backend.RemoteAssistant, assets: Sequence[Asset]) -> None:
        self.assistant = assistant
        self.uncached = assistant.client.uncached
        # A description that is not written yet has a placeholder, which differs from clip to clip.
        self.assets = [
            replace(
                asset, description=asset.description or str(asset.id).ljust(TYPICAL_DESCRIPTION_LENGTH, "x")
            )
            for asset in assets
        ]

    def understanding(self, assets: Sequence[Asset]) -> EstimateStep:
        calls = self.uncached([understanding_call(asset) for asset in assets])
        return EstimateStep.of(backend.DESCRIBING, "five frames of each clip, or a photo's one", calls)

    def steps(
        self, workload: Workload, count: int, brief: Brief, required: int = 0
    ) -> Iterator[EstimateStep]:
        if workload.imagined_shots:
            calls = self.uncached([imagining_call(asset, workload.imagined_shots) for asset in self.assets])
            yield EstimateStep.of(backend.IMAGINING, "the description of each clip", calls)
        if workload.links:
            yield self._connecting(workload.links)
        if workload.is_polishing:
            yield self._polishing(count, brief, required)
        else:
            yield self._proposing(count, brief) if workload.is_one_prompt else self._arranging(count, brief)

    def _connecting(self, links: int) -> EstimateStep:
        if size := self.assistant.shortlist_size(self.assets):
            typical = LinkPrompt(self.assets[: size + 1], links).call(1)
            sends = f"for each clip, its description and {size} others"
            return EstimateStep.of(backend.CONNECTING, sends, [typical]).times(len(self.assets))
        calls = self.uncached(LinkPrompt(self.assets, links).calls())
        return EstimateStep.of(backend.CONNECTING, "all the descriptions, once for each clip", calls)

    def _arranging(self, count: int, brief: Brief) -> EstimateStep:
        """The groups are not known yet, so this is the most that they could come to."""
        groups = min(count, len(self.assets) // MIN_CLIPS)
        offered = self.assets[: groups * min(MAX_CANDIDATES, self.assistant.prompt_capacity())]
        calls = [arranging_call(CandidateGroup(offered[group::groups]), brief) for group in range(groups)]
        return EstimateStep.of(backend.ARRANGING, "at most a frame and the description of each clip", calls)

    def _polishing(self, count: int, brief: Brief, required: int) -> EstimateStep:
        """At most this. Only a required clip is sent twice, unless every film is sent for narration."""
        sendable = self.assets * (min(count, MOST_FILMS_A_CLIP) if brief.narrate else 1)
        stories = min(count, max(len(sendable) // max(MIN_CLIPS - required, 1), 1))
        offered = sendable[: stories * (brief.max_clips + MOST_SPARES)]
        groups = [[*self.assets[:required], *offered[story::stories]] for story in range(stories)]
        calls = [polishing_call(FirstCut("", group), StoryPrompt(group, brief)) for group in groups]
        return EstimateStep.of(backend.POLISHING, "at most a frame and any description of each clip", calls)

    def _proposing(self, count: int, brief: Brief) -> EstimateStep:
        parts = math.ceil(len(self.assets) / self.assistant.prompt_capacity())
        prompts = [StoryPrompt(self.assets[part::parts], brief) for part in range(parts)]
        each = min(math.ceil(count / parts), len(prompts[0].assets) // MIN_CLIPS)
        calls = self.uncached([proposing_call(prompt, each) for prompt in prompts])
        return EstimateStep.of(backend.PROPOSING, "a frame and the description of every clip", calls)
