"""Other clips for a story: alternatives to one, or new ones for all that are not pinned."""

from dataclasses import asdict

from compute.arc.suggestions import EventSuggester
from compute.arc.talk.order import talk_order
from compute.arc.trims import longest_trim, trim_limits, trim_to
from compute.edit import Edit, Part
from compute.errors import UserError
from storyapp.models import Clip, Story
from storyapp.services.editing.edits import check_position, clips_by_id
from storyapp.services.editing.segments import linked_parts
from storyapp.services.editing.suggestions import alternatives, event_suggester, refill
from storyapp.services.editing.versions import save_edit, version_numbered
from storyapp.services.library.browsing import clips_in_order
from storyapp.services.signals.assets import as_asset

ALTERNATIVES = 12
# So that asking again and again brings new clips, and not the last but one.
VERSIONS_REMEMBERED = 5


def alternatives_to(story: Story, position: int) -> list[Clip]:
    check_position(story.edit, position)
    clip_ids = story.edit.clip_ids
    if suggester := event_suggester(story):
        return clips_in_order(story.run.collection, suggester.alternatives(clip_ids, position)[:ALTERNATIVES])
    return alternatives(story.run.collection, clip_ids, position, ALTERNATIVES)


def refill_story(story: Story, base: int) -> Story:
    """Pinned clips keep their places, trims and narration. A place for which no clip is left stays too.

    So do the parts that one voice runs through, or a sentence would be cut.
    """
    edit = version_numbered(story, base).edit
    if all(part.is_pinned for part in edit.clips):
        raise UserError("Every clip is pinned. Unpin those that may be replaced.")
    recent = [version.edit for version in story.versions.all()[:VERSIONS_REMEMBERED]]
    suggester = event_suggester(story)
    fresh = _fresh_clips(story, edit, recent, suggester) or _fresh_clips(story, edit, [], suggester)
    places, new = list(fresh), list(fresh.values())
    fresh = {at: new[index] for at, index in zip(places, talk_order(list(map(as_asset, new))), strict=True)}
    fresh = {at: clip for at, clip in fresh.items() if _can_replace(edit.clips[at], clip)}
    if not fresh:
        raise UserError(
            "The event has no other clip that keeps the order."
            if suggester
            else "No other clip in the collection fits this story."
        )
    parts = [_in_place_of(part, fresh[at]) if at in fresh else part for at, part in enumerate(edit.clips)]
    return save_edit(
        story, base, {"clips": [asdict(part) for part in parts]}, "Asked again for the unpinned clips"
    )


def _fresh_clips(
    story: Story, edit: Edit, earlier: list[Edit], suggester: EventSuggester | None
) -> dict[int, Clip]:
    """By position."""
    collection = story.run.collection
    groups = linked_parts(edit.clips, clips_by_id(collection, edit.clip_ids))
    stays = [part.is_pinned or (len(group) > 1 and not part.is_cutaway) for group in groups for part in group]
    pinned = {at: part.id for at, part in enumerate(edit.clips) if stays[at]}
    rejected = {clip_id for each in (edit, *earlier) for clip_id in each.clip_ids} - set(pinned.values())
    if suggester:
        found = suggester.refilled(edit.clip_ids, pinned, rejected)
        clips = clips_by_id(collection, set(found).difference(edit.clip_ids))
        return {at: clips[pk] for at, pk in enumerate(found) if pk in clips}
    chosen = refill(collection, list(dict.fromkeys(pinned.values())), sorted(rejected), len(edit.clips))
    places = (at for at in range(len(edit.clips)) if at not in pinned)
    return dict(zip(places, (clip for clip in chosen if clip.pk not in pinned.values()), strict=False))


def _can_replace(part: Part, clip: Clip) -> bool:
    return not part.is_cutaway or clip.is_photo or clip.seconds >= part.seconds


def _in_place_of(part: Part, clip: Clip) -> Part:
    """As long as the part that it replaces, where it can be, so that the film keeps its length and pace."""
    reason = "Chosen when you asked again."
    trim = replacement_trim(clip, part.seconds, is_cutaway=part.is_cutaway)
    return Part(
        clip.pk, *trim, role=part.role, reason=reason, chapter=part.chapter, is_cutaway=part.is_cutaway
    )


def replacement_trim(clip: Clip, seconds: float, *, is_cutaway: bool) -> tuple[float, float]:
    """A cutaway is not heard, and must last as long as the words under it."""
    longest = trim_limits(clip)[1] if clip.is_photo and is_cutaway else longest_trim(clip)
    return trim_to(clip, min(seconds, longest), is_heard=not is_cutaway)
