"""Finds the scores in a table that has no column headed “score”."""

from itertools import pairwise

from compute.errors import UserError
from compute.stats.answers import quoted
from compute.stats.reading.headings import (
    MEASURES,
    ROLE_KEYS,
    SOURCES,
    are_criteria,
    is_counter,
    is_summary,
    key,
    names_a_method,
    names_a_model,
    role_of,
    series_of,
    words,
)
from compute.stats.reading.proposal.draft import Draft
from compute.stats.reading.proposal.questions import across_questions, method_pattern
from compute.stats.reading.table import FILE
from compute.stats.reading.values import as_number

# What stands before the number in a series of headings such as "s01", "s02".
RATER_STEMS = ROLE_KEYS["rater"] | {"", "r", "s", "p", "j", "u", "w", "a", "sub", "subj", "obs", "expert"}
ITEM_STEMS = ROLE_KEYS["item"] | {"v"}
# Raters' scales lie within this, and two columns on one scale differ in size by less than the ratio.
MAX_SCALE, MAX_SMALL_SCALE, MAX_RATIO = 100, 10, 4


def find_scores(draft: Draft) -> None:
    _name_rows(draft)
    numeric = [name for name in draft.free() if len(draft.scores(name)) and not _numbers_rows(draft, name)]
    # A rater may be headed N.
    are_letters = all(len(name) == 1 for name in numeric) and len(numeric) > 2
    headings = [name for name in numeric if are_letters or not _holds_no_scores(draft, name)]
    if draft.people_criteria is not None:
        headings = [name for name in headings if role_of(name) != "score"]
    if not headings:
        draft.doubts.append(f"{draft.table.header_name} has no score column and no winner column.")
    elif draft.people_criteria is not None:
        draft.assign("score", headings)
    else:
        _assign(draft, headings, others=[name for name in numeric if name not in headings])


def _holds_no_scores(draft: Draft, heading: str) -> bool:
    if draft.table.tool == "MTurk" and not heading.startswith("Answer."):
        return True
    if _stem([heading]) in RATER_STEMS:
        return False
    return draft.table.is_metadata(heading) or is_counter(heading) or role_of(heading) not in (None, "a", "b")


def _numbers_rows(draft: Draft, heading: str) -> bool:
    scores = draft.scores(heading)
    return len(scores) > 5 and bool((scores.diff().iloc[1:] == 1).all())


def _name_rows(draft: Draft) -> None:
    """The first column of a wide table names its rows, whatever its heading."""
    table, (first, *rest) = draft.table, draft.table.headings
    if (
        draft.mapping.has("item")
        or draft.mapping.has("rater")
        or first in draft.mapping.headings
        or table.tool
    ):
        return
    if table.repeated and any(as_number(name) is not None for name in table.repeated):
        raise UserError(f"Row {table.header} holds numbers where the header should be.")
    if rest and all(as_number(name) is not None for name in rest) and not _is_increasing(rest):
        raise UserError(f"Row {table.header} holds numbers where the header should be.")
    cells = table.cells[first].tolist()
    is_corner = first in table.metadata
    if 2 * len(set(cells)) <= len(cells):
        return
    if not (is_corner or is_counter(first) or not len(draft.scores(first)) or _is_increasing(cells)):
        return
    stem = _stem([name for name in rest if not table.is_metadata(name)])
    if stem is not None and stem in ITEM_STEMS:
        draft.assign("rater", [first])
    elif not draft.mapping["method"] or is_corner:
        draft.assign("item", [first])
        if not is_corner and stem not in RATER_STEMS and draft.people_criteria is None:
            draft.doubts.append(f"“{first}” may name videos or raters.")


def _is_increasing(cells: list[str]) -> bool:
    values = [as_number(cell) for cell in cells]
    return all(low is not None and high is not None and low < high for low, high in pairwise(values))


def _stem(headings: list[str]) -> str | None:
    """What headings such as "rater1" and "rater2" have before their numbers. None for other headings."""
    series = {series_of(name) for name in headings}
    return series.pop().removesuffix("#").strip() if len(series) == 1 and min(series).endswith("#") else None


