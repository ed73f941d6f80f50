"""Contact sheets of pairs of stories, with nothing that tells the method, and the key to them."""

import csv
import math
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont, ImageOps

FRAME = (216, 162)
FRAMES_A_ROW = 8
TITLE_HEIGHT = 30
PAIRS_PER_SHEET = 2


class BlindStory(NamedTuple):
    maker: str
    title: str
    frames: Sequence[Path]


def write_sheets(pairs: Sequence[tuple[BlindStory, BlindStory]], folder: Path) -> None:
    """Pairs and sides are shuffled. Keep key.csv from the judge."""
    rng = random.Random(0)
    shuffled = list(enumerate((rng.sample(pair, 2) for pair in rng.sample(pairs, len(pairs))), 1))
    (folder / "sheets").mkdir(parents=True)
    for first in range(0, len(shuffled), PAIRS_PER_SHEET):
        _sheet(shuffled[first : first + PAIRS_PER_SHEET]).save(folder / "sheets" / f"{first + 1:03}.png")
    with (folder / "key.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [[number, a.maker, b.maker, a.title, b.title] for number, (a, b) in shuffled]
        csv.writer(file).writerows([["pair", "a", "b", "a_title", "b_title"], *rows])


def _sheet(pairs: Sequence[tuple[int, list[BlindStory]]]) -> Image.Image:
    strips = [
        _strip(f"{number}{side}", story)
        for number, pair in pairs
        for side, story in zip("AB", pair, strict=True)
    ]
    sheet, top = Image.new("RGB", (strips[0].width, sum(strip.height for strip in strips))), 0
    for strip in strips:
        sheet.paste(strip, (0, top))
        top += strip.height
    return sheet


def _strip(label: str, story: BlindStory) -> Image.Image:
    (width, height), rows = FRAME, math.ceil(len(story.frames) / FRAMES_A_ROW)
    strip = Image.new("RGB", (FRAMES_A_ROW * width, rows * height + 2 * TITLE_HEIGHT), "white")
    ImageDraw.Draw(strip).text((2, 4), f"{label}  {story.title}", "black", ImageFont.load_default(20))
    for at, frame in enumerate(story.frames):
        row, column = divmod(at, FRAMES_A_ROW)
        strip.paste(
            ImageOps.pad(Image.open(frame), (width - 3, height - 3)),
            (column * width, TITLE_HEIGHT + row * height),
        )
    return strip
