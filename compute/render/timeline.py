"""What a film is made of, and when each segment shows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from compute.audio.arrangement import Passage
from compute.edit import Framing
from compute.errors import UserError
from compute.excerpt import Excerpt
from compute.render.framing.subject import Subject
from compute.speech.transcript import Speech, TimeRange

# Raise this whenever the same timeline would come out differently.
RECIPE = 4
SHAPES = {"16:9": (16, 9), "9:16": (9, 16), "1:1": (1, 1)}
FITS = {"auto": "Automatic", "fill": "Blurred fill", "crop": "Crop"}
RESOLUTIONS = (720, 1080)
TITLE_SECONDS = 2.5
DISSOLVE_SECONDS = 0.5
CARD_FADE_SECONDS = 0.4
# The music's fade in and fade out, and its fade in where it starts from its own beginning.
MUSIC_FADE_SECONDS, MUSIC_ATTACK_SECONDS = (0.5, 2.0), 0.02
# Times are rounded on their way through browsers and scripts.
SLACK_SECONDS = 0.001


def frame_size(shape: str, resolution: int) -> tuple[int, int]:
    """Width and height. The resolution is the shorter side."""
    width, height = SHAPES[shape]
    return resolution * width // min(width, height), resolution * height // min(width, height)


@dataclass(frozen=True)
class Segment:
    """The seconds of a file from `start` up to `end`. A photo is shown for that long.

    With the `digest` of the file's content, what was rendered of it is still found after the file has moved.
    A cutaway has the `voice_over` in place of its own sound. `speech` is that of the sound which is heard.
    Without it, the renderer finds the speech for mixing, and knows no words.
    """

    path: Path
    start: float
    end: float
    digest: str = ""
    muted: bool = False
    narration: str = ""
    speech: Speech | None = None
    voice_over: Excerpt | None = None
    framing: Framing | None = None
    subject: Subject | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end < math.inf:
            raise UserError(f"A clip of {self.path.name} must start at 0 or later and end after it starts.")

    def frame_count(self, fps: float) -> int:
        if self.voiced:
            # Rounding each end keeps a voice that runs through many segments in step with their pictures.
            start = self.sound.start
            return max(1, round((start + self.end - self.start) * fps) - round(start * fps))
        return max(1, round((self.end - self.start) * fps))

    @property
    def sound(self) -> Excerpt:
        return self.voice_over or Excerpt(self.path, self.digest, self.start, self.end)

    @cached_property
    def voiced(self) -> list[TimeRange]:
        """Where someone is heard to speak, in seconds from the segment's start."""
        if self.muted or not self.speech:
            return []
        start, end = self.sound.start, self.sound.end
        return [(first - start, last - start) for first, last in self.speech.voiced_in(start, end)]

    def continues(self, before: "Segment") -> bool:
        """Whether a voice goes on across the cut between the two."""
        is_heard = not (self.muted or before.muted) and bool(self.voiced or before.voiced)
        is_adjacent = abs(self.sound.start - before.sound.end) <= SLACK_SECONDS
        return is_heard and is_adjacent and self.sound.path == before.sound.path


@dataclass(frozen=True)
class Music:
    """Without `passages`, it plays from the film's first frame, and starts again if the film is longer."""

    path: Path
    digest: str = ""
    passages: Sequence[Passage] = ()


@dataclass(frozen=True)
class Card:
    """A title or a chapter's name, over the picture. A raised one is at the top, clear of captions."""

    heading: str
    subheading: str
    frames: range
    lettering: str
    is_title: bool = False
    is_raised: bool = False

    @property
    def appearance(self) -> list:
        return [self.heading, self.subheading, self.lettering, self.is_title, self.is_raised]

    @property
    def fades(self) -> tuple[float, float]:
        """Seconds, in and out. A title is whole on the first frame, which sites show as the cover."""
        return 0 if self.is_title else CARD_FADE_SECONDS, CARD_FADE_SECONDS

    def opacity_at(self, frame: int, fps: int) -> float:
        distances = frame - self.frames.start + 1, self.frames.stop - frame
        pairs = zip(distances, self.fades, strict=True)
        return min(1, *(distance / (fade * fps + 1) for distance, fade in pairs))


