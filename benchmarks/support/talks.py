"""The recordings on which speech is measured. None of them was used to choose a setting."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.support.scratch_home import footage_folder
from compute.testing.speech import joined, recording

NOISE_DECIBELS = 10


class Talk(NamedTuple):
    name: str
    samples: np.ndarray
    text: str = ""  # As its publisher gives it.
    video: Path | None = None


def held_out_talks() -> list[Talk]:
    folder = footage_folder("../speech")
    with (folder / "audio/ljspeech-metadata.csv").open(encoding="utf-8") as file:
        texts = {row[0]: row[2] for row in csv.reader(file, delimiter="|", quoting=csv.QUOTE_NONE)}
    paths = sorted(folder.glob("audio/LJ*.flac"))
    reading = Talk(
        "lj-speech", joined(map(recording, paths), 0.3), " ".join(texts[each.stem] for each in paths)
    )
    read = [
        Talk(path.stem, joined([recording(path)]), path.with_suffix(".lab").read_text("utf-8"))
        for path in (folder / "audio/61-70968-0000.flac", folder / "audio/13697_11991_000000.opus")
    ]
    page = (folder / "voice-over-2.md").read_text("utf-8").partition("Related ANDI")[0]
    scripts = {
        "voice-over-2": re.sub(
            r"(Voice Over \(VO\)|VO): | utilize Zandy\.", "", " ".join(re.findall("<p>(.*?)</p>", page, re.S))
        ),
        "book-pitch": "",
    }
    videos = [
        Talk(name, recording(folder / f"{name}.mp4"), text, folder / f"{name}.mp4")
        for name, text in scripts.items()
    ]
    return [reading, *read, *videos]
