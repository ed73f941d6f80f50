"""Finds in a criterion's words which quality of a story it asks about, and which end is the good one.

It uses keywords, because they are predictable: sentence embeddings rate all questions about videos as alike.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from compute.rubric import PREFERENCE, RubricCriterion


@dataclass(frozen=True)
class StoryQuality:
    weights: Mapping[str, float]  # The local judge's, by the names of its Measures.
    keywords: str  # Beginnings of words, as a pattern.
    opposite_keywords: str  # Those that name its opposite.


ORDER = StoryQuality(
    {"flow": 1},
    r"order|sequenc|flow|continuity|transition|smooth",
    r"abrupt|jarring|jumpy|choppy|disorder",
)
# The first that fits is taken, so the general one comes last.
QUALITIES = (
    StoryQuality(
        {"progress": 0.75, "flow": 0.25},
        r"develop|story.?line|plot|narrative|arc\b|unfold|progress|(easy|hard) to follow|understand",
        r"confus|aimless|hard to follow",
    ),
    StoryQuality(
        {"variety": 1},
        r"expressiv|vivid|lively|variety|varied|divers",
        r"repet|repeat|redundan|monoton|duplicat|dull",
    ),
    StoryQuality(
        {"unity": 1},
        r"coheren|cohesi|consisten|unity|unified|together|belong|related|each other|(one|same) (theme|topic)",
        r"incoheren|inconsisten|unrelated|disjoint|out of place|stray|outlier",
    ),
    ORDER,
    StoryQuality({"title_fit": 1}, r"title|relevan|topic|theme", r"irrelevan|off.topic|mislead"),
    StoryQuality(
        {"unity": 1 / 3, "variety": 1 / 3, "progress": 1 / 4, "flow": 1 / 12},
        r"overall|prefer|story.?telling|tells? a story|(good|better|best) (is the )?(story|video|film)"
        r"|is (better|best)|story quality",
        r"worse|worst",
    ),
)
# Subjects that no measure covers, whatever else the question says: "Is the music varied?"
UNMEASURED = (
    r"sound|audio|music|voice|speech|narrat(ion|or)|subtitle|caption|colou?r|lighting|sharp|camera|motion"
    r"|picture quality|image quality|visual quality|pac(e|ing)|tempo|emotion|mood|humou?r|funn|character"
)
# Asked of a video that was made from a prompt or a reference. The first that fits is taken.
PROMPT_FIT = StoryQuality(
    {"prompt_fit": 1}, r"prompt|instruction|description|text\b|align|adheren", r"misalign|ignor|contradict"
)
REFERENCE_FIT = StoryQuality(
    {"reference_fit": 1},
    r"reference|original|source|input|preserv|fidelity|faithful",
    r"deviat|differ|degrad|impair|distort",
)
POSITIVE, NEGATIVE = r"good|excellent|best|great|perfect", r"bad|poor|worst|terrible|awful|insufficient"
NEGATION = r"no\b|not\b|none|nothing|never|hardly|low\b|disagree"


@dataclass(frozen=True)
class QualityMatch:
    quality: StoryQuality
    is_reversed: bool  # High scores mean a lack of the quality.


def match_quality(
    criterion: RubricCriterion, fits: Sequence[StoryQuality] = (), *, is_story: bool = True
) -> QualityMatch | None:
    """By its name, or else by its question. None if it asks for something that is not measured.

    `fits` holds PROMPT_FIT and REFERENCE_FIT where the videos have a prompt or a reference.
    """
    name = re.sub(r"[_-]", " ", criterion.name)
    qualities = [*fits, *(QUALITIES if is_story else ())]
    # Every pairwise study starts with this name, whatever it goes on to ask.
    is_named = criterion.name != PREFERENCE.name and not _mentions(name, UNMEASURED)
    quality = _quality(name, qualities) if is_named else None
    if not quality and not _mentions(f"{name} {criterion.question}", UNMEASURED):
        quality = _quality(criterion.question, qualities)
    if not quality:
        return None
    negation = -1 if _mentions(criterion.question, r"not\b|never") else 1
    asked = negation * _polarity(criterion.question, quality) or _polarity(name, quality)
    return QualityMatch(quality, is_reversed=(_anchor_direction(criterion, quality, asked) or asked) < 0)


def _quality(text: str, qualities: Sequence[StoryQuality]) -> StoryQuality | None:
    return next((quality for quality in qualities if _polarity(text, quality)), None)


def _polarity(text: str, quality: StoryQuality) -> int:
    """1 if the text speaks of the quality, -1 if of its lack, and 0 if of neither."""
    return -1 if _mentions(text, quality.opposite_keywords) else int(_mentions(text, quality.keywords))


def _anchor_direction(criterion: RubricCriterion, quality: StoryQuality, asked: int) -> int:
    """Anchors decide which end is good: some scales run from 1, the best, downwards."""

    def anchor_polarity(anchor: str) -> int:
        # An anchor such as "Very much" takes its polarity from the question.
        polarity = (
            _polarity(anchor, quality) or _mentions(anchor, POSITIVE) - _mentions(anchor, NEGATIVE) or asked
        )
        return -polarity if _mentions(anchor, NEGATION) else polarity

    ends = [criterion.anchors[score] for score in sorted(criterion.anchors)]
    return anchor_polarity(ends[-1]) - anchor_polarity(ends[0]) if ends else 0


def _mentions(text: str, keywords: str) -> bool:
    return bool(re.search(rf"\b({keywords})", text, re.IGNORECASE))
