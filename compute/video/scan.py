"""Cuts a file into clips and judges them, in one pass and in constant memory."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from compute.errors import UserError
from compute.video.container import CUT_SHORT
from compute.video.cuts import exact_cut
from compute.video.decode import frames_at, read_pictures
from compute.video.motion import best_seconds, is_shaky
from compute.video.photo import read_photo
from compute.video.picture import Picture
from compute.video.probe import probe
from compute.video.quality import picture_flags
from compute.video.samples import Sample, sampled
from compute.video.takes import Take, find_takes

FRAME_COUNT = 5
LONG_SIDE = 512
SHORTEST_CLIP_SECONDS = 0.3
# Clips are decided once this much is waiting, except near its end, where a transition may be under way.
WAITING_SECONDS = 36.0
UNSETTLED_SECONDS = 6.0
# A clip's length is not known until it ends, so pictures are kept at these intervals and five are chosen.
KEEP_EVERY_SECONDS = (0.05, 0.4)
# Decoding that stops this long before the last packet has met damage.
LONGEST_LOST_TAIL_SECONDS = 1.5


@dataclass(frozen=True)
class Shot:
    """`frames` are five evenly spaced RGB images, and the middle one stands for the clip."""

    start: float
    end: float
    best_start: float
    best_end: float
    flags: list[str]
    frames: list[Image.Image]


def scan(path: Path) -> Iterator[Shot]:
    """Yield at least one clip, in order of time."""
    media = probe(path)
    if media.is_photo:
        photo = read_photo(path, LONG_SIDE)
        yield Shot(0, media.duration, 0, media.duration, picture_flags([photo]), [photo] * FRAME_COUNT)
        return
    waiting = _Waiting(path, media.duration)
    for sample, picture in sampled(read_pictures(path, skim=True)):
        waiting.add(sample, picture)
        if sample.start >= waiting.next_decision:
            yield from waiting.settled_shots(sample.start)
    yield from waiting.last_shots()


@dataclass
class _Waiting:
    """The part of a video that has been decoded but is not yet in any clip."""

    path: Path
    duration: float
    samples: list[Sample] = field(default_factory=list)
    kept: list[Picture] = field(default_factory=list)
    next_decision: float = WAITING_SECONDS
    last_end: float | None = None
    has_shots: bool = False

    def add(self, sample: Sample, picture: Picture) -> None:
        self.samples.append(sample)
        shortest, longest = KEEP_EVERY_SECONDS
        interval = min(max(self.duration / 20, shortest), longest)
        if not self.kept or picture.start >= self.kept[-1].start + interval:
            self.kept.append(picture.shrunk(LONG_SIDE))

    def settled_shots(self, now: float) -> Iterator[Shot]:
        takes = [take for take in find_takes(self.samples) if self._end_of(take) < now - UNSETTLED_SECONDS]
        yield from self._shots(takes)
        if takes:
            del self.samples[: takes[-1].stop]
            self.kept = [
                picture for picture in self.kept[:-1] if picture.start >= self.samples[0].start
            ] + self.kept[-1:]
        self.next_decision = max(self.samples[0].start + WAITING_SECONDS, now + UNSETTLED_SECONDS)

    def last_shots(self) -> Iterator[Shot]:
        if self.samples[-1].end < self.duration - LONGEST_LOST_TAIL_SECONDS:
            raise UserError(CUT_SHORT)
        takes = list(find_takes(self.samples))
        yield from self._shots(takes)
        if not self.has_shots:
            whole = Take(0, len(self.samples))
            longest = max(takes, key=lambda take: take.stop - take.first, default=whole)
            yield self._shot(longest, self.samples[longest.first].start, self._end_of(longest))

    def _shots(self, takes: list[Take]) -> Iterator[Shot]:
        stop = 0
        for take in takes:
            follows_on = take.first == stop and self.last_end is not None
            start = self.last_end if follows_on and self.last_end else self.samples[take.first].start
            end = self._end_of(take)
            if take.ends_at_cut:
                end = exact_cut(self.path, self.samples[take.stop - 1], self.samples[take.stop])
            self.last_end, stop = end, take.stop
            if end - start >= SHORTEST_CLIP_SECONDS:
                self.has_shots = True
                yield self._shot(take, start, end)

    def _end_of(self, take: Take) -> float:
        return self.duration if take.stop == len(self.samples) else self.samples[take.stop].start

    def _shot(self, take: Take, start: float, end: float) -> Shot:
        samples, frames = self.samples[take.first : take.stop], self._frames(start, end)
        flags = picture_flags(frames)
        if flags in ([], ["blurred"]) and is_shaky(samples):
            flags.append("shaky")
        return Shot(start, end, *best_seconds(samples, start, end), flags, frames)

    def _frames(self, start: float, end: float) -> list[Image.Image]:
        times = [start + (end - start) * (index + 0.5) / FRAME_COUNT for index in range(FRAME_COUNT)]
        inside = [picture for picture in self.kept if start <= picture.start < end]
        if not inside:
            return frames_at(self.path, times, LONG_SIDE)
        return [min(inside, key=lambda picture: abs(picture.start - time)).image(LONG_SIDE) for time in times]