def _assign(draft: Draft, headings: list[str], others: list[str]) -> None:
    raters = [name for name in headings if _stem([name]) in RATER_STEMS]
    criteria = [name for name in headings if are_criteria([name])]
    likely = max(raters, criteria, key=len) if len(raters) > 1 or criteria else headings
    likely = _on_one_scale(draft, likely)
    draft.assign("score", likely)
    across, is_certain = _across(draft, likely)
    is_certain = is_certain or bool(draft.mapping.across)
    if across != "criterion":
        draft.set_across(across)
    low, high = (extreme(extreme(draft.scores(name)) for name in likely) for extreme in (min, max))
    # Such as “repetition”, which may count a rater's viewings or be a criterion.
    rivals = [name for name in others if is_counter(name) and draft.scores(name).between(low, high).all()]
    rivals += [name for name in headings if name not in likely and not is_summary(name)]
    are_named = likely == criteria or _stem(likely) in RATER_STEMS | ITEM_STEMS
    if not (are_named or _look_like_ratings(draft, likely, across)):
        draft.doubts.append(f"Nothing marks the numbers in {quoted(likely)} as scores.")
    elif rivals:
        draft.doubts.append(
            f"{quoted(likely)} may not be the only scores: there are numbers in {quoted(rivals)}."
        )
    elif not is_certain:
        draft.doubts.append(f"The headings {quoted(likely)} may name raters, items, methods or criteria.")


def _on_one_scale(draft: Draft, headings: list[str]) -> list[str]:
    """The columns whose scores are about as large as the middle one's."""
    sizes = {name: max(draft.scores(name).abs().quantile(0.75, "lower"), 2.5) for name in headings}
    middle = sorted(sizes.values())[(len(sizes) - 1) // 2]
    if are_criteria(headings) or _stem(headings) is not None:
        return headings
    return [name for name in headings if middle / MAX_RATIO <= sizes[name] <= middle * MAX_RATIO]


def _look_like_ratings(draft: Draft, headings: list[str], across: str) -> bool:
    """For headings that say nothing: the table must be in the documented wide form, on a rater's scale."""
    if draft.table.tool or draft.table.repeated:
        return False
    # Beside a participant's id, a table from elsewhere has answers about the person too.
    if any(words(name) != ["rater"] for name in draft.mapping["rater"]):
        return False
    if any(MEASURES.intersection(words(name)) for name in headings):
        return False
    columns = [draft.scores(name) for name in headings]
    top = MAX_SCALE if across == "rater" and len(headings) > 2 else MAX_SMALL_SCALE
    flags = [scores.isin([0, 1]).all() and (scores == 0).any() for scores in columns]
    return (all(flags) or not any(flags)) and all(
        scores.abs().quantile(0.75, "lower") <= top and (scores * 20).round(6).mod(1).eq(0).all()
        for scores in columns
    )


def _across(draft: Draft, headings: list[str]) -> tuple[str, bool]:
    """What the headings name, and whether that is certain."""
    mapping, stem = draft.mapping, _stem(headings)
    is_numbered = all(any(map(str.isdigit, name)) for name in headings)
    if len(headings) > 1 and names_a_model(headings) and not mapping["method"]:
        return method_pattern(headings), False
    if len(headings) > 1 and not mapping["item"] and is_numbered and stem is None:
        return across_questions(headings)
    if names_a_method(headings) and are_criteria(headings):
        return method_pattern(headings), False
    if are_criteria(headings) or (len(headings) == 1 and mapping["rater"]):
        return "criterion", not mapping["criterion"]
    has_sources = any(SOURCES.intersection(words(name)) or key(name) in SOURCES for name in mapping["item"])
    if stem in RATER_STEMS and not mapping["rater"] and len(headings) > 1:
        return "rater", True
    if not mapping["method"] and (names_a_method(headings) or has_sources or stem in ROLE_KEYS["method"]):
        return "method", False
    if not mapping["item"] and (stem in ITEM_STEMS or (mapping["rater"] and not mapping["method"])):
        return "item", True
    if mapping["rater"]:
        return "criterion", not mapping["criterion"]
    labels = mapping["item"] + mapping["method"] + mapping["criterion"]
    files = [FILE] if FILE in draft.table.cells else []
    has_row_per_video = not labels or draft.groups(labels + files) == len(draft.table.cells)
    if len(headings) == 1 or not has_row_per_video:
        return "criterion", False
    return "rater", bool(mapping["item"]) or not labels
