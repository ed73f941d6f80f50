"""The time from 5,000 analysed photos, taken across a year, to 20 stored films. Imports are included.

The files are tiny JPEGs with real dates, and their picture vectors are made up. A third of the days have
photos, a few of them many.
Usage: python -m benchmarks.year_of_photos
"""

import random
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from benchmarks.support.apart import apart
from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import start_django
from compute.progress import silent

PHOTOS = 5000
DAYS_WITH_PHOTOS = 120


def write_photos(folder: Path) -> None:
    rng = np.random.default_rng(0)
    days, weights = rng.choice(365, DAYS_WITH_PHOTOS, replace=False), rng.lognormal(0, 1.2, DAYS_WITH_PHOTOS)
    hours = 24 * rng.choice(days, PHOTOS, p=weights / weights.sum()) + rng.uniform(9, 20, PHOTOS)
    for number, hour in enumerate(np.sort(hours)):
        exif, taken = Image.Exif(), datetime(2024, 1, 1) + timedelta(hours=hour)
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
        Image.fromarray(rng.integers(0, 255, (48, 64, 3), np.uint8)).save(
            folder / f"IMG_{number}.jpg", exif=exif
        )


def build(home: str) -> None:
    start_django(home)
    from compute.arc.storylines import shot_phrases
    from compute.testing.albums import shot
    from storyapp.models import Collection
    from storyapp.services.library.ingest import add_files, ingest
    from storyapp.testing.rows import store_pictures

    (folder := Path(home, "DCIM")).mkdir()
    write_photos(folder)
    collection, rng = Collection.objects.create(name="2024"), random.Random(0)
    clips = add_files(collection, [folder], silent).clips
    store_pictures({clip: shot(clip.pk, rng.choice(shot_phrases())).embedding for clip in clips})
    ingest(collection, [folder], silent)


def ideate(home: str) -> tuple[float, int]:
    started = time.perf_counter()
    start_django(home)
    from storyapp.models import Collection
    from storyapp.services.llm.assistants import assistant_for
    from storyapp.services.stories.ideation import propose_stories
    from storyapp.services.stories.requests import IdeationRequest

    collection = Collection.objects.get()
    run = propose_stories(collection, IdeationRequest(), assistant_for(collection, silent), silent)
    return time.perf_counter() - started, run.stories.count()


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        apart(build, home)
        seconds, count = apart(ideate, home)
    figure(f"{count} films from {PHOTOS:,} analysed photos", seconds, "s", at_most=10)


if __name__ == "__main__":
    main()
