"""Gives a study's stories one finish, and finds settings that would tell which method made a video."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from compute.arc.mood import DEFAULT_MOOD
from compute.edit import PLAIN, Edit, Finish
from compute.render.finishing.styles import STYLES, style_named
from storyapp.services.editing.summaries import FINISH_LABELS
from studies.models import Stimulus

STYLE_LABELS = {
    PLAIN: "Plain: no titles or music",
    **{key: f"{style.label}: the same music for all" for key, style in STYLES.items() if key != PLAIN},
    Stimulus.SAVED_STYLE: "Each as it is finished in the editor",
}
# The settings of the API's schema name this.
STYLE_KEYS = list(STYLE_LABELS)
# These follow from a story's clips and request, and not from a choice of finish.
NOT_COMPARED = ("subtitle", "keeps_length")


def in_common_finish(edit: Edit, key: str) -> Edit:
    """With no chapter cards, subtitle or emphasis, which only some methods' stories have."""
    if key == Stimulus.SAVED_STYLE:
        return edit
    style = style_named(key)
    track = style.track_for(DEFAULT_MOOD, "")
    finish = replace(
        Finish(style=key, **style.settings), chapter_cards=False, music=track.key if track else None
    )
    return Edit(edit.title, [replace(part, emphasis=1.0) for part in edit.clips], finish)


def shown_edits(stimuli: Sequence[Stimulus]) -> dict[Stimulus, Edit]:
    """Of the videos that are stories, each as it joined the study."""
    return {each: in_common_finish(each.version.edit, each.style) for each in stimuli if each.version}


def finish_problems(by_method: Mapping[str, Sequence[Stimulus]], edits: Mapping[Stimulus, Edit]) -> list[str]:
    """A setting may vary between videos, as long as every method has each value equally often."""
    differing = [
        label
        for name, label in FINISH_LABELS.items()
        if name not in NOT_COMPARED
        and len({shares for group in by_method.values() if (shares := _shares(name, group, edits))}) > 1
    ]
    if not differing:
        return []
    return [
        f"The methods' videos differ in {', '.join(differing)}, which sets them apart. "
        "Remove the stories, and add them again in one style."
    ]


def _shares(name: str, group: Sequence[Stimulus], edits: Mapping[Stimulus, Edit]) -> frozenset[object]:
    finishes = [edits[each].finish for each in group if each in edits]
    counts = Counter(getattr(finish, name) for finish in finishes)
    return frozenset((value, Fraction(count, len(finishes))) for value, count in counts.items())