@dataclass(frozen=True)
class Span:
    """Seconds of the film, from `start` up to `end`."""

    start: float
    end: float


def voiced_spans(segments: Sequence[Segment], spans: Sequence[Span]) -> list[Span]:
    """Where the film has speech, given where its segments show."""
    placed = zip(segments, spans, strict=True)
    return [
        Span(span.start + first, span.start + last) for each, span in placed for first, last in each.voiced
    ]


@dataclass(frozen=True)
class Timeline:
    """A `title` opens the film on a card. `captions` burns the narration and the speech into the picture."""

    segments: Sequence[Segment]
    width: int = 1280
    height: int = 720
    fps: int = 30
    fit: str = "fill"
    dissolve: bool = False
    title: str = ""
    captions: bool = False
    music: Music | None = None
    cards: Sequence[Card] = ()
    fade_frames: int = 0  # Of the closing fade to black.
    is_mastered: bool = False  # The whole mix is brought to one loudness.

    def __post_init__(self) -> None:
        if not self.segments:
            raise UserError("A film needs at least one clip.")
        if self.fit not in FITS:
            raise UserError(f"The fit must be one of {', '.join(FITS)}.")

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def title_frames(self) -> int:
        return round(TITLE_SECONDS * self.fps) if self.title.strip() else 0

    def max_overlap(self, frame_count: int) -> int:
        """How many frames at each end of a segment a dissolve may use. A third always shows by itself."""
        return min(round(DISSOLVE_SECONDS * self.fps), frame_count // 3) if self.dissolve else 0

    def segment_overlap(self, segment: Segment) -> int:
        """No dissolve may fade a word, so a segment with speech near an end has plain cuts."""
        overlap, voiced = self.max_overlap(segment.frame_count(self.fps)), segment.voiced
        clearance = min(voiced[0][0], segment.sound.seconds - voiced[-1][1]) if voiced else math.inf
        return overlap if overlap <= clearance * self.fps else 0

    @property
    def overlaps(self) -> list[int]:
        """The most frames that a dissolve may use of the title card, and of each segment."""
        return [self.max_overlap(self.title_frames), *map(self.segment_overlap, self.segments)]

    @cached_property
    def frames(self) -> list[range]:
        """The film's frames in which each segment shows. Neighbours overlap by the dissolve between them."""
        placed = [range(self.title_frames)]
        for segment, overlaps in zip(self.segments, pairwise(self.overlaps), strict=True):
            start = placed[-1].stop - min(overlaps)
            placed.append(range(start, start + segment.frame_count(self.fps)))
        return placed[1:]

    @property
    def cuts(self) -> list[float]:
        """The frame at which each segment gives way to the next, in the middle of any dissolve."""
        frames = self.frames
        return [*((shown.stop + later.start) / 2 for shown, later in pairwise(frames)), frames[-1].stop]

    @property
    def music_fades(self) -> tuple[float, float]:
        """Seconds, in and out."""
        fade_in, fade_out = (min(seconds, self.seconds / 3) for seconds in MUSIC_FADE_SECONDS)
        is_whole = self.music and self.music.passages and self.music.passages[0].start == 0
        return MUSIC_ATTACK_SECONDS if is_whole else fade_in, fade_out

    @property
    def spans(self) -> list[Span]:
        return [Span(shown.start / self.fps, shown.stop / self.fps) for shown in self.frames]

    @property
    def voiced(self) -> list[Span]:
        return voiced_spans(self.segments, self.spans)

    @property
    def seconds(self) -> float:
        return self.frames[-1].stop / self.fps
