"""Lays a film's cards and its closing fade over a segment's frames."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import av
import cv2

from compute.render.canvas import BLACK, framed
from compute.render.text.cards import card_overlay
from compute.render.timeline import Card, Timeline
from compute.video.picture import Size, planes_of


@dataclass(frozen=True)
class Effects:
    """One segment's. Frames are counted from its start, so they are the same wherever in the film it is."""

    cards: Sequence[Card]
    levels: Sequence[float]  # Each frame's brightness.
    size: Size
    fps: int

    @property
    def key(self) -> list:
        cards = [[*card.appearance, card.frames.start, card.frames.stop] for card in self.cards]
        return [cards, [level for level in self.levels if level < 1]]

    def from_frame(self, start: int) -> "Effects":
        cards = list(_cards_in(self.cards, range(start, len(self.levels))))
        return replace(self, cards=cards, levels=self.levels[start:])

    def with_cards(self, frames: Iterable[av.VideoFrame]) -> Iterator[av.VideoFrame]:
        overlays = [(card, card_overlay(card, self.size)) for card in self.cards]
        for number, frame in enumerate(frames):
            for card, overlay in overlays:
                if number in card.frames:
                    frame = overlay.on(frame, card.opacity_at(number, self.fps))
            yield frame

    def faded(self, frames: Iterable[av.VideoFrame]) -> Iterator[av.VideoFrame]:
        for level, frame in zip(self.levels, frames, strict=True):
            yield _dimmed(frame, level) if level < 1 else frame


def effects_of(timeline: Timeline) -> list[Effects]:
    """For each segment. After a fade, the film's last frame is black."""
    frames, fade = timeline.frames, timeline.fade_frames
    return [
        Effects(
            list(_cards_in(timeline.cards, shown)),
            [min(1, (frames[-1][-1] - number) / fade) if fade else 1 for number in shown],
            timeline.size,
            timeline.fps,
        )
        for shown in frames
    ]


def _cards_in(cards: Sequence[Card], shown: range) -> Iterator[Card]:
    for card in cards:
        start, stop = card.frames.start - shown.start, card.frames.stop - shown.start
        if start < len(shown) and stop > 0:
            yield replace(card, frames=range(start, stop))


def _dimmed(frame: av.VideoFrame, level: float) -> av.VideoFrame:
    pairs = zip(planes_of(frame), BLACK, strict=True)
    planes = [cv2.convertScaleAbs(plane, None, level, black * (1 - level)) for plane, black in pairs]
    return framed(planes, (frame.width, frame.height))
