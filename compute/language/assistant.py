"""What we ask of a model. Each back end answers these tasks in the way that suits it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from compute.asset import Asset
from compute.language.replies import ReplyStore
from compute.story import Brief, StoryPlan

NeighbourT = TypeVar("NeighbourT")

MAX_CANDIDATES = 30
MOST_SPARES = 3


@dataclass(frozen=True)
class Tags:
    """With the description, the five things that VISIAR understands about a clip."""

    story_types: list[str]
    emotions: list[str]
    characters: list[str]
    actions: list[list[str]]  # Subject, verb, object.

    @property
    def without_verbs(self) -> list[str]:
        actors = [part for subject, _, target in self.actions for part in (subject, target)]
        return list(
            dict.fromkeys(filter(None, [*self.story_types, *self.emotions, *self.characters, *actors]))
        )


@dataclass(frozen=True)
class Around(Generic[NeighbourT]):
    """What could come before a clip, and what after it."""

    before: list[NeighbourT]
    after: list[NeighbourT]


@dataclass(frozen=True)
class CandidateGroup:
    """Clips that might make one story."""

    assets: Sequence[Asset]
    # How strongly the story graph puts one clip before another, by their ids.
    precedence: Mapping[tuple[int, int], int] = field(default_factory=dict)


@dataclass(frozen=True)
class EventFacts:
    """What is known of a real event. It holds names of places and never coordinates."""

    summary: str
    clips: Mapping[int, str]  # By id: the chapter, the local time and the place.
    chapters: Mapping[int, str]
    keeps_title: bool  # The person named it.


@dataclass(frozen=True)
class FirstCut:
    """A story that has been chosen, ordered and titled without a language model."""

    title: str
    assets: Sequence[Asset]
    spares: Sequence[Asset] = ()
    required_ids: Sequence[int] = ()
    facts: EventFacts | None = None  # For a film in the order of shooting.

    @property
    def offered(self) -> list[Asset]:
        return [*self.assets, *self.spares]

    @property
    def plan(self) -> StoryPlan:
        return StoryPlan(self.title, [asset.id for asset in self.assets])


@dataclass(frozen=True)
class Workload:
    """Which tasks a method will ask for, so that a paid run can be estimated before it starts."""

    imagined_shots: int = 0
    links: int = 0
    is_one_prompt: bool = False  # It calls `propose` in place of `arrange`.
    is_polishing: bool = False  # It calls `polish` in place of `arrange`.


class Assistant(ABC):
    """Every task returns one answer for each thing asked about, in order."""

    replies: ReplyStore
    model_names: dict[str, str]
    tags_as_it_describes = False

    def caveats(self, log: Sequence[Mapping[str, Any]]) -> list[str]:
        """What the person should know about these entries of the log of replies."""
        return []

    @abstractmethod
    def describe(self, assets: Sequence[Asset]) -> list[str]: ...

    @abstractmethod
    def tag(self, assets: Sequence[Asset]) -> list[Tags]: ...

    @abstractmethod
    def imagine(self, assets: Sequence[Asset], count: int) -> list[Around[str]]:
        """Describe `count` shots that might come before each clip, and as many after it."""

    @abstractmethod
    def connect(self, assets: Sequence[Asset], count: int) -> list[Around[int]]:
        """The ids of up to `count` of these clips that fit before each one, and of as many after it."""

    @abstractmethod
    def arrange(self, groups: Sequence[CandidateGroup], brief: Brief) -> list[StoryPlan]:
        """Choose, order and title the clips of each group."""

    @abstractmethod
    def polish(self, cuts: Sequence[FirstCut], brief: Brief) -> list[StoryPlan]:
        """Finish each first cut: title and narrate it and, if the model can do better, recut it."""

    @abstractmethod
    def prompt_capacity(self) -> int:
        """How many clips `propose`, or one group of `arrange`, can take at once."""

    @abstractmethod
    def propose(self, assets: Sequence[Asset], count: int, brief: Brief) -> list[StoryPlan]:
        """Up to `count` stories, best first, from one prompt that holds all the clips."""
