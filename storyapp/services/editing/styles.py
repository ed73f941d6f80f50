"""What choosing a style sets: its settings, music for the pictures' mood, and the place and date."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from compute.arc.events.event import Event
from compute.arc.events.titles import date_range
from compute.arc.mood import DEFAULT_MOOD, emphases, mood_of
from compute.edit import PLAIN, Edit
from compute.errors import UserError
from compute.render.finishing.styles import style_named
from compute.signals.picture import PICTURE
from storyapp.models import Collection
from storyapp.services.editing.edits import changed
from storyapp.services.editing.timelines import unframed_timeline
from storyapp.services.signals.assets import as_asset
from storyapp.services.signals.context import stored_context
from storyapp.services.signals.store import stored_values

# The share of an asked length that a film must reach.
ENOUGH_LENGTH = 0.93


def edited(edit: Edit, changes: Mapping[str, Any], collection: Collection) -> Edit:
    """A `style` among the finish's changes is chosen first, so the other changes override what it sets."""
    if style := changes.get("finish", {}).get("style"):
        edit = in_style(edit, style, collection)
    return changed(edit, changes, collection)


def in_style(edit: Edit, key: str, collection: Collection) -> Edit:
    """The shape and captions stay. So do a person's own music and subtitle, except in the plain style."""
    style, before = style_named(key), edit.finish
    edit = replace(edit, finish=replace(before, style=key, **style.settings))
    if key == PLAIN or not edit.clips:
        return replace(edit, finish=replace(edit.finish, music=None))
    mood, weights = _mood_and_emphases(edit, collection)
    suggested = track.key if (track := style.track_for(mood, edit.title)) else None
    finish = replace(edit.finish, music=before.music if isinstance(before.music, int) else suggested)
    if before.style == PLAIN:
        finish = replace(finish, subtitle=_place_and_date(edit, collection))
        parts = [replace(part, emphasis=weight) for part, weight in zip(edit.clips, weights, strict=True)]
        edit = replace(edit, clips=parts)
    return _at_its_length(replace(edit, finish=finish), collection)


def _mood_and_emphases(edit: Edit, collection: Collection) -> tuple[str, list[float]]:
    """From what is stored, since a page loads no model. Pictures that none has seen count as alike."""
    context = stored_context()
    stored = stored_values(PICTURE, collection.clips.filter(pk__in=edit.clip_ids), context)
    if stored.keys() >= set(edit.clip_ids):
        vectors = np.stack([stored[pk] for pk in edit.clip_ids])
        with suppress(UserError):
            return mood_of(vectors, context.embed_phrases), emphases(vectors, context.embed_phrases)
    return DEFAULT_MOOD, [1.0] * len(edit.clips)


def _place_and_date(edit: Edit, collection: Collection) -> str:
    """A date is given only if every clip has one."""
    clips = collection.clips.filter(pk__in=edit.clip_ids).select_related("source", "collection")
    event = Event([as_asset(clip) for clip in clips])
    is_dated = len(event.local_times) == len(event.clips)
    return ", ".join(filter(None, (event.place, date_range(event) if is_dated else "")))


def _at_its_length(edit: Edit, collection: Collection) -> Edit:
    """Dissolves and cuts on the beat shorten clips with no seconds to spare. An asked length comes first."""
    wanted = ENOUGH_LENGTH * sum(part.seconds for part in edit.clips)
    finish = edit.finish
    plainer = replace(finish, dissolves=False), replace(finish, dissolves=False, on_beat=False)
    for other in plainer if finish.keeps_length else ():
        if unframed_timeline(edit, collection).seconds < wanted:
            edit = replace(edit, finish=other)
    return edit
