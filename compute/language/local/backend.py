"""The back end that needs no key: small open models, run here."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from compute.asset import Asset
from compute.files import file_digest
from compute.language.assistant import Around, Assistant, CandidateGroup, FirstCut, Tags
from compute.language.local import arranging, prompts
from compute.language.local.wording import main_clause, phrase, sentence, tag_words
from compute.language.replies import ReplyStore
from compute.models.hub import fetch_model
from compute.story import Brief, StoryPlan

if TYPE_CHECKING:
    from compute.language.local.writer import Writer

CAPTION_MODEL = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
WRITER_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
CAPTION_BATCH = 16
WRITER_BATCH = 32
TAG_TOKENS = 7
# A third is often cut off.
TAGS_PER_FIELD = 2
SHOT_TOKENS = 10
# The writer's context is 8,192 tokens, and it loses track of a list well before that.
PROMPT_CAPACITY = 150
# CandidateGroup scored for each link that is asked for.
SHORTLIST_FACTOR = 2
# Raise these whenever the same clips would be described, written about or arranged differently.
CAPTION_RECIPE = 2
WRITING_RECIPE = 1
ARRANGING_RECIPE = 2


class LocalAssistant(Assistant):
    """Models load on first need, so answers that are stored cost no import of torch."""

    def __init__(
        self, replies: ReplyStore, *, caption_model: str | None = None, writer_model: str | None = None
    ) -> None:
        self.replies = replies
        self.model_names = {
            "captions": caption_model or CAPTION_MODEL,
            "language": writer_model or WRITER_MODEL,
        }

    @cached_property
    def writer(self) -> "Writer":
        fetch_model(self.model_names["language"], self.replies.progress)
        return _writer(self.model_names["language"])

    def describe(self, assets: Sequence[Asset]) -> list[str]:
        frames = [asset.middle_frame for asset in assets]
        digests = [file_digest(frame) for frame in frames]
        by_digest = dict(zip(digests, frames, strict=True))

        def ask(batch: Sequence[str]) -> list[str]:
            fetch_model(self.model_names["captions"], self.replies.progress)
            from compute.language.local.captioner import captions

            return captions(
                self.model_names["captions"], prompts.DESCRIBE, [by_digest[each] for each in batch]
            )

        setup = [self.model_names["captions"], prompts.DESCRIBE, CAPTION_RECIPE]
        return list(
            map(sentence, self.replies.answers("Describing clips", setup, digests, ask, CAPTION_BATCH))
        )

    def tag(self, assets: Sequence[Asset]) -> list[Tags]:
        forms = self._fill_in("Tagging clips", assets, prompts.TAG, prompts.TAG_LEADS, TAG_TOKENS)
        answers = [[tag_words(line)[:TAGS_PER_FIELD] for line in form] for form in forms]
        return [
            Tags(types, emotions, characters, [[next(iter(part), "") for part in action]])
            for types, emotions, characters, *action in answers
        ]

    def imagine(self, assets: Sequence[Asset], count: int) -> list[Around[str]]:
        leads = prompts.imagine_leads(count)
        forms = self._fill_in("Imagining shots", assets, prompts.IMAGINE, leads, SHOT_TOKENS)
        shots = [[phrase(f"A{line}") for line in form[1:]] for form in forms]
        return [Around(row[:count], row[count:]) for row in shots]

    def connect(self, assets: Sequence[Asset], count: int) -> list[Around[int]]:
        from compute.language.local.connecting import likeliest_neighbours

        return likeliest_neighbours(assets, count, SHORTLIST_FACTOR * count, self._likelihoods)

    def arrange(self, groups: Sequence[CandidateGroup], brief: Brief) -> list[StoryPlan]:
        questions = [
            {
                "clips": [[asset.id, asset.description] for asset in group.assets],
                "precedence": sorted([*pair, weight] for pair, weight in group.precedence.items()),
            }
            for group in groups
        ]
        setup = self._setup(ARRANGING_RECIPE, asdict(brief), prompts.TITLE, prompts.PLACE, prompts.NARRATE)

        titles: set[str] = set()

        def ask(batch: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
            plan = self._arrange(groups[questions.index(batch[0])], brief, titles)
            titles.add(plan.title)
            return [asdict(plan)]

        return [
            StoryPlan(**plan) for plan in self.replies.answers("Arranging stories", setup, questions, ask, 1)
        ]

    def polish(self, cuts: Sequence[FirstCut], brief: Brief) -> list[StoryPlan]:
        """The small models cannot improve a cut, so they run only for narration."""
        if not brief.narrate:
            return [cut.plan for cut in cuts]
        return [
            replace(cut.plan, narration=self._narration(cut.title, self._described(cut.assets)))
            for cut in cuts
        ]

    def prompt_capacity(self) -> int:
        return PROMPT_CAPACITY

    def propose(self, assets: Sequence[Asset], count: int, brief: Brief) -> list[StoryPlan]:
        question = [[asset.id, asset.description] for asset in assets]
        setup = self._setup(
            ARRANGING_RECIPE, asdict(brief), count, prompts.PROPOSE, prompts.PLACE, prompts.NARRATE
        )

        def ask(_: object) -> list[list[dict[str, Any]]]:
            return [[asdict(plan) for plan in self._propose(assets, count, brief)]]

        [plans] = self.replies.answers("Proposing stories", setup, [question], ask, 1)
        return [StoryPlan(**plan) for plan in plans]

    def _arrange(self, group: CandidateGroup, brief: Brief, taken_titles: set[str]) -> StoryPlan:
        assets = arranging.core_clips(group.assets, brief.max_clips)
        title = arranging.write_title(self.writer, assets, brief, taken_titles)
        return self._plan(
            title, arranging.in_story_order(self.writer, assets, title, group.precedence), brief
        )

    def _propose(self, assets: Sequence[Asset], count: int, brief: Brief) -> list[StoryPlan]:
        shots = [main_clause(asset.description) for asset in assets]
        films = prompts.about("short films", brief.about)
        request = prompts.PROPOSE.format(shots=prompts.listed(shots), count=count, films=films)
        [written] = self.writer.fill_in([request], prompts.theme_leads(count), SHOT_TOKENS)
        titles = list(dict.fromkeys(filter(None, map(phrase, written))))
        return [
            self._plan(title, arranging.in_story_order(self.writer, clips, title, {}), brief)
            for title, clips in arranging.clips_for_titles(assets, titles, brief.max_clips)
        ]

    def _plan(self, title: str, assets: Sequence[Asset], brief: Brief) -> StoryPlan:
        narration = self._narration(title, assets) if brief.narrate else []
        return StoryPlan(title, [asset.id for asset in assets], narration)

    def _narration(self, title: str, assets: Sequence[Asset]) -> list[str]:
        def ask(_: object) -> list[list[str]]:
            return [arranging.write_narration(self.writer, assets, title)]

        question = [title, *(asset.description for asset in assets)]
        setup = self._setup(WRITING_RECIPE, prompts.NARRATE)
        return self.replies.answers("Writing narration", setup, [question], ask, 1)[0]

    def _described(self, assets: Sequence[Asset]) -> list[Asset]:
        missing = [asset for asset in assets if not asset.description]
        written = dict(zip(missing, self.describe(missing), strict=True))
        return [replace(asset, description=written.get(asset, asset.description)) for asset in assets]

    def _fill_in(
        self, stage: str, assets: Sequence[Asset], request: str, leads: list[str], max_tokens: int
    ) -> list[list[str]]:
        def ask(batch: Sequence[str]) -> list[list[str]]:
            return self.writer.fill_in([request.format(clip=clip) for clip in batch], leads, max_tokens)

        clips = [main_clause(asset.description) for asset in assets]
        setup = self._setup(WRITING_RECIPE, request, leads, max_tokens)
        return self.replies.answers(stage, setup, clips, ask, WRITER_BATCH)

    def _likelihoods(self, questions: Sequence[tuple[str, list[str]]]) -> list[list[float]]:
        def ask(batch: Sequence[tuple[str, list[str]]]) -> list[list[float]]:
            return [
                self.writer.likelihoods(prompts.CONNECT, [lead], ends)[0].tolist() for lead, ends in batch
            ]

        return self.replies.answers("Connecting clips", self._setup(prompts.CONNECT), questions, ask, 1)

    def _setup(self, *parts: object) -> list[object]:
        return [self.model_names["language"], prompts.ROLE, *parts]


@cache
def _writer(name: str) -> "Writer":
    from compute.language.local.writer import Writer

    return Writer(name, prompts.ROLE)
