"""Finishes a timeline in a style: its pace, its music, its cards and its ending."""

import math
from collections.abc import Sequence
from dataclasses import replace

from compute.audio.arrangement import Passage, Structure, arrange, ending_at, played_at
from compute.edit import PLAIN, Edit
from compute.render.finishing.cards import cards_of, chapter_starts
from compute.render.finishing.cuts import beats_of, fitted_counts, wanted_frames
from compute.render.finishing.headings import title_headings
from compute.render.finishing.pace import Length, Shot, paced_lengths, with_lengths
from compute.render.finishing.styles import STYLES, Style
from compute.render.sound.beat_sync import on_the_beat
from compute.render.timeline import Timeline

# The share of its length by which a film may change to suit its music.
SLACK = 0.03
# The music is arranged again if the shots miss its end by more than this.
MISS_SECONDS = 0.3
ATTEMPTS = 3
PLAIN_LETTERING = "serif"


def finished(timeline: Timeline, edit: Edit, shots: Sequence[Shot], music: Structure | None) -> Timeline:
    """`timeline` has the edit's parts as they are trimmed, and `music` is the structure of its music."""
    finish, style = edit.finish, STYLES[edit.finish.style]
    chapters = chapter_starts([part.chapter for part in edit.clips]) if finish.chapter_cards else {}
    title = title_headings(edit.title, finish.subtitle) if finish.title_card else ("", "")
    if style.key == PLAIN:
        timeline = replace(timeline, title=edit.title if finish.title_card else "")
        timeline, title = _plain(timeline, shots, music, finish.on_beat), ("", "")
    else:
        shots = [
            replace(shot, has_title=bool(title[0]) and not at, opens_chapter=at in chapters)
            for at, shot in enumerate(shots)
        ]
        lengths = paced_lengths(timeline, shots, style, finish.keeps_length)
        timeline = _paced(timeline, lengths, music, finish.on_beat)
        timeline = replace(timeline, fade_frames=_fade_frames(timeline, style))
    cards = cards_of(timeline, title, chapters, style.lettering or PLAIN_LETTERING)
    return replace(timeline, cards=cards, is_mastered=True)


def _plain(timeline: Timeline, shots: Sequence[Shot], music: Structure | None, on_beat: bool) -> Timeline:
    """Music with bars is arranged to the trims' length. Other music starts again when it ends."""
    if not music:
        return timeline
    passages = arrange(music, timeline.seconds) if music.closes else []
    if on_beat:
        loop = (
            (2 * timeline.seconds, played_at(music.beats, passages))
            if passages
            else (music.seconds, music.beats)
        )
        timeline = on_the_beat(timeline, [shot.latest_end for shot in shots], *loop)
    return _with_passages(timeline, passages) if passages else timeline


def _paced(timeline: Timeline, lengths: Sequence[Length], music: Structure | None, on_beat: bool) -> Timeline:
    fps, counts = timeline.fps, [length.wanted for length in lengths]
    seconds = wanted_frames(lengths) / fps
    if not music:
        return with_lengths(timeline, counts)
    if not (on_beat and music.beats):
        return _with_passages(with_lengths(timeline, counts), arrange(music, seconds))
    for attempt in range(ATTEMPTS):
        passages = arrange(music, seconds, 0 if attempt else SLACK * seconds)
        end = passages[-1].until
        counts = fitted_counts(lengths, beats_of(music, passages, fps), round(end * fps), fps)
        seconds = (sum(counts) - sum(length.overlap for length in lengths)) / fps
        if abs(seconds - end) <= MISS_SECONDS:
            break
    return _with_passages(with_lengths(timeline, counts), passages)


def _with_passages(timeline: Timeline, passages: Sequence[Passage]) -> Timeline:
    assert timeline.music
    return replace(timeline, music=replace(timeline.music, passages=ending_at(passages, timeline.seconds)))


def _fade_frames(timeline: Timeline, style: Style) -> int:
    """The picture fades only after the last word, and for at most half of the last shot."""
    silent = timeline.seconds - max((span.end for span in timeline.voiced), default=0)
    return min(math.floor(min(style.fade_seconds, silent) * timeline.fps), len(timeline.frames[-1]) // 2)
