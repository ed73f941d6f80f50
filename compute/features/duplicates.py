"""Finds clips that are one moment: the two files of a Live Photo, RAW with JPEG, copies, crops and bursts.

Embeddings alone would join two views of one waterfall, and layout alone two steps of a project shot from one
spot. So embeddings only name the pairs to look at, and their names, times and detail decide.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from compute.errors import UserError
from compute.features.alignment import Keypoints, keypoints, overlay, resizing, transform_between
from compute.files import content_key
from compute.video.frames import FRAME_SIDE, LEAST_PHOTO_SIDES

# Raise it whenever the same pair would get another verdict.
VERSION = 2
# Each clip is compared with this many better ones, down to a cosine that a tight crop still reaches.
NEIGHBOURS = 4
RELATED_COSINE = 0.7
ROWS_AT_ONCE = 512
PICTURES_IN_MEMORY = 512

LAYOUT_SIDE = 16
# For videos: pairs of least embedding cosine and least layout correlation. Heavy compression moves the
# embedding and leaves the layout, so a closer layout makes up for a lower cosine.
VIDEO_THRESHOLDS = ((0.90, 0.92), (0.85, 0.97), (0.80, 0.995))
VIDEO_COSINE = min(cosine for cosine, _ in VIDEO_THRESHOLDS)
BURST_SECONDS = 5
BURST_COSINE = 0.88
BURST_LAYOUT = 0.7
MIN_SHARED = 0.7
# The most change that editing explains, and the most where the times say that these are two shots.
EDIT_CHANGE = 0.45
COPY_CHANGE = 0.3
COPY_LAYOUT = 0.9
# A picture that shows this much more of the scene stays in place of its crop.
FULLER = 1.2

VOICE_SLACK = 0.1

LIVE_PHOTO_SECONDS = 5
# The files of a pair may be stamped in different time zones.
PAIR_SECONDS = 24 * 3600
# What Pixel phones and export tools add to the name of one file of a pair.
PAIR_SUFFIX = re.compile(r"(\.mp|\.raw-\d+\..*|_hevc)$")
FINISHED_PHOTO_SUFFIXES = {".avif", ".heic", ".heif", ".hif", ".jpeg", ".jpg", ".png", ".webp"}

# By pair: 0 for two moments, and else how much of the scene the first shows, where the second shows 1.
Verdicts = dict[str, float]


@dataclass(frozen=True, eq=False)
class Candidate:
    """A clip, with what tells whether it repeats another and which of them should stay."""

    key: str  # Of its content.
    path: Path
    frames: Sequence[Path]
    pictures: np.ndarray  # Unit rows: its middle frame, then any that show something else.
    pixels: int = 0
    start: float = 0
    seconds: float = 0
    file_seconds: float | None = None  # None for a photo.
    file_time: float | None = None  # Seconds since 1970, where the time of day is known.
    sharpness: float = 1
    is_faulty: bool = False
    voice_edges: Sequence[float] = ()  # Where speech starts and stops, in seconds from the clip's start.

    @property
    def is_photo(self) -> bool:
        return self.file_seconds is None

    @property
    def is_instant(self) -> bool:
        """A photo, or a video as short as a Live Photo's."""
        return (self.file_seconds or 0) <= LIVE_PHOTO_SECONDS

    @cached_property
    def facts(self) -> str:
        """All that a verdict depends on."""
        return content_key(VERSION, self.key, self.file_time, self.pictures[:, :4].round(3).tolist())


def find_duplicates(
    clips: Sequence[Candidate], known: Mapping[str, float]
) -> tuple[dict[Candidate, Candidate], Verdicts]:
    """Maps each repeat to the clip that stays. Given the verdicts again, it opens only new pairs' frames."""
    companions = dict(_companions(clips))
    comparer = _Comparer(known)
    repeats: dict[Candidate, Candidate] = {}
    for members in _groups(
        sorted((clip for clip in clips if clip not in companions), key=_preference), comparer
    ):
        best = _best(members)
        repeats |= {clip: best for clip in members if clip is not best}
    return repeats | {clip: repeats.get(main, main) for clip, main in companions.items()}, comparer.verdicts


