"""Recuts a story around what is said. It transcribes the story's clips and those that end their sentences."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from compute.arc.talk.lines import Line, takes_of
from compute.arc.talk.merit import chosen_lines
from compute.arc.talk.order import in_talk_order
from compute.arc.talk.shots import Shot, held, line_shots, with_cutaways, with_one_divided
from compute.arc.trims import PACE, SECONDS_A_SHOT, speaks, trim_story, trim_to
from compute.asset import Asset
from compute.story import MIN_CLIPS, Brief, Steering, StoryPlan

# Gives the same clips, each with its words.
Transcriber = Callable[[Sequence[Asset]], list[Asset]]

# The speech that a film keeps for each of its speaking clips, unless a length was asked for.
SECONDS_A_SPEAKER = 9.0
MOST_SPOKEN_SECONDS = 240
# Speech gets at least this share of a length that was asked for, in proportion to its clips.
LEAST_SHARE = 0.9
# A clip without a line that looks this much like a speaker's shows only a long pause.
SAME_VIEW = 0.8
MIN_QUIET_SECONDS = 2.0
SAYS, GOES_ON = "What is said in it carries the story.", "The speaker goes on."
CUTAWAY = "It shows the event while the speaker goes on."


@dataclass(frozen=True)
class SpeechEditor:
    assets: Mapping[int, Asset]  # All that a story may use.
    transcribed: Transcriber
    brief: Brief
    steering: Steering

    def recut(self, plan: StoryPlan) -> StoryPlan:
        """The plan has roles, reasons and trims. Only one with chapters, an event's, gets cutaways."""
        if not any(speaks(self.assets[pk]) for pk in plan.clip_ids):
            return plan
        plan = in_talk_order(plan, self.assets)
        heard = self._heard([self.assets[pk] for pk in plan.clip_ids])
        clips = [heard.get(pk, self.assets[pk]) for pk in plan.clip_ids]
        slots = _slots([line for take in takes_of(list(heard.values())) for line in take.lines], clips)
        speakers = [clip for clip in clips if any(line.seconds_in(clip) for line in slots)]
        pictures = [
            Shot(clip, trim_to(clip, PACE[plan.roles[slot]]) if speaks(clip) else plan.trims[slot], slot)
            for slot, clip in enumerate(clips)
        ]
        wanted = [shot for shot in pictures if self._is_picture(shot, speakers)]
        lines = chosen_lines(
            list(slots),
            self._spoken_seconds(len(speakers), sum(shot.clip not in speakers for shot in wanted)),
            self.brief.about,
            lambda lines: len(self._shots(lines, slots, wanted, pictures)) <= self.brief.max_clips,
        )
        shots = self._shots(lines, slots, wanted, pictures)
        shots = list(with_cutaways(shots, plan.chapters)) if plan.chapters else shots
        return _as_plan(plan, self._at_length(shots, plan))

    @cached_property
    def _by_edge(self) -> dict[tuple[str, float, bool], Asset]:
        """By file, time, and whether the clip starts there."""
        return {
            (clip.excerpt.digest, time, is_start): clip
            for clip in self.assets.values()
            for time, is_start in ((clip.excerpt.start, True), (clip.excerpt.end, False))
        }

    def _heard(self, clips: Sequence[Asset]) -> dict[int, Asset]:
        heard = {clip.id: clip for clip in self.transcribed(list(filter(speaks, clips)))}
        ends = [(clip, is_end) for clip in heard.values() for is_end in (False, True)]
        while ends:
            beside = [(self._beside(clip, is_end), is_end) for clip, is_end in ends]
            new = {clip.id: is_end for clip, is_end in beside if clip and clip.id not in heard}
            heard |= {clip.id: clip for clip in self.transcribed([self.assets[pk] for pk in new])}
            # The search goes on only through a clip in which no sentence ends.
            ends = [(heard[pk], is_end) for pk, is_end in new.items() if not _divides(heard[pk], is_end)]
        return heard

    def _beside(self, clip: Asset, is_end: bool) -> Asset | None:
        """The clip in which this one's last sentence goes on, or its first one began."""
        assert clip.speech
        time, words = clip.excerpt.end if is_end else clip.excerpt.start, clip.speech.words
        is_open = bool(words) and not (words[-1].closes if is_end else words[0].opens)
        if is_open or clip.speech.is_inside(time):
            return self._by_edge.get((clip.excerpt.digest, time, is_end))
        return None

    def _is_picture(self, shot: Shot, speakers: Sequence[Asset]) -> bool:
        """Whether the clip is worth showing even if none of its lines is chosen."""
        clip = shot.clip
        others = (
            each for each in speakers if each is not clip and each.excerpt.digest == clip.excerpt.digest
        )
        is_brief = clip.excerpt.seconds < MIN_QUIET_SECONDS
        if any(is_brief or each.embedding @ clip.embedding >= SAME_VIEW for each in others):
            return False
        return not (clip.speech and clip.speech.words_in(*shot.trim))

    def _spoken_seconds(self, speakers: int, pictures: int) -> float:
        if not (seconds := self.steering.seconds):
            is_short_talk = len(self.assets) < MIN_CLIPS
            return min(math.inf if is_short_talk else SECONDS_A_SPEAKER * speakers, MOST_SPOKEN_SECONDS)
        return max(
            seconds - SECONDS_A_SHOT * pictures,
            LEAST_SHARE * seconds * speakers / max(1, speakers + pictures),
        )

    def _shots(
        self,
        lines: Sequence[Line],
        slots: Mapping[Line, int],
        wanted: Sequence[Shot],
        pictures: Sequence[Shot],
    ) -> list[Shot]:
        """The lines and the wanted pictures. Other clips come back if they must appear, or are needed."""
        shots: list[Shot] = []
        for _, own in groupby((line for line in slots if line in lines), lambda line: line.take):
            spoken = list(own)
            for run in _runs(spoken, slots):
                pieces = line_shots(run, slots[run[0]])
                shots += pieces if len(pieces) != 1 or len(spoken) > len(run) else [held(pieces[0])]
        lacking = MIN_CLIPS - len(shots) - sum(shot.slot not in slots.values() for shot in wanted)
        for _ in range(lacking):
            shots = with_one_divided(shots)
        spare = sorted(pictures, key=lambda shot: shot not in wanted)
        for shot in spare:
            is_needed = shot in wanted or shot.clip.id in self.steering.include or len(shots) < MIN_CLIPS
            if is_needed and all(each.clip.id != shot.clip.id for each in shots):
                shots.append(shot)
        return sorted(shots, key=lambda shot: shot.slot)

    def _at_length(self, shots: list[Shot], plan: StoryPlan) -> list[Shot]:
        """The pictures fill what the lines leave of the length that was asked for."""
        free = [
            at for at, shot in enumerate(shots) if not (shot.is_line or shot.is_cutaway or speaks(shot.clip))
        ]
        if not (self.steering.seconds and free):
            return shots
        left = self.steering.seconds - sum(shot.seconds for at, shot in enumerate(shots) if at not in free)
        roles = StoryPlan("", free, roles=[plan.roles[shots[at].slot] for at in free])
        trims = trim_story(
            roles, [shots[at].clip for at in free], max(left, MIN_QUIET_SECONDS * len(free))
        ).trims
        fitted = dict(zip(free, trims, strict=True))
        return [replace(shot, trim=fitted.get(at, shot.trim)) for at, shot in enumerate(shots)]


