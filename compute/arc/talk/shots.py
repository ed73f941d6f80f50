"""The shots of a story with speech: the pieces of its lines, and pictures laid over a voice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from compute.arc.talk.lines import Line
from compute.arc.trims import PACE, longest_trim, trim_to
from compute.asset import Asset
from compute.speech.cuts import free_range, pauses
from compute.speech.transcript import TimeRange

# The least that the editor accepts. A piece with less voice than the second is the detector's own margin.
SHORTEST_PIECE, LEAST_VOICE = 0.25, 0.04
# A speaker is seen for this long before a cutaway, and each cutaway lasts at least as long.
MIN_SHOWN = 2.0
MOST_CUTAWAYS = 2


@dataclass(frozen=True)
class Shot:
    clip: Asset
    trim: TimeRange
    slot: int  # The place, in the first cut, of the clip that it stands for.
    is_line: bool = False
    is_cutaway: bool = False

    @property
    def seconds(self) -> float:
        return self.trim[1] - self.trim[0]


def line_shots(lines: Sequence[Line], slot: int) -> list[Shot]:
    """A line that runs across a cut in the picture goes on in the next clip."""
    shots = []
    for take, own in groupby(lines, lambda line: line.take):
        for start, end in take.shown([at for line in own for at in line.phrases]):
            shots += [
                Shot(clip, trim, slot, True) for clip in take.clips if (trim := _piece(clip, start, end))
            ]
    return shots


def _piece(clip: Asset, start: float, end: float) -> TimeRange | None:
    earliest, latest = clip.excerpt.start, clip.excerpt.end
    first, last = max(start, earliest), min(end, latest)
    if last - first >= SHORTEST_PIECE:
        return first, last
    if not clip.speech or clip.speech.seconds_in(first, last) < LEAST_VOICE:
        return None
    return max(earliest, last - SHORTEST_PIECE), min(latest, first + SHORTEST_PIECE)


def held(shot: Shot) -> Shot:
    """A short line that stands alone is shown for as long as any shot, as far as the silence allows."""
    assert shot.clip.speech
    (start, end), lacking = shot.trim, max(0, PACE["rise"] - shot.seconds)
    earliest = max(free_range(shot.clip.speech, start)[0], shot.clip.excerpt.start)
    latest = min(free_range(shot.clip.speech, end)[1], shot.clip.excerpt.end)
    end = min(latest, end + max(lacking / 2, lacking - (start - earliest)))
    return replace(shot, trim=(max(earliest, min(start, end - PACE["rise"])), end))


def with_one_divided(shots: list[Shot]) -> list[Shot]:
    """For a story that lacks a shot: the first that has several sentences becomes two, which play on."""
    for at, shot in enumerate(shots):
        for cut in _sentence_ends(shot):
            if cut <= shot.trim[1] - MIN_SHOWN:
                halves = replace(shot, trim=(shot.trim[0], cut)), replace(shot, trim=(cut, shot.trim[1]))
                return [*shots[:at], *halves, *shots[at + 1 :]]
    return shots


def _sentence_ends(shot: Shot) -> list[float]:
    found = pauses(shot.clip.speech) if shot.clip.speech else []
    return [each.start for each in found if each.ends_sentence and each.start >= shot.trim[0] + MIN_SHOWN]


def with_cutaways(shots: Sequence[Shot], chapters: Sequence[str]) -> Iterator[Shot]:
    """The pictures that follow a speaker in the same chapter come early, over the last sentences."""
    waiting = list(shots)
    while waiting:
        shot, pictures = waiting.pop(0), []
        # The closing shot stands by itself.
        for each in waiting[:-1][:MOST_CUTAWAYS] if shot.is_line else ():
            is_other = not each.is_line and each.clip.excerpt.digest != shot.clip.excerpt.digest
            if not (is_other and chapters[each.slot] == chapters[shot.slot]):
                break
            pictures.append(each)
        covered = _covered(shot, pictures)
        del waiting[: len(covered) - 1]
        yield from covered


def _covered(shot: Shot, pictures: Sequence[Shot]) -> list[Shot]:
    """The picture leaves the speaker between two sentences."""
    start, end = shot.trim
    for cut in _sentence_ends(shot):
        for count in range(1, len(pictures) + 1):
            seconds = (end - cut) / count
            if MIN_SHOWN <= seconds <= min(longest_trim(each.clip) for each in pictures[:count]):
                cutaways = [
                    replace(each, trim=trim_to(each.clip, seconds, is_heard=False), is_cutaway=True)
                    for each in pictures[:count]
                ]
                return [replace(shot, trim=(start, cut)), *cutaways]
    return [shot]