def _preference(clip: Candidate) -> tuple:
    """Faultless, then video, dated, larger, longer and sharper."""
    is_undated = clip.is_photo and clip.file_time is None
    sharpness = clip.sharpness if clip.is_photo else 0
    return (
        clip.is_faulty,
        clip.is_photo,
        is_undated,
        -clip.pixels,
        -round(clip.seconds),
        -sharpness,
        str(clip.path),
        clip.start,
    )


def _companions(clips: Sequence[Candidate]) -> Iterator[tuple[Candidate, Candidate]]:
    """Files that a camera wrote together, each with the one that stays: the finished still, if faultless."""
    by_name = defaultdict(list)
    for clip in clips:
        if clip.is_instant:
            by_name[clip.path.parent, PAIR_SUFFIX.sub("", clip.path.stem.lower())].append(clip)
    for named in by_name.values():
        main, *others = sorted(named, key=_pair_preference)
        for clip in others:
            if (clip.is_photo or main.is_photo) and _is_pair(clip, main):
                yield clip, main


def _pair_preference(clip: Candidate) -> tuple:
    is_unfinished = clip.path.suffix.lower() not in FINISHED_PHOTO_SUFFIXES
    return clip.is_faulty, not clip.is_photo, is_unfinished, _preference(clip)


def _is_pair(one: Candidate, other: Candidate) -> bool:
    """Cameras reuse their names, so the times or the pictures must agree too."""
    gap = _gap(one, other)
    is_related = (one.pictures @ other.pictures.T).max() >= RELATED_COSINE
    return is_related if gap is None else gap <= BURST_SECONDS or (is_related and gap <= PAIR_SECONDS)


def _gap(one: Candidate, other: Candidate) -> float | None:
    return None if one.file_time is None or other.file_time is None else abs(one.file_time - other.file_time)


def _groups(clips: list[Candidate], comparer: "_Comparer") -> Iterator[dict[Candidate, float]]:
    """Each group's clips with their breadth. All repeat its first, so that small steps never form a chain."""
    vectors = np.array([clip.pictures[0] for clip in clips])
    # Clips of one file are different moments, however still the camera.
    files = np.unique([str(clip.path) for clip in clips], return_inverse=True)[1]
    is_first = np.zeros(len(clips), bool)
    groups: dict[int, dict[Candidate, float]] = {}
    for top in range(0, len(clips), ROWS_AT_ONCE):
        stop = top + ROWS_AT_ONCE
        for row, cosines in enumerate(vectors[top:stop] @ vectors[:stop].T, top):
            near = np.flatnonzero(
                (cosines >= RELATED_COSINE) & is_first[:stop] & (files[:stop] != files[row])
            )
            for other in near[np.argsort(-cosines[near])[:NEIGHBOURS]].tolist():
                if breadth := comparer.verdict(clips[row], clips[other]):
                    groups[other][clips[row]] = breadth
                    break
            else:
                is_first[row], groups[row] = True, {clips[row]: 1}
    yield from groups.values()


def _best(members: dict[Candidate, float]) -> Candidate:
    """The first, unless it is the video of a renamed Live Photo, or a crop that was saved larger."""
    first = next(iter(members))
    if first.is_instant and not first.is_photo:
        gaps = {clip: _gap(clip, first) for clip in members if clip.is_photo and not clip.is_faulty}
        return next((clip for clip, gap in gaps.items() if gap is not None and gap <= BURST_SECONDS), first)
    fuller = [
        clip
        for clip, breadth in members.items()
        if breadth >= FULLER
        and _preference(clip)[:3] == _preference(first)[:3]
        and 2 * clip.pixels >= first.pixels
    ]
    return max(fuller, key=members.__getitem__, default=first)


