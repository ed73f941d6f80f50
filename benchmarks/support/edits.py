"""Assembles album clips into edits whose cuts, fades and dissolves are known."""

import csv
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import cv2

from compute.render.frames import segment_frames
from compute.render.timeline import Segment
from compute.testing.media import write_frames
from compute.video.picture import Size, planes_of
from compute.video.probe import probe

FPS = 30
LONGEST_SHOT_SECONDS = 3
KINDS = ("cut", "cut", "fade", "dissolve")


@dataclass(frozen=True)
class Change:
    """Frames from `start` up to `end` belong to neither shot. For a cut the two are equal."""

    kind: str
    start: float
    end: float


def album_clips(footage: Path, *, held_out: bool) -> list[Path]:
    """Thresholds were tuned on the odd-numbered clips outside DAVIS. All others are held out."""
    with (footage / "manifest.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["file"].startswith("album/")]
    is_tuned_on = [number % 2 == 1 and row["licence_tier"] != "davis" for number, row in enumerate(rows, 1)]
    return [footage / row["file"] for row, tuned in zip(rows, is_tuned_on, strict=True) if tuned != held_out]


def write_edit(clips: list[Path], out: Path, size: Size, seed: int) -> list[Change]:
    changes: list[Change] = []
    chance = random.Random(seed)
    frames = _edited(chance.sample(clips, len(clips)), size, chance, changes)
    write_frames(out, frames, fps=FPS, options={"crf": "23"})
    return changes


def _edited(clips: list[Path], size: Size, chance: random.Random, changes: list[Change]) -> Iterator:
    shots = (_shot(clip, size) for clip in clips)
    shot, written = next(shots), 0
    for following in shots:
        kind = chance.choice(KINDS)
        overlap = 0 if kind == "cut" else min(chance.randint(8, 30), len(following) // 3)
        overlap = min(overlap, len(shot) // 2)
        kept, leaving, arriving = (
            shot[: len(shot) - overlap],
            shot[len(shot) - overlap :],
            following[:overlap],
        )
        between = _fade(leaving, arriving) if kind == "fade" else _dissolve(leaving, arriving)
        changes.append(Change(kind, (written + len(kept)) / FPS, (written + len(kept) + len(between)) / FPS))
        yield from kept + between
        shot, written = following[overlap:], written + len(kept) + len(between)
    yield from shot


def _shot(clip: Path, size: Size) -> list[av.VideoFrame]:
    return list(segment_frames(Segment(clip, 0, min(probe(clip).duration, LONGEST_SHOT_SECONDS)), size, FPS))


def _fade(leaving: list[av.VideoFrame], arriving: list[av.VideoFrame]) -> list[av.VideoFrame]:
    black = av.VideoFrame(leaving[0].width, leaving[0].height, "yuv420p")
    for plane, level in zip(planes_of(black), (16, 128, 128), strict=True):
        plane[:] = level
    return [*_dissolve(leaving, [black] * len(leaving)), black, *_dissolve([black] * len(arriving), arriving)]


def _dissolve(leaving: list[av.VideoFrame], arriving: list[av.VideoFrame]) -> list[av.VideoFrame]:
    pairs = enumerate(zip(leaving, arriving, strict=True), 1)
    return [_blend(old, new, step / (len(leaving) + 1)) for step, (old, new) in pairs]


def _blend(old: av.VideoFrame, new: av.VideoFrame, share: float) -> av.VideoFrame:
    mixed = av.VideoFrame(old.width, old.height, "yuv420p")
    for target, one, other in zip(planes_of(mixed), planes_of(old), planes_of(new), strict=True):
        target[:] = cv2.addWeighted(one, 1 - share, other, share, 0)
    return mixed