def _divides(clip: Asset, is_end: bool) -> bool:
    return bool(clip.speech and any(word.closes if is_end else word.opens for word in clip.speech.words))


def _slots(lines: Sequence[Line], clips: Sequence[Asset]) -> dict[Line, int]:
    """The lines that are said in these clips, each with the place of the first such clip."""
    places = ((line, [slot for slot, clip in enumerate(clips) if line.seconds_in(clip)]) for line in lines)
    return {line: slots[0] for line, slots in places if slots}


def _runs(lines: Sequence[Line], slots: Mapping[Line, int]) -> list[list[Line]]:
    """Lines that play on without a break, unless another shot stands between their clips."""
    runs: list[list[Line]] = []
    for line in lines:
        if not (runs and line.follows(runs[-1][-1]) and slots[line] - slots[runs[-1][-1]] <= 1):
            runs.append([])
        runs[-1].append(line)
    return runs


def _reason(plan: StoryPlan, shot: Shot, is_first: bool) -> str:
    if shot.is_line:
        return SAYS if is_first else GOES_ON
    return CUTAWAY if shot.is_cutaway else plan.reasons[shot.slot]


def _as_plan(plan: StoryPlan, shots: Sequence[Shot]) -> StoryPlan:
    is_first = [not at or shots[at - 1].slot != shot.slot for at, shot in enumerate(shots)]
    rows = list(zip(shots, is_first, strict=True))
    inner = ["peak" if first and plan.roles[shot.slot] == "peak" else "rise" for shot, first in rows[1:-1]]
    return StoryPlan(
        plan.title,
        [shot.clip.id for shot in shots],
        [plan.narration[shot.slot] if first else "" for shot, first in rows] if plan.narration else (),
        ["opening", *inner, "close"][: len(shots)],
        [_reason(plan, shot, first) for shot, first in rows],
        [shot.trim for shot in shots],
        [plan.chapters[shot.slot] for shot in shots] if plan.chapters else (),
        [shot.is_cutaway for shot in shots],
    )
