"""What is judged, and the part of it that a judge gets to see."""

import random
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class JudgedShot:
    key: str  # The same wherever the same footage is used.
    frames: tuple[Path, ...]  # Named by their content.
    description: str = ""
    # Its clip. A shot that was cut from a story's video has all of that story's clips, in order.
    clip_ids: tuple[int, ...] = ()


@dataclass(frozen=True)
class Conditioning:
    """What a video was made from."""

    prompt: str = ""
    reference: tuple[Path, ...] = ()  # Evenly spaced frames, or the one picture.

    def __bool__(self) -> bool:
        return bool(self.prompt or self.reference)


@dataclass(frozen=True)
class FilmSample:
    """Two frames of each shot, in order. It holds nothing that could reveal the method."""

    title: str
    frame_pairs: tuple[tuple[Path, Path], ...]  # A photo is both frames.
    descriptions: tuple[str, ...]
    repeat: int
    clip_ids: tuple[int, ...]  # Never shown.
    conditioning: Conditioning = Conditioning()
    is_continuous: bool = False

    @property
    def frames(self) -> list[Path]:
        """One of each shot."""
        return [first for first, _ in self.frame_pairs]


@dataclass(frozen=True)
class JudgedFilm:
    title: str
    shots: tuple[JudgedShot, ...]
    item: str = ""  # Films of one item were made from the same material.
    conditioning: Conditioning = Conditioning()
    is_continuous: bool = False  # Its shots are equal parts of one short video, or one still.

    @property
    def footage(self) -> frozenset[str]:
        return frozenset(shot.key for shot in self.shots)

    @property
    def clip_ids(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(pk for shot in self.shots for pk in shot.clip_ids))

    @property
    def order(self) -> tuple[int | str, ...]:
        """Its clips or, where those are not known, its shots."""
        return self.clip_ids or tuple(shot.key for shot in self.shots)

    def sample(self, repeat: int) -> FilmSample:
        frame_pairs = tuple(_frame_pair(shot, position, repeat) for position, shot in enumerate(self.shots))
        descriptions = tuple(shot.description for shot in self.shots)
        return FilmSample(
            self.title,
            frame_pairs,
            descriptions,
            repeat,
            self.clip_ids,
            self.conditioning,
            self.is_continuous,
        )


def _frame_pair(shot: JudgedShot, position: int, repeat: int) -> tuple[Path, Path]:
    """Each frame is first once per cycle. Seeded by position, so a shot's copies are sampled apart."""
    cycle, offset = divmod(repeat, len(shot.frames))
    order = random.Random(f"{position} {cycle}").sample(shot.frames, len(shot.frames))
    return order[offset], order[offset - 1]
