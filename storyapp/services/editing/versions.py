"""The only code that writes a story's versions. Nothing that was saved is ever changed or dropped."""

from collections.abc import Mapping
from copy import copy
from dataclasses import asdict
from typing import Any

from django.db import transaction

from compute.edit import Edit
from compute.errors import UserError
from storyapp.models import Run, Story, StoryVersion
from storyapp.services.editing.edits import removed_clip_ids
from storyapp.services.editing.styles import edited
from storyapp.services.editing.summaries import summary_of
from storyapp.services.editing.timelines import film_name, unframed_timeline
from storyapp.services.editing.transcripts import start_missing_transcripts


class EditConflict(UserError):
    """The edit was made on a version that another has since replaced. It is kept, set aside."""

    def __init__(self, current: int, set_aside: int) -> None:
        self.current, self.set_aside = current, set_aside
        self.detail = (
            f"The story was changed elsewhere, and now stands at version {current}. "
            f"Your edit is kept as version {set_aside}."
        )
        super().__init__(self.detail)


@transaction.atomic
def create_story(
    run: Run, rank: int, edit: Edit, *, origin: Story | None = None, is_edited: bool = False
) -> Story:
    """`is_edited` says that the method was given a person's work."""
    story = run.stories.create(rank=rank, origin=origin)
    _new_version(story, 1, edit, summary="As proposed", is_edited=is_edited).save()
    return story


def history(story: Story) -> list[StoryVersion]:
    """Newest first, without the edits themselves."""
    return list(story.versions.defer("edit_json"))


def version_numbered(story: Story, number: int) -> StoryVersion:
    if number == story.current.number:
        return story.current
    if version := story.versions.filter(number=number).first():
        return version
    raise UserError(f'"{story}" has no version {number}.')


def at_version(story: Story, number: int) -> Story:
    """The story as it was at that version, for showing and exporting."""
    version = version_numbered(story, number)
    if version != story.current and removed_clip_ids(version.edit):
        raise UserError(f'Version {number} of "{story}" shows clips that have been removed. Reload the page.')
    earlier = copy(story)
    earlier.current_versions = [version]
    return earlier


def save_edit(story: Story, base: int, changes: Mapping[str, Any], summary: str = "") -> Story:
    """Apply the changes to version `base`. Raises EditConflict unless that is still the current one."""
    with transaction.atomic():
        row = Story.objects.with_current().filter(pk=story.pk)
        story = row.get()
        before = version_numbered(story, base).edit
        removed = removed_clip_ids(before)
        before = before.without(removed)
        edit = edited(before, _without(changes, removed), story.run.collection)
        # This also makes it safe to repeat a request whose answer was lost.
        if edit == story.edit:
            return story
        is_late = base != story.current.number
        version = add_version(story, edit, summary or summary_of(before, edit), is_set_aside=is_late)
        _keep_draft(story)
        start_missing_transcripts(set(edit.clip_ids).difference(before.clip_ids))
        if not is_late:
            return row.get()
    raise EditConflict(story.current.number, version.number)


def restore_version(story: Story, base: int, number: int) -> Story:
    """Going back is one more version. Clips that have left the collection since are left out."""
    edit = version_numbered(story, number).edit
    changes = asdict(edit.without(removed_clip_ids(edit)))
    return save_edit(story, base, changes, f"Went back to version {number}")


def add_version(story: Story, edit: Edit, summary: str, *, is_set_aside: bool = False) -> StoryVersion:
    """Call inside a transaction."""
    first = version_numbered(story, 1)
    version = _new_version(
        story,
        story.versions.values_list("number", flat=True)[0] + 1,
        edit,
        summary=summary,
        is_set_aside=is_set_aside,
        is_edited=first.is_edited or edit.content != first.edit.content,
    )
    # By the edit and not only by the name, which differs for a film that an earlier release rendered.
    alike = [each for each in (story.current, first) if each.edit.appearance == edit.appearance]
    rendered = next((each.video_name for each in alike if each.video_path), "")
    version.video_name = rendered or film_name(edit, story.run.collection)
    if not version.video_path:
        version.video_name = ""
    version.save()
    return version


def _new_version(story: Story, number: int, edit: Edit, **fields: Any) -> StoryVersion:
    seconds = unframed_timeline(edit, story.run.collection).seconds if edit.clips else 0
    return StoryVersion(story=story, number=number, edit_json=asdict(edit), seconds=seconds, **fields)


def _without(changes: Mapping[str, Any], clip_ids: set[int]) -> Mapping[str, Any]:
    if "clips" not in changes:
        return changes
    return {**changes, "clips": [part for part in changes["clips"] if part["id"] not in clip_ids]}


def _keep_draft(story: Story) -> None:
    """Drafts are deleted once titled stories arrive, so an edited one moves to a copy of its run."""
    if story.run.is_draft:
        run = Run.objects.get(pk=story.run_id)
        run.pk, run.is_draft, run.notes = None, False, ["A first draft, kept because you edited it."]
        run.save()
        Story.objects.filter(pk=story.pk).update(run=run)
