"""Cuts a file into clips and judges them, in one pass and in constant memory."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from PIL import Image

from compute.excerpt import Excerpt
from compute.speech.transcript import NO_SPEECH, Speech
from compute.video.frames import FRAME_COUNT, FRAME_SIDE, frame_times, photo_frame, sample_frames
from compute.video.picture import Picture
from compute.video.probe import probe
from compute.video.shots.boundaries import SampleRange, find_shots
from compute.video.shots.cuts import exact_cut
from compute.video.shots.motion import best_seconds, is_shaky
from compute.video.shots.quality import picture_flags
from compute.video.shots.samples import Sample
from compute.video.shots.skim import read_samples, shake_samples

SHORTEST_CLIP_SECONDS = 0.3
# A file of one shot that is shorter than this keeps its fades: too little would be left.
SHORTEST_TRIMMED_SECONDS = 2.0
# Encoders delay the picture a little against the sound. Players show the first frame meanwhile.
LONGEST_DELAY_SECONDS = 0.25
# Clips are decided once this much is buffered, except near its end, where a transition may be under way.
BUFFER_SECONDS = 36.0
UNSETTLED_SECONDS = 6.0
# A clip's length is not known until it ends, so a picture is kept this often and five are chosen later.
KEEP_EVERY_SECONDS = 0.4


@dataclass(frozen=True)
class Shot:
    """`frames` are five evenly spaced RGB images, and the middle one stands for the clip."""

    start: float
    end: float
    best_start: float
    best_end: float
    flags: list[str]
    frames: list[Image.Image]


def scan(path: Path, speech: Speech = NO_SPEECH) -> Iterator[Shot]:
    """Yield at least one clip, in order of time. A long take is divided in the pauses of its speech."""
    media = probe(path)
    if media.is_photo:
        yield _photo_shot(path, media.duration)
        return
    buffer = _ShotBuffer(path, media.duration, speech)
    for sample, picture in read_samples(path):
        buffer.add(sample, picture)
        if sample.start >= buffer.next_decision:
            yield from buffer.settled_shots(sample.start)
    yield from buffer.last_shots()


def rescan(excerpt: Excerpt) -> Shot:
    """Rate a shot whose boundaries are known already."""
    path, start, end = excerpt.path, excerpt.start, excerpt.end
    if probe(path).is_photo:
        return _photo_shot(path, end)
    with closing(read_samples(path, start)) as found:
        decoded = (sample for sample, _ in found)
        samples = [next(decoded), *takewhile(lambda sample: sample.start < end, decoded)]
    return _rated(path, start, end, samples, sample_frames(path, frame_times(start, end)))


def _photo_shot(path: Path, seconds: float) -> Shot:
    photo = photo_frame(path)
    return Shot(0, seconds, 0, seconds, picture_flags([photo]), [photo] * FRAME_COUNT)


def _rated(path: Path, start: float, end: float, samples: list[Sample], frames: list[Image.Image]) -> Shot:
    flags = picture_flags(frames)
    if flags in ([], ["blurred"]) and is_shaky(shake_samples(path, samples)):
        flags.append("shaky")
    return Shot(start, end, *best_seconds(samples, start, end), flags, frames)


class _ShotBuffer:
    """The part of a video that has been decoded but is not yet in any clip."""

    def __init__(self, path: Path, duration: float, speech: Speech) -> None:
        self.path, self.duration, self.speech = path, duration, speech
        self.samples: list[Sample] = []
        self.kept: list[Picture] = []
        self.next_kept, self.next_decision = 0.0, BUFFER_SECONDS
        self.has_shots = False

    def add(self, sample: Sample, picture: Picture | None) -> None:
        is_opening = not self.samples and sample.start < LONGEST_DELAY_SECONDS
        self.samples.append(replace(sample, start=0.0) if is_opening else sample)
        if picture and picture.start >= self.next_kept:
            self.kept.append(picture.shrunk(FRAME_SIDE))
            self.next_kept = picture.start + min(self.duration / 20, KEEP_EVERY_SECONDS)

    def settled_shots(self, now: float) -> Iterator[Shot]:
        settled = now - UNSETTLED_SECONDS
        ranges = [
            found
            for found in find_shots(self.samples, self.speech)
            if self.samples[found.first].start < settled
        ]
        if ranges:
            # The last shot may go on, so it waits; the transition that led to it is finished with.
            yield from self._shots(ranges[:-1])
            del self.samples[: ranges[-1].first]
            self.kept = [picture for picture in self.kept if picture.start >= self.samples[0].start]
        self.next_decision = max(self.samples[0].start + BUFFER_SECONDS, now + UNSETTLED_SECONDS)

    def last_shots(self) -> Iterator[Shot]:
        ranges, whole = list(find_shots(self.samples, self.speech)), SampleRange(0, len(self.samples))
        if len(ranges) == 1 and self.duration < SHORTEST_TRIMMED_SECONDS:
            ranges = [whole]
        yield from self._shots(ranges)
        if not self.has_shots:
            yield self._shot(max(ranges, key=lambda found: found.stop - found.first, default=whole))

    def _shots(self, ranges: list[SampleRange]) -> Iterator[Shot]:
        for found in ranges:
            if found.ends_at_cut:
                before, after = self.samples[found.stop - 1 : found.stop + 1]
                self.samples[found.stop] = replace(after, start=exact_cut(self.path, before, after))
            if self._end_of(found) - self.samples[found.first].start >= SHORTEST_CLIP_SECONDS:
                self.has_shots = True
                yield self._shot(found)

    def _end_of(self, found: SampleRange) -> float:
        if found.stop == len(self.samples):
            return self.duration
        return min(self.samples[found.stop].start, self.duration)

    def _shot(self, found: SampleRange) -> Shot:
        samples = self.samples[found.first : found.stop]
        start, end = samples[0].start, self._end_of(found)
        return _rated(self.path, start, end, samples, self._frames(start, end))

    def _frames(self, start: float, end: float) -> list[Image.Image]:
        times = frame_times(start, end)
        inside = [picture for picture in self.kept if start <= picture.start < end]
        if not inside:
            return sample_frames(self.path, times)
        return [min(inside, key=lambda each: abs(each.start - time)).image(FRAME_SIDE) for time in times]
