"""Declares `arc`, which is in compute/arc."""

from pydantic import Field

from compute.arc.focus import focused
from compute.arc.planner import Planner
from compute.ideation.method import IdeationInput, IdeationMethod, Proposal, StoryOptions
from compute.language.assistant import Workload
from compute.signals.picture import PICTURE
from compute.signals.sharpness import SHARPNESS
from compute.signals.stretches import STRETCHES
from compute.story import MAX_STORY_CLIPS, MIN_CLIPS


class ArcOptions(StoryOptions):
    max_clips: int = Field(
        default=MAX_STORY_CLIPS,
        ge=MIN_CLIPS,
        le=MAX_STORY_CLIPS,
        description="The most clips in a story. Below that, its length follows the footage.",
    )


def planner_for(given: IdeationInput) -> Planner:
    return Planner(
        focused(given.assets, given.brief.about, given.embed_phrases),
        given.brief,
        given.count,
        given.seed,
        given.steering,
        given.embed_phrases,
        given.examples,
        given.events,
        given.transcribed,
    )


def propose(given: IdeationInput, options: StoryOptions) -> Proposal:
    planner = planner_for(given)
    cuts = planner.first_cuts()
    plans = [cut.plan for cut in cuts] if planner.is_short_talk else given.assistant.polish(cuts, given.brief)
    stories = list(map(planner.finished, plans, cuts))
    clusters = [[asset.id for asset in cut.offered] for cut in cuts]
    return Proposal(stories, clusters, notes=planner.notes)


METHOD = IdeationMethod(
    "arc",
    "Arc",
    "Tells each trip, day or project in order, and finds storylines where footage has no order.",
    ArcOptions,
    propose,
    signals=(PICTURE, SHARPNESS, STRETCHES),
    is_steerable=True,
    workload=lambda options: Workload(is_polishing=True),
)
