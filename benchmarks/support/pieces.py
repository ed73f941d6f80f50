"""Cuts videos into pieces that give nothing away: encoded afresh, undated, and named at random."""

import csv
import random
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from compute.files import written_by_rename
from compute.video.decode import pictures_at, read_pictures
from compute.video.probe import probe

LONG_SIDE, RATE = 384, 24
FEWEST_PIECES, MOST_PIECES = 4, 8
MOST_SETS = 4
HELD_OUT_LONG_VIDEOS = ("long/car-detection.mp4", "long/vtest.avi")
# The seconds of a piece and of a gap.
CUTS = {
    "album": {"no gaps": (1, 0), "short gaps": (1, 0.5), "long gaps": (0.75, 1.25)},
    "long": {"no gaps": (2, 0), "short gaps": (2, 1), "long gaps": (2, 3)},
}


@dataclass(frozen=True)
class PieceSet:
    video: str
    cut: str
    files: list[Path]  # In their true order.


def held_out_sets(footage: Path, folder: Path) -> Iterator[PieceSet]:
    """No setting was chosen on these videos. Pieces that are already in the folder are used again."""
    with (footage / "manifest.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["file"].startswith(tuple(CUTS))]
    folder.mkdir(exist_ok=True)
    for row in filter(_is_held_out, rows):
        yield from _piece_sets(footage, row["file"], folder)


def _is_held_out(row: dict[str, str]) -> bool:
    """Development has the album clips that the shipped weights saw, and a third of the inferred licences."""
    if row["file"].startswith("long/"):
        return row["file"] in HELD_OUT_LONG_VIDEOS
    number = int(Path(row["file"]).stem.removeprefix("clip_"))
    return row["licence_tier"] == "davis" or (row["licence_tier"] == "inferred" and number % 3 > 0)


def _piece_sets(footage: Path, video: str, folder: Path) -> Iterator[PieceSet]:
    seconds = probe(footage / video).duration
    plans = [
        (cut, piece, starts)
        for cut, (piece, gap) in CUTS[Path(video).parent.name].items()
        for starts in _starts(seconds, piece, gap)
    ]
    frames: list[np.ndarray] = []
    for cut, piece, starts in plans:
        names = random.Random(f"{video} {piece} {starts}")
        files = [folder / f"{names.getrandbits(64):016x}.mp4" for _ in starts]
        for path, start in zip(files, starts, strict=True):
            if not path.exists():
                frames = frames or _frames(footage / video, seconds)
                _write(frames[round(start * RATE) : round((start + piece) * RATE)], path)
        yield PieceSet(video, cut, files)


def _starts(seconds: float, piece: float, gap: float) -> list[np.ndarray]:
    """A long video gives several sets, spread evenly, which may overlap."""
    count = min(MOST_PIECES, int((seconds + gap) / (piece + gap)))
    if count < FEWEST_PIECES:
        return []
    span = count * (piece + gap) - gap
    firsts = np.linspace(0, seconds - span, min(MOST_SETS, round(seconds / span)))
    return [first + np.arange(count) * (piece + gap) for first in firsts]


def _frames(path: Path, seconds: float) -> list[np.ndarray]:
    shown = pictures_at(read_pictures(path), np.arange(0, seconds, 1 / RATE))
    return [np.asarray(picture.image(LONG_SIDE)) for picture in shown]


def _write(frames: list[np.ndarray], path: Path) -> None:
    with written_by_rename(path) as scratch, av.open(scratch, "w") as out:
        stream = out.add_stream("libx264", Fraction(RATE), {"crf": "20", "preset": "veryfast"})
        stream.height, stream.width = (side // 2 * 2 for side in frames[0].shape[:2])
        for frame in frames:
            out.mux(stream.encode(av.VideoFrame.from_ndarray(frame)))
        out.mux(stream.encode())
