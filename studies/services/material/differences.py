"""What a draft's material lacks, and what in it could tell participants the method."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import median

from compute.stats.answers import quoted
from studies.models import Role, Stimulus, Study
from studies.models.stimulus import grouped
from studies.services.material.alike import outdated
from studies.services.material.items import matching

# A trait tells two methods apart if it differs, and in the same direction, this often.
REVEALING_SHARE = 0.5
MAKE_ALIKE = "You can make the uploads alike in {way}."


@dataclass(frozen=True)
class Trait:
    name: str
    value: Callable[[Stimulus], float | None]
    # Whether the first value is noticeably above the second.
    exceeds: Callable[[float, float], bool]
    text: Callable[[Stimulus], str]
    remedy: str


def size_text(each: Stimulus) -> str:
    return f"{each.width}x{each.height}"


def _by_ratio(ratio: float) -> Callable[[float, float], bool]:
    return lambda one, other: one > other * ratio


SIZE_REMEDY = MAKE_ALIKE.format(way="size")
SHAPE = Trait("shape", lambda each: each.width / each.height, _by_ratio(1.03), size_text, SIZE_REMEDY)
SIZE = Trait("size", lambda each: each.width * each.height, _by_ratio(1.05), size_text, SIZE_REMEDY)
LENGTH = Trait(
    "length",
    lambda each: each.seconds or None,
    lambda one, other: one > max(other * 1.1, other + 0.2),
    lambda each: f"{round(each.seconds, 1):g} s",
    MAKE_ALIKE.format(way="length"),
)
FRAME_RATE = Trait(
    "frame rate",
    lambda each: each.frame_rate or None,
    _by_ratio(1.1),
    lambda each: f"{round(each.frame_rate, 1):g} fps",
    MAKE_ALIKE.format(way="frame rate"),
)
LOUDNESS = Trait(
    "loudness",
    lambda each: each.loudness,
    lambda one, other: one > other + 3,
    lambda each: f"{each.loudness:.0f} LUFS",
    MAKE_ALIKE.format(way="loudness"),
)


def material_problems(study: Study, stimuli: Sequence[Stimulus]) -> list[str]:
    """Each stops the launch. The plan itself reports a video that is not ready."""
    references = dict.fromkeys(each.reference for each in stimuli if each.reference)
    problems = [f"“{each}”: {each.trouble}" for each in references if each.trouble and not each.is_converting]
    if waiting := sum(each.is_converting for each in (*stimuli, *references)):
        problems.append(f"Files that are still being converted: {waiting}.")
    elif study.is_draft and outdated(study, stimuli):
        problems.append("The videos are still being made alike.")
    return problems


def material_warnings(study: Study, stimuli: Sequence[Stimulus]) -> list[str]:
    return [*gap_warnings(study, stimuli), *difference_warnings(study, stimuli)]


def gap_warnings(study: Study, stimuli: Sequence[Stimulus]) -> Iterator[str]:
    found = matching(study, stimuli)
    for method, items in found.missing_videos.items():
        yield f"{method} has no video for {quoted(items)}."
    gaps = {
        "There is no prompt for {}.": found.missing_prompts,
        "There is no reference for {}.": found.missing_references,
        "These prompts match no video: {}.": found.unused_prompts,
        "These references match no video: {}.": found.unused_references,
    }
    yield from (text.format(quoted(items)) for text, items in gaps.items() if items and stimuli)


def difference_warnings(study: Study, stimuli: Sequence[Stimulus]) -> Iterator[str]:
    """Among stories alone, length is the method's choice and the finish settles the rest."""
    methods = grouped((each for each in stimuli if each.role == Role.REAL and each.width), "method")
    if all(each.clip_ids for group in methods.values() for each in group):
        return
    if len({any(each.is_still for each in group) for group in methods.values()}) > 1:
        yield "Only some methods have still pictures, which sets them apart."
    picture = [trait for trait in (SIZE, SHAPE) if _reveals_method(trait, methods)][:1]
    others = [LENGTH, FRAME_RATE, *([LOUDNESS] if study.sound_matters else [])]
    for trait in (*picture, *(trait for trait in others if _reveals_method(trait, methods))):
        values = "; ".join(
            f"{name} {text}" for name, group in methods.items() if (text := summary(trait, group))
        )
        name = "size and shape" if trait is SIZE and _reveals_method(SHAPE, methods) else trait.name
        yield f"The methods differ in {name}, which sets them apart: {values}. {trait.remedy}"


def summary(trait: Trait, stimuli: Iterable[Stimulus]) -> str:
    """The value, or the least and the greatest."""
    known = [each for each in stimuli if each.width and trait.value(each) is not None]
    ordered = sorted(known, key=lambda each: trait.value(each) or 0)
    return " to ".join(dict.fromkeys(trait.text(each) for each in (*ordered[:1], *ordered[-1:])))


def _reveals_method(trait: Trait, methods: Mapping[str, Sequence[Stimulus]]) -> bool:
    values = [
        known
        for group in methods.values()
        if (known := {each.item: value for each in group if (value := trait.value(each)) is not None})
    ]
    return any(_differ(trait, *pair) for pair in combinations(values, 2))


def _differ(trait: Trait, one: Mapping[str, float], other: Mapping[str, float]) -> bool:
    """Item by item where they share items, since an item may set its videos' size or length."""
    pairs = [(one[item], other[item]) for item in one.keys() & other.keys()]
    pairs = pairs or [(median(one.values()), median(other.values()))]
    balance = sum(trait.exceeds(a, b) - trait.exceeds(b, a) for a, b in pairs)
    return abs(balance) >= REVEALING_SHARE * len(pairs)
