from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest

MIN_CLIPS = 3
MAX_STORY_CLIPS = 200
MAX_TITLE_LENGTH = 200


@dataclass(frozen=True)
class StoryPlan:
    title: str
    clip_ids: Sequence[int]
    # Each of these has one entry a clip, or none at all.
    narration: Sequence[str] = ()
    roles: Sequence[str] = ()
    reasons: Sequence[str] = ()
    trims: Sequence[tuple[float, float]] = ()  # In the seconds of the source.
    chapters: Sequence[str] = ()  # The name of the one that each clip is in.
    cutaways: Sequence[bool] = ()  # Whether the sound before goes on under the clip.


@dataclass(frozen=True)
class Brief:
    """What each story should be like."""

    max_clips: int = 10
    narrate: bool = False
    about: str = ""


@dataclass(frozen=True)
class Steering:
    """What a person wants of the stories, beyond a subject."""

    seconds: float | None = None
    include: Sequence[int] = ()  # Clips that every story must have.
    like: Sequence[int] = ()  # The clips of a story to resemble.
    event: int | None = None  # A clip, whose event alone is to be told.
    pace: float = 1  # Below 1, more and shorter shots fill the `seconds` of an event's film.


def plan_fault(plan: StoryPlan, known_ids: Collection[int], brief: Brief) -> str | None:
    """Why the plan cannot be used, or None. Every method's plans pass through here."""
    if not 0 < len(plan.title.strip()) <= MAX_TITLE_LENGTH:
        return f"its title must have 1 to {MAX_TITLE_LENGTH} characters"
    # Fewer are offered only of a short talk.
    fewest = MIN_CLIPS if len(known_ids) >= MIN_CLIPS else 1
    if not fewest <= len(plan.clip_ids) <= brief.max_clips:
        return f"it must have {fewest} to {brief.max_clips} clips"
    if unknown := [clip_id for clip_id in plan.clip_ids if clip_id not in known_ids]:
        return f"it names clip {unknown[0]}, which was not offered"
    if len(set(zip_longest(plan.clip_ids, plan.trims))) < len(plan.clip_ids):
        return "it uses a clip twice"
    if len(plan.narration) != (len(plan.clip_ids) if brief.narrate else 0):
        return "it must have one line of narration a clip" if brief.narrate else "it must have no narration"
    return None


@dataclass(frozen=True)
class Ordering:
    """The clips' indices in their new order. Roles and reasons are in that order too, or empty."""

    indices: list[int]
    roles: Sequence[str] = ()
    reasons: Sequence[str] = ()
