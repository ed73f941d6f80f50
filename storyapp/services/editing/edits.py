"""Checks and applies a person's changes to an edit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from compute.arc.trims import PACE, default_trim, trim_limits
from compute.edit import Edit, Part, part_fields
from compute.errors import UserError
from compute.render.timeline import SLACK_SECONDS
from compute.story import MAX_TITLE_LENGTH
from storyapp.models import Clip, Collection, Story
from storyapp.services.editing.music import track_of

SHORTEST_SECONDS = 0.2
LONGEST_NOTE = 2000
ROLES = tuple(PACE)
MOVED = "You moved it here."


def best_part(clip: Clip) -> Part:
    return Part(clip.pk, *default_trim(clip))


def shown_clips(stories: Iterable[Story]) -> dict[int, Clip]:
    """By id, all that the stories' current versions show."""
    clip_ids = {clip_id for story in stories for clip_id in story.edit.clip_ids}
    return Clip.objects.select_related("source", "collection").in_bulk(clip_ids)


def removed_clip_ids(edit: Edit) -> set[int]:
    """An earlier version may show clips that have left the collection since."""
    return set(edit.clip_ids).difference(
        Clip.objects.filter(pk__in=edit.clip_ids).values_list("pk", flat=True)
    )


def clips_by_id(collection: Collection, clip_ids: Iterable[int]) -> dict[int, Clip]:
    wanted = set(clip_ids)
    clips = collection.clips.select_related("source").in_bulk(wanted)
    if unknown := wanted - set(clips):
        raise UserError(f"{collection} has no clip {min(unknown)}.")
    return clips


def check_position(edit: Edit, position: int) -> None:
    if position >= len(edit.clips):
        raise UserError(f"The story has {len(edit.clips)} clips, so none is at position {position}.")


def changed(edit: Edit, changes: Mapping[str, Any], collection: Collection) -> Edit:
    """Apply any of `title`, `clips` and `finish`. Whatever is left out, at any depth, stays as it is."""
    finish = replace(edit.finish, **changes.get("finish", {}))
    if len(finish.subtitle) > MAX_TITLE_LENGTH:
        raise UserError(f"A subtitle can have at most {MAX_TITLE_LENGTH} characters.")
    if finish.music:
        track_of(finish.music, collection)
    parts = _changed_parts(edit, changes["clips"], collection) if "clips" in changes else edit.clips
    if not parts:
        raise UserError("A story needs at least one clip.")
    return Edit(" ".join(changes.get("title", edit.title).split()), parts, finish)


def _changed_parts(edit: Edit, wanted: Sequence[Mapping[str, Any]], collection: Collection) -> list[Part]:
    ids = [part["id"] for part in wanted]
    clips = clips_by_id(collection, ids)
    parts = [
        _changed_part(present or best_part(clips[part["id"]]), part)
        for part, present in zip(wanted, _present_parts(edit, ids), strict=True)
    ]
    unplaced = {at for at, part in enumerate(wanted) if "chapter" not in part}
    parts = _with_chapters(parts, edit, unplaced)
    for number, part in enumerate(parts, 1):
        _check_trim(part, clips[part.id], number)
    return parts


def _changed_part(part: Part, changes: Mapping[str, Any]) -> Part:
    """A length that a person chose is given no emphasis."""
    new = replace(part, **part_fields(changes))
    is_trimmed = abs(new.seconds - part.seconds) > SLACK_SECONDS
    return replace(new, emphasis=1.0) if is_trimmed and "emphasis" not in changes else new


def _present_parts(edit: Edit, ids: Sequence[int]) -> Iterator[Part | None]:
    """A clip that shows twice has its parts taken in turn. A moved one loses the role of its old place."""
    blocks = SequenceMatcher(None, edit.clip_ids, ids, autojunk=False).get_matching_blocks()
    unmoved = {at for _, first, size in blocks for at in range(first, first + size)}
    waiting = defaultdict(list)
    for part in reversed(edit.clips):
        waiting[part.id].append(part)
    for at, clip_id in enumerate(ids):
        if not waiting[clip_id]:
            yield None
        else:
            part = waiting[clip_id].pop()
            yield part if at in unmoved else replace(part, role="", reason=MOVED)


def _with_chapters(parts: Sequence[Part], before: Edit, unplaced: set[int]) -> list[Part]:
    """A swapped clip takes the chapter of the one that it replaces, and a new or moved one a neighbour's."""
    parts = list(parts)
    matcher = SequenceMatcher(None, before.clip_ids, [part.id for part in parts], autojunk=False)
    for change, old, old_end, new, new_end in matcher.get_opcodes():
        for at in sorted(unplaced.intersection(range(new, new_end))) if change != "equal" else ():
            if change == "replace":
                choices = [before.clips[min(old + at - new, old_end - 1)].chapter]
            else:
                choices = [each.chapter for each in (*parts[at - 1 : at], *parts[new_end : new_end + 1])]
            if parts[at].chapter not in choices:
                parts[at] = replace(parts[at], chapter=choices[0] if choices else "")
    return parts


def _check_trim(part: Part, clip: Clip, number: int) -> None:
    earliest, latest = trim_limits(clip)
    name = f"Clip {number} ({clip.source.name})"
    if part.start < earliest - SLACK_SECONDS or part.end > latest + SLACK_SECONDS:
        raise UserError(f"{name} must stay between {earliest:.3f} and {latest:.3f} s.")
    if part.end - part.start < min(SHORTEST_SECONDS, clip.seconds) - SLACK_SECONDS:
        raise UserError(f"{name} must end at least {SHORTEST_SECONDS} s after it starts.")
