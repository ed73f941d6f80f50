"""Groups samples into shots, and splits long ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from compute.speech.transcript import NO_SPEECH, Speech
from compute.video.shots.cuts import find_cuts
from compute.video.shots.dissolves import find_dissolves
from compute.video.shots.fades import find_fades
from compute.video.shots.samples import Sample

MAX_SHOT_SECONDS = 18.0
SPLIT_SHOT_SECONDS = (8.0, 12.0)
# A take with speech is split in the longest pause from this far in. Any longer than the next is as good.
EARLIEST_PAUSE, LONG_PAUSE = 5.0, 1.5
# Without a pause, the split waits for one this long.
MAX_SPOKEN_SECONDS = 30.0
# No shorter piece is left at the end of a take.
MIN_REST_SECONDS = 2.0
# The sound within this many seconds of a transition would be lost with it.
TRANSITION_MARGIN = 0.2


@dataclass(frozen=True)
class SampleRange:
    """The samples from `first` up to `stop`. Where it ends at a cut, the next shot begins at `stop`."""

    first: int
    stop: int
    ends_at_cut: bool = False


def find_shots(samples: Sequence[Sample], speech: Speech = NO_SPEECH) -> Iterator[SampleRange]:
    count = len(samples)
    is_cut, is_transition = np.zeros(count + 1, bool), np.zeros(count + 1, bool)
    is_cut[find_cuts(samples)] = True
    for fade in find_fades(samples):
        is_cut[fade.start] = is_transition[fade.start : fade.stop] = True
    for dissolve in find_dissolves(samples, (is_cut | is_transition)[:count]):
        is_cut[dissolve.start] = is_transition[dissolve.start : dissolve.stop] = True
    spoken = _spoken_transitions(samples, is_transition, speech)
    for stretch in spoken:
        is_cut[stretch.start : stretch.stop] = is_transition[stretch.start : stretch.stop] = False
    middles = [(each.start + each.stop) // 2 for each in spoken if each.start > 0 and each.stop < count]
    is_cut[middles] = is_transition[count] = True
    first = 0
    for index in range(count + 1):
        if is_cut[index] or is_transition[index]:
            if index > first:
                ends_at_cut = not (is_transition[index] or index in middles)
                yield from _split(samples, SampleRange(first, index, ends_at_cut), speech)
            first = index + int(is_transition[index])


def _spoken_transitions(samples: Sequence[Sample], is_transition: np.ndarray, speech: Speech) -> list[range]:
    """Fades and dissolves are left out of clips, but not those that someone speaks through."""
    edges = np.flatnonzero(np.diff(is_transition, prepend=False)).reshape(-1, 2).tolist()
    return [
        range(first, stop)
        for first, stop in edges
        if speech.voiced_in(
            samples[first].start - TRANSITION_MARGIN, samples[stop - 1].end + TRANSITION_MARGIN
        )
    ]


def _split(samples: Sequence[Sample], shot: SampleRange, speech: Speech) -> Iterator[SampleRange]:
    first = shot.first
    while samples[shot.stop - 1].start - samples[first].start > MAX_SHOT_SECONDS:
        if not (count := _first_piece(samples[first : shot.stop], speech)):
            break
        yield SampleRange(first, first + count)
        first += count
    yield SampleRange(first, shot.stop, shot.ends_at_cut)


def _first_piece(samples: Sequence[Sample], speech: Speech) -> int:
    """Its number of samples, or 0 to leave the take whole."""
    times = np.array([sample.start for sample in samples])
    earliest, latest = np.searchsorted(times, times[0] + np.array(SPLIT_SHOT_SECONDS)).tolist()
    if speech.voiced_in(times[earliest] - LONG_PAUSE / 2, times[latest] + LONG_PAUSE / 2):
        count = _in_longest_pause(times, speech)
        if count or times[-1] - times[0] <= MAX_SPOKEN_SECONDS:
            return count
    # Where there is least motion, so that an action is seldom cut in two.
    activity = np.convolve([sample.change for sample in samples], np.ones(9))[4:-4]
    # A clip that starts on a key frame is quicker to read.
    activity[[sample.is_skipped for sample in samples]] = np.inf
    return earliest + int(activity[earliest : latest + 1].argmin())


def _in_longest_pause(times: np.ndarray, speech: Speech) -> int:
    starts, ends = np.transpose([(-np.inf, -np.inf), *speech.voiced, (np.inf, np.inf)])
    following = np.searchsorted(starts, times, "right")
    since, until = times - ends[following - 1], starts[following] - times
    # The second term finds the middle of the pause.
    merit = np.minimum(since + until, LONG_PAUSE) + np.minimum(np.minimum(since, until), LONG_PAUSE) / 10
    is_free = (since >= 0) & (times >= times[0] + EARLIEST_PAUSE) & (times <= times[-1] - MIN_REST_SECONDS)
    for most in (MAX_SHOT_SECONDS, MAX_SPOKEN_SECONDS):
        if (allowed := np.flatnonzero(is_free & (times <= times[0] + most))).size:
            return int(allowed[merit[allowed].argmax()])
    return 0
