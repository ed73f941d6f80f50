"""Edits a story by its spoken words."""

from collections.abc import Sequence
from dataclasses import asdict

from compute.arc.trims import trim_limits
from compute.errors import UserError
from compute.render.timeline import SLACK_SECONDS
from compute.speech.transcript import NO_SPEECH, TimeRange
from compute.speech.word_cuts import WordCuts, words_within
from storyapp.models import Clip, Story
from storyapp.services.editing.edits import SHORTEST_SECONDS
from storyapp.services.editing.versions import at_version, save_edit
from storyapp.services.editing.words.talks import laid_out, talk_at

SUMMARIES = {
    "keep": "Trimmed clip {} to words",
    "strike": "Cut words from clip {}",
    "restore": "Put words into clip {}",
}


def edit_words(story: Story, base: int, position: int, action: str, ranges: Sequence[TimeRange]) -> Story:
    """`action` is a key of SUMMARIES. It applies to the words whose middles lie in the ranges."""
    earlier = at_version(story, base)
    talk, edit = talk_at(earlier, position), earlier.edit
    clip, speech = talk.clip, talk.clip.speech or NO_SPEECH
    if clip.lacks_transcript:
        raise UserError(f"{clip} has no transcript yet.")
    if not (chosen := words_within(speech.words, ranges)):
        raise UserError(f"No word of {clip} is said in those seconds.")
    cuts, kept = WordCuts(speech, trim_limits(clip)), talk.kept
    if action == "keep":
        wanted = cuts.only(chosen)
    else:
        wanted = cuts.without(kept, chosen) if action == "strike" else cuts.restored(kept, chosen)
    parts = list(edit.clips)
    if wanted != kept:
        _check(wanted, clip)
        parts[talk.places] = laid_out(talk, edit, wanted)
    summary = SUMMARIES[action].format(talk.places.start + 1)
    return save_edit(story, base, {"clips": list(map(asdict, parts))}, summary)


def _check(ranges: Sequence[TimeRange], clip: Clip) -> None:
    if not ranges:
        raise UserError("That would leave nothing of the clip. Remove the clip instead.")
    for start, end in ranges:
        if end - start < SHORTEST_SECONDS - SLACK_SECONDS:
            words = "".join(word.text for word in (clip.speech or NO_SPEECH).words_in(start, end)).strip()
            raise UserError(f'That would leave "{words}" by itself, which is too short for a shot.')
