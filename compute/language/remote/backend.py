"""The back end for any OpenAI-compatible server. It answers each task as VISIAR does."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from compute.asset import Asset
from compute.language.assistant import Around, Assistant, CandidateGroup, FirstCut, Tags
from compute.language.remote.call import PICTURE_TOKENS, count_tokens
from compute.language.remote.client import Client
from compute.language.remote.clip_calls import (
    DESCRIPTION_TOKENS,
    NUMBER_TOKENS,
    LinkPrompt,
    imagining_call,
    prompt_description,
    understanding_call,
)
from compute.language.remote.schemas import MAX_TAGS, Understanding
from compute.language.remote.story_calls import StoryPrompt, arranging_call, polishing_call, proposing_call
from compute.story import MIN_CLIPS, Brief, StoryPlan

DESCRIBING = "Describing clips"
IMAGINING = "Imagining shots"
CONNECTING = "Connecting clips"
ARRANGING = "Arranging stories"
POLISHING = "Finishing stories"
PROPOSING = "Proposing stories"

# The rest of the context is for the instructions, the reply, and our error in counting.
CLIPS_SHARE = 2 / 3
# OpenAI takes 500 pictures in a request. A LinkPrompt has the same limit, since every call repeats it.
MAX_PROMPT_CLIPS = 500
MAX_SHORTLIST = 100
MAX_TAG_WORDS = 4  # Words.


class RemoteAssistant(Assistant):
    tags_as_it_describes = True

    def __init__(self, client: Client) -> None:
        self.client = client
        self.replies = client.replies
        self.model_names = {"captions": str(client.server), "language": str(client.server)}
        self._clip_tokens = int(client.server.context * CLIPS_SHARE)

    def describe(self, assets: Sequence[Asset]) -> list[str]:
        return [reply.description for reply in self._understand(assets)]

    def tag(self, assets: Sequence[Asset]) -> list[Tags]:
        return [
            Tags(
                _tags(reply.story_types),
                _tags(reply.emotions),
                _tags(reply.characters),
                [[_tag(a.subject), _tag(a.verb), _tag(a.object)] for a in reply.actions[:MAX_TAGS]],
            )
            for reply in self._understand(assets)
        ]

    def imagine(self, assets: Sequence[Asset], count: int) -> list[Around[str]]:
        replies = self.client.ask(IMAGINING, [imagining_call(asset, count) for asset in assets])
        return [Around(_distinct(reply.before, count), _distinct(reply.after, count)) for reply in replies]

    def connect(self, assets: Sequence[Asset], count: int) -> list[Around[int]]:
        """Each clip's call lists all the clips or, where they will not fit, a shortlist."""
        if size := self.shortlist_size(assets):
            from compute.language.shortlist import shortlists

            nearest = enumerate(shortlists(assets, size))
            prompts = [LinkPrompt([assets[row] for row in (own, *others)], count) for own, others in nearest]
            calls = [prompt.call(1) for prompt in prompts]
        else:
            prompts = [whole := LinkPrompt(assets, count)] * len(assets)
            calls = whole.calls()
        return [
            Around(prompt.ids(reply.before), prompt.ids(reply.after))
            for prompt, reply in zip(prompts, self.client.ask(CONNECTING, calls), strict=True)
        ]

    def shortlist_size(self, assets: Sequence[Asset]) -> int | None:
        """None where every description fits one prompt."""
        tokens = sum(count_tokens(prompt_description(asset)) + NUMBER_TOKENS for asset in assets)
        if len(assets) <= MAX_PROMPT_CLIPS and tokens <= self._clip_tokens:
            return None
        return max(
            min(self._clip_tokens // (DESCRIPTION_TOKENS + NUMBER_TOKENS) - 1, MAX_SHORTLIST), MIN_CLIPS
        )

    def arrange(self, groups: Sequence[CandidateGroup], brief: Brief) -> list[StoryPlan]:
        films = self.client.ask(ARRANGING, [arranging_call(group, brief) for group in groups])
        return [
            StoryPrompt(group.assets, brief).plan(film) for group, film in zip(groups, films, strict=True)
        ]

    def polish(self, cuts: Sequence[FirstCut], brief: Brief) -> list[StoryPlan]:
        """Spare clips are included as far as the context has room for them."""
        sent = cuts if brief.narrate else list(self._worth_sending(cuts))
        prompts = [
            StoryPrompt(
                cut.offered[: max(len(cut.assets), self.prompt_capacity())],
                brief,
                cut.facts.clips if cut.facts else None,
            )
            for cut in sent
        ]
        films = self.client.ask(POLISHING, list(map(polishing_call, sent, prompts)))
        plans = {id(cut): prompt.plan(film) for cut, prompt, film in zip(sent, prompts, films, strict=True)}
        return [plans.get(id(cut), cut.plan) for cut in cuts]

    def _worth_sending(self, cuts: Sequence[FirstCut]) -> Iterator[FirstCut]:
        """A clip is sent once, which keeps within the estimate. An event's film must fit the context."""
        seen: set[int] = set()
        for cut in cuts:
            ids = {asset.id for asset in cut.offered}.difference(cut.required_ids)
            if seen.isdisjoint(ids) and not (cut.facts and len(cut.assets) > self.prompt_capacity()):
                seen |= ids
                yield cut

    def prompt_capacity(self) -> int:
        fitting = self._clip_tokens // (PICTURE_TOKENS + DESCRIPTION_TOKENS + NUMBER_TOKENS)
        # Any fewer, and splitting a larger group could leave a part too small for a story.
        return max(min(fitting, MAX_PROMPT_CLIPS), 2 * MIN_CLIPS - 1)

    def propose(self, assets: Sequence[Asset], count: int, brief: Brief) -> list[StoryPlan]:
        prompt = StoryPrompt(assets, brief)
        [reply] = self.client.ask(PROPOSING, [proposing_call(prompt, count)])
        return [prompt.plan(film) for film in reply.films]

    def caveats(self, log: Sequence[Mapping[str, Any]]) -> list[str]:
        repaired = Counter(entry["task"] for entry in log if "mended" in entry["reply"])
        return [
            f"{task}: the model kept naming clips that were not offered, repeated or too many, so those were "
            f"left out of {count} of its replies."
            for task, count in repaired.items()
        ]

    def _understand(self, assets: Sequence[Asset]) -> list[Understanding]:
        """One call gives all five fields, so whichever of `describe` and `tag` comes second is free."""
        return self.client.ask(DESCRIBING, [understanding_call(asset) for asset in assets])


def _distinct(texts: Sequence[str], limit: int) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))[:limit]


def _tags(words: Sequence[str]) -> list[str]:
    return _distinct([_tag(word) for word in words], MAX_TAGS)


def _tag(text: str) -> str:
    """Empty for a sentence or a JSON fragment, which a weak model writes to fill a required list."""
    tag = text.lower().strip(" .,")
    return (
        tag if tag[:1].isalnum() and len(tag.split()) <= MAX_TAG_WORDS and not set(tag) & set("[]{}:") else ""
    )
