"""The calls that ask about one clip each: what it shows, what might surround it, and which clips do."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from compute.asset import Asset
from compute.language.remote import prompts
from compute.language.remote.call import BYTES_PER_TOKEN, Call
from compute.language.remote.schemas import Understanding, imagined_schema, links_schema

UNDERSTANDING_TOKENS = 200
SENTENCE_TOKENS = 30
NUMBER_TOKENS = 4
# A longer description is truncated in prompts, so that we know how many will fit.
DESCRIPTION_TOKENS = 100


def prompt_description(asset: Asset) -> str:
    line = " ".join(asset.description.split())
    return line.encode()[: DESCRIPTION_TOKENS * BYTES_PER_TOKEN].decode(errors="ignore")


def understanding_call(asset: Asset) -> Call[Understanding]:
    return Call(
        asset.name,
        prompts.UNDERSTAND,
        asset.frames,
        Understanding,
        UNDERSTANDING_TOKENS,
        _is_empty,
        clip_ids=[asset.id],
    )


def _is_empty(reply: Understanding) -> str | None:
    return None if reply.description else "its description is empty"


def imagining_call(asset: Asset, count: int) -> Call:
    def check(reply: Any) -> str | None:
        return None if any(reply.before) and any(reply.after) else "it needs shots both before and after"

    instructions, schema = prompts.IMAGINE.format(count=count), imagined_schema(count)
    return Call(
        asset.name,
        instructions,
        [f"The clip: {prompt_description(asset)}"],
        schema,
        2 * count * SENTENCE_TOKENS,
        check,
        clip_ids=[asset.id],
    )


class LinkPrompt:
    """A list of clips numbered from 1. Its calls differ only in the clip that they ask about."""

    def __init__(self, assets: Sequence[Asset], count: int) -> None:
        self.assets = assets
        self.clip_ids = [asset.id for asset in assets]
        self.count = count
        lines = "\n".join(
            f"Clip {number}: {prompt_description(asset)}" for number, asset in enumerate(assets, 1)
        )
        self.instructions = prompts.CONNECT.format(count=count, catalogue=lines)

    def calls(self) -> list[Call]:
        """One for each clip."""
        numbers = range(1, len(self.assets) + 1)
        return [replace(self.call(own), has_shared_instructions=True) for own in numbers]

    def call(self, own: int) -> Call:
        asset = self.assets[own - 1]

        def repair(reply: Any) -> Any:
            return type(reply)(before=self._allowed(reply.before, own), after=self._allowed(reply.after, own))

        def check(reply: Any) -> str | None:
            if unknown := [n for n in (*reply.before, *reply.after) if not 1 <= n <= len(self.assets)]:
                return f"it names clip {unknown[0]}, which was not offered"
            if reply != repair(reply):
                return f"each list may hold {self.count} clips at most, none twice, and never clip {own}"
            return None

        question = [prompts.CONNECT_CLIP.format(number=own, description=prompt_description(asset))]
        schema, reply_tokens = (
            links_schema(len(self.assets), self.count),
            2 * (self.count + 1) * NUMBER_TOKENS,
        )
        return Call(
            asset.name,
            self.instructions,
            question,
            schema,
            reply_tokens,
            check,
            repair,
            clip_ids=self.clip_ids,
        )

    def ids(self, numbers: Sequence[int]) -> list[int]:
        return [self.clip_ids[number - 1] for number in numbers]

    def _allowed(self, numbers: Sequence[int], own: int) -> list[int]:
        return [n for n in dict.fromkeys(numbers) if 1 <= n <= len(self.assets) and n != own][: self.count]
