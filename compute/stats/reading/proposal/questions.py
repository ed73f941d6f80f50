"""Finds the questions about videos among a survey's columns.

Surveys also ask about the person, and tools code those answers as small numbers too. So a question counts
only if its wording recurs, as it does for each of several videos.
"""

import re
from collections import Counter
from dataclasses import replace

from compute.stats.answers import quoted
from compute.stats.reading.headings import (
    METADATA,
    ROLE_KEYS,
    are_criteria,
    names_a_method,
    series_of,
    words,
)
from compute.stats.reading.mapping import split_by
from compute.stats.reading.proposal.draft import Draft
from compute.stats.reading.values import holds_scale_words
from compute.stats.reading.winners import contenders, side_of

# A grid's row in Google Forms, a repeated heading, a grid's row in Qualtrics, and "Clip 1: quality".
HEADING_PATTERNS = ("{} [{}]", "{} ({})", "{} - {}", "{}: {}", "{}. {}", "{}_{}")
CHOOSING = {"which", "prefer", "preferred", "better", "best", "choose"}
# Questions that start with this many of the same characters differ only in what they ask about.
SHARED_START = 40


def find_questions(draft: Draft) -> None:
    wording = {name: draft.table.wording.get(name, name) for name in draft.free()}
    rated = [
        name for name in wording if len(draft.scores(name)) or holds_scale_words(draft.table.cells[name])
    ]
    chosen = [name for name in wording if len(draft.values(name)) <= 4 and _names_a_side(draft, name)]
    series = {"score": _recurring(draft, rated), "winner": _recurring(draft, chosen)}
    role = max(series, key=lambda role: (len(series[role]), len(rated if role == "score" else chosen)))
    candidates = [
        name
        for name in (rated if role == "score" else chosen)
        if name in series[role] or METADATA.isdisjoint(words(wording[name]))
    ]
    # A question with an odd answer still belongs to its series.
    kinds = {_kind(draft, name) for name in series[role]}
    headings = [name for name in wording if _kind(draft, name) in kinds] or candidates
    if not headings:
        return _propose_named_choices(draft, wording)
    draft.assign(role, headings)
    across, is_certain = across_questions([wording[name] for name in headings])
    is_certain = is_certain or bool(draft.mapping.across)
    draft.set_across(across)
    if role == "winner":
        _propose_tie(draft, headings)
    if role == "score" and _may_be_choices(draft, headings, wording):
        _propose_coded_choices(draft, headings)
    elif role == "score" and all(re.fullmatch(r"q #( #)*", series_of(wording[name])) for name in headings):
        draft.doubts.append(f"Without their wording, {quoted(headings)} may be ratings or any other answers.")
    elif all(series.values()):
        draft.doubts.append("The survey has both ratings and choices, which are analysed separately.")
    elif others := [name for name in candidates if name not in headings]:
        draft.doubts.append(f"{quoted(others)} may or may not belong with {quoted(headings, 3)}.")
    elif not (is_certain and series[role]):
        draft.doubts.append(f"The questions {quoted(headings)} may stand for items, methods or criteria.")
    return None


def _names_a_side(draft: Draft, heading: str) -> bool:
    return any(map(side_of, draft.values(heading)))


def _kind(draft: Draft, heading: str) -> str:
    return series_of(draft.table.wording.get(heading, heading))[:SHARED_START]


def _recurring(draft: Draft, headings: list[str]) -> list[str]:
    """A question may recur as one that nobody has answered."""
    unanswered = list(set(draft.table.headings).difference(draft.table.filled_headings))
    kinds = {name: _kind(draft, name) for name in headings + unanswered}
    counts = Counter(kinds.values())
    return [name for name in headings if counts[kinds[name]] > 1]


def across_questions(texts: list[str]) -> tuple[str, bool]:
    """What the questions stand for, and whether that is certain."""
    numbers = {tuple(re.findall(r"\d+", text)) for text in texts}
    if len({series_of(text) for text in texts}) == 1:
        # Two numbers that both vary, as in "Scene 2, video 3", may be the item and the method.
        varying = sum(len(set(place)) > 1 for place in zip(*numbers, strict=False))
        is_method = names_a_method(texts) or any(
            ROLE_KEYS["method"].intersection(words(text)) for text in texts
        )
        return "item", varying <= 1 and not is_method
    for form in HEADING_PATTERNS:
        for roles in (("item", "criterion"), ("criterion", "item")):
            pattern = form.format(*(f"{{{role}}}" for role in roles))
            parts = [part for text in texts if (part := split_by(pattern, text))]
            items, criteria = ({part[role] for part in parts} for role in ("item", "criterion"))
            is_grid = len(parts) == len(texts) > len(criteria) and len(items) > 1
            if is_grid and len({series_of(item) for item in items}) == 1:
                if names_a_method(criteria) or all(map(side_of, criteria)):
                    return pattern.replace("criterion", "method"), False
                return pattern, are_criteria(criteria) or all(len(words(name)) > 3 for name in criteria)
    return "criterion" if are_criteria(texts) and not any(numbers) else "item", False


def method_pattern(headings: list[str]) -> str:
    """The likeliest pattern of headings such as "ours_quality"."""
    for form in (*HEADING_PATTERNS, "{} {}"):
        for roles in (("{method}", "{criterion}"), ("{criterion}", "{method}")):
            parts = [part for name in headings if (part := split_by(form.format(*roles), name))]
            if len(parts) == len(headings) and are_criteria(part["criterion"] for part in parts):
                return form.format(*roles)
    return "method"


def _may_be_choices(draft: Draft, headings: list[str], wording: dict[str, str]) -> bool:
    values = {value for name in headings for value in draft.values(name)}
    is_choosing = any(CHOOSING.intersection(words(wording[name])) for name in headings)
    return values <= {"1", "2"} or (is_choosing and values <= {"1", "2", "3"})


def _propose_coded_choices(draft: Draft, headings: list[str]) -> None:
    columns = {
        role: names for role, names in draft.mapping.columns.items() if role not in ("score", "method")
    }
    has_ties = any("3" in draft.values(name) for name in headings)
    sides = draft.mapping.sides or ("1", "2", "3")[: 2 + has_ties]
    draft.mapping = replace(draft.mapping, columns=columns | {"winner": headings}, sides=sides)
    draft.doubts.append(f"The numbers in {quoted(headings)} may be scores or the codes of choices.")


def _propose_tie(draft: Draft, headings: list[str]) -> None:
    """A third answer beside two sides is a tie, as a rule, in whatever language."""
    values = {value for name in headings for value in draft.values(name)}
    sides = {side_of(value): value for value in values}
    if len(values) == 3 and sides.keys() == {"a", "b", None} and not draft.mapping.sides:
        draft.mapping = replace(draft.mapping, sides=(sides["a"], sides["b"], sides[None]))
        draft.doubts.append(f"The answer “{sides[None]}” may or may not be a tie.")


def _propose_named_choices(draft: Draft, wording: dict[str, str]) -> None:
    headings = _recurring(draft, [name for name in wording if len(draft.values(name)) <= 3])
    if contenders([value for name in headings for value in draft.values(name)]):
        draft.assign("winner", headings)
        draft.set_across(across_questions([wording[name] for name in headings])[0])
        draft.doubts.append(f"The answers to {quoted(headings)} may or may not name two methods.")
    else:
        draft.doubts.append("No question holds ratings, or choices between two videos.")