class _Comparer:
    def __init__(self, known: Mapping[str, float]) -> None:
        self.known = known
        self.verdicts: Verdicts = {}
        self.layouts = lru_cache(None)(_layouts)
        self.detail = lru_cache(PICTURES_IN_MEMORY)(_detail)

    def verdict(self, clip: Candidate, better: Candidate) -> float:
        if clip.voice_edges and not _sounds_alike(clip, better):
            return 0
        key = clip.facts + better.facts
        try:
            self.verdicts[key] = self.known[key] if key in self.known else self._compare(clip, better)
        except UserError:
            # A frame is not cached and its original cannot be read. With no verdict, a later run retries.
            return 0
        return self.verdicts[key]

    def _compare(self, clip: Candidate, better: Candidate) -> float:
        # A video that goes on to something else is no repeat.
        if not clip.is_instant and (clip.pictures @ better.pictures.T).max(axis=1).min() < VIDEO_COSINE:
            return 0
        cosine, gap = clip.pictures[0] @ better.pictures[0], _gap(clip, better)
        layouts = self.layouts(clip) @ self.layouts(better).T
        layout, (here, there) = layouts.max(), np.unravel_index(layouts.argmax(), layouts.shape)
        breadth = partial(self._breadth, clip.frames[int(here)], better.frames[int(there)], layout)
        photos = clip.is_photo + better.is_photo
        is_like_video = any(cosine >= least and layout >= fit for least, fit in VIDEO_THRESHOLDS)
        if gap is not None and gap > BURST_SECONDS:
            # Two shots, unless saving a copy dated it anew. A resized video may hold other frames.
            is_resized = not photos and clip.pixels != better.pixels and is_like_video
            return float(is_resized or (layout >= COPY_LAYOUT and breadth(COPY_CHANGE) > 0))
        if gap is not None and photos and clip.is_instant and better.is_instant:
            # An edit keeps the very second. Like a burst, it may change any detail.
            is_alike = cosine >= BURST_COSINE
            found = breadth(np.inf if is_alike or gap == 0 else EDIT_CHANGE)
            return found if found and gap == 0 else float(found > 0 or (is_alike and layout >= BURST_LAYOUT))
        return breadth(EDIT_CHANGE) if photos == 2 else float(is_like_video)

    def _breadth(self, one: Path, other: Path, layout: float, most_change: float) -> float:
        """A verdict on two frames. Those that lack keypoints are compared whole, if their layouts agree."""
        (first, first_points), (second, second_points) = self.detail(one), self.detail(other)
        transform = transform_between(first_points, second_points)
        if transform is None and layout < COPY_LAYOUT:
            return 0
        found = overlay(first, second, resizing(first, second) if transform is None else transform)
        return found.breadth if found.shared >= MIN_SHARED and found.change <= most_change else 0


def _sounds_alike(clip: Candidate, other: Candidate) -> bool:
    """Takes of one speaker look the same. Only a copy also pauses at the same moments."""
    distances = np.abs(np.subtract.outer(clip.voice_edges, [*other.voice_edges, np.inf])).min(axis=1)
    is_as_long = abs(clip.seconds - other.seconds) <= 2 * VOICE_SLACK
    return is_as_long and bool((distances <= VOICE_SLACK).mean() >= MIN_SHARED)


def _detail(frame: Path) -> tuple[np.ndarray, Keypoints]:
    image = Image.open(frame).convert("L")
    # Keypoints need a wide margin, which leaves too few in a frame that was a photo's thumbnail.
    if LEAST_PHOTO_SIDES["HEIF"] <= max(image.size) < LEAST_PHOTO_SIDES["JPEG"]:
        image = ImageOps.contain(image, (FRAME_SIDE, FRAME_SIDE))
    grey = np.asarray(image)
    return grey, keypoints(grey)


def _layouts(clip: Candidate) -> np.ndarray:
    return np.stack([_layout(Image.open(frame)) for frame in clip.frames])


def _layout(frame: Image.Image) -> np.ndarray:
    """Where the light and colour lie, whatever the exposure: unit length, or zero for a flat picture."""
    cells = np.asarray(
        frame.convert("RGB").resize((LAYOUT_SIDE, LAYOUT_SIDE), Image.Resampling.BOX), np.float32
    )
    centred = (cells - cells.mean(axis=(0, 1))).ravel()
    return centred / (np.linalg.norm(centred) or 1)
