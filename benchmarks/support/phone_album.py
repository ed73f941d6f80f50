"""Makes a year of distinct 12-megapixel photos, as phones save them, from the test data's albums.

Each is a crop of a real photo, enlarged, with grain, and tagged with a real iPhone's colour profile.
An event goes through one album in order, and shoots each view again where it is larger than that album.
"""

import math
import tempfile
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache, lru_cache
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import ExifTags, Image

from benchmarks.support.scratch_home import footage_folder
from compute.files import written_by_rename
from compute.video.photo import read_photo

WIDTH, HEIGHT = 4032, 3024
HELD_OUT = ("andalusia-outings", "badge-assembly-party", "iceland-trek", "microscope-stage-build")
TUNING = ("home-cooking", "mouse-mod", "rome-day-walk")
# The deviations of the grain. They give JPEG files of 2 to 4 MB.
GRAINS = (3.0, 4.0, 5.0)
QUALITY = 92
HEIC_OPTIONS = {"quality": 55, "thumbnails": [320], "enc_params": {"preset": "ultrafast"}}
# The median number of photos in an event, and the deviation of its logarithm.
EVENT_SIZE = (35, 0.9)


class Shot(NamedTuple):
    view: Path
    taken: datetime


def phone_album(size: int, suffix: str, albums: Sequence[str]) -> list[Path]:
    """They are kept in the temporary folder. A smaller album is the start of a larger one."""
    folder = Path(tempfile.gettempdir(), "storyreel-benchmark-photos", albums[0], "DCIM")
    paths = [folder / f"IMG_{number:04}{suffix}" for number in range(size)]
    for number, (path, shot) in enumerate(zip(paths, islice(_shots(albums), size), strict=True)):
        if not path.exists():
            _save(_photo(shot.view, np.random.default_rng(number)), shot.taken, path)
    return paths


def _shots(albums: Sequence[str]) -> Iterator[Shot]:
    rng, day = np.random.default_rng(0), datetime(2024, 1, 6, 10)
    for number in count():
        views = sorted(footage_folder(f"../events/{albums[number % len(albums)]}").rglob("*.*"))
        size = math.ceil(rng.lognormal(math.log(EVENT_SIZE[0]), EVENT_SIZE[1]))
        seconds = np.cumsum(rng.lognormal(3.5, 1.6, size).clip(1, 3600).round())
        for at, second in enumerate(seconds):
            yield Shot(views[at * len(views) // size], day + timedelta(seconds=second))
        day += timedelta(days=int(rng.integers(2, 10)))


def _photo(view: Path, rng: np.random.Generator) -> Image.Image:
    source = _source(view)
    height, width = source.shape[:2]
    scale = min(width / WIDTH, height / HEIGHT) * rng.uniform(0.7, 1)
    across, down = int(WIDTH * scale), int(HEIGHT * scale)
    left, top = rng.integers(width - across + 1), rng.integers(height - down + 1)
    large = cv2.resize(source[top : top + down, left : left + across], (WIDTH, HEIGHT))
    grain = _grain(rng.choice(GRAINS))[rng.integers(256) :][:HEIGHT]
    return Image.fromarray(cv2.add(large, grain, dtype=cv2.CV_8U))


@lru_cache(maxsize=1)
def _source(view: Path) -> np.ndarray:
    return np.asarray(read_photo(view, WIDTH))


@cache
def _grain(deviation: float) -> np.ndarray:
    grey = np.random.default_rng(0).normal(0, deviation, (HEIGHT + 256, WIDTH, 1)).round()
    return grey.astype(np.int8).repeat(3, axis=2)


@cache
def _profile() -> bytes:
    with Image.open(footage_folder("formats") / "IMG_1034.heic") as photo:
        return photo.info["icc_profile"]


def _save(photo: Image.Image, taken: datetime, path: Path) -> None:
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
    options = HEIC_OPTIONS if path.suffix == ".HEIC" else {"quality": QUALITY}
    with written_by_rename(path) as scratch:
        photo.save(scratch, exif=exif.tobytes(), icc_profile=_profile(), **options)
