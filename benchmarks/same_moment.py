"""Are copies, crops and bursts of real photos flagged, and are other shots from the same spot left alone?

Photos of real albums are saved again with made-up times, each beside one variant. A burst is the view moved a
little and blurred, a second later. A step is the same view with a twelfth of its width replaced.
Settings were chosen on the `--tuning` albums.
Usage: python -m benchmarks.same_moment [--tuning]
"""

import sys
from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import ExifTags, Image, ImageEnhance, ImageFilter, ImageOps

from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import footage_folder, start_django
from compute.progress import silent
from compute.video.photo import read_photo

start_django()

from storyapp.models import Collection  # noqa: E402
from storyapp.services.library.ingest import ingest  # noqa: E402

TUNING = ["home-cooking", "mouse-mod", "rome-day-walk"]
HELD_OUT = ["andalusia-outings", "badge-assembly-party", "iceland-trek", "microscope-stage-build"]


def cropped(photo: Image.Image) -> Image.Image:
    return ImageOps.fit(photo, (500, 500), bleed=0.1, centering=(0.3, 0.5))


def edited(photo: Image.Image) -> Image.Image:
    return ImageEnhance.Color(photo.point(lambda level: 255 * (level / 255) ** 0.7)).enhance(1.4).reduce(2)


def moved(photo: Image.Image) -> Image.Image:
    turned = photo.rotate(1.5, Image.Resampling.BICUBIC).filter(ImageFilter.GaussianBlur(1))
    return ImageOps.fit(turned, photo.size, bleed=0.03, centering=(1, 0))


def with_new_part(photo: Image.Image) -> Image.Image:
    changed = photo.copy()
    changed.paste(photo.rotate(180).resize((photo.width // 12,) * 2), (photo.width // 2, photo.height // 2))
    return changed


# Each with its seconds after the original, or None for no date.
VARIANTS: dict[str, tuple[Callable[[Image.Image], Image.Image], int | None]] = {
    "undated crops": (cropped, None),
    "undated edited copies": (edited, None),
    "softer shots of a burst": (moved, 1),
    "steps 30 s later, which should stay": (with_new_part, 30),
    "undated steps, which should stay": (with_new_part, None),
}


def save(photo: Image.Image, path: Path, time: datetime | None) -> None:
    exif = Image.Exif()
    if time:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{time:%Y:%m:%d %H:%M:%S}"
    photo.save(path, exif=exif, quality=85)


def main() -> None:
    albums = [
        footage_folder(f"../events/{name}") for name in (TUNING if "--tuning" in sys.argv else HELD_OUT)
    ]
    clips = ingest(Collection.objects.create(name="Albums"), albums, silent).clips
    print([f"{clip}: {clip.flags} {clip.duplicate_of or ''}" for clip in clips if clip.flags])
    figure(
        f"Of {len(clips)} real photos, flagged as duplicates",
        sum("duplicate" in clip.flags for clip in clips),
    )
    figure(
        "Of those photos, flagged for another fault",
        sum(bool({*clip.flags} - {"duplicate", "sensitive"}) for clip in clips),
    )
    kinds = dict(zip([clip for clip in clips if not clip.flags], cycle(VARIANTS)))
    with TemporaryDirectory() as folder:
        for day, (clip, kind) in enumerate(kinds.items()):
            photo, time = (
                read_photo(Path(clip.source.path), 1000),
                datetime(2020, 1, 1, 12, 1) + timedelta(day),
            )
            change, later = VARIANTS[kind]
            save(photo, Path(folder, f"{clip.pk} original.jpg"), time)
            save(
                change(photo),
                Path(folder, f"{clip.pk} variant.jpg"),
                time + timedelta(0, later) if later else None,
            )
        made = {
            clip.source.name: clip
            for clip in ingest(Collection.objects.create(name="Variants"), [folder], silent).clips
        }
    flagged, lost = Counter[str](), Counter[str]()
    for clip, kind in kinds.items():
        flagged[kind] += "duplicate" in made[f"{clip.pk} variant.jpg"].flags
        lost[kind] += "duplicate" in made[f"{clip.pk} original.jpg"].flags
    for kind, count in Counter(kinds.values()).items():
        figure(f"Of {count} {kind}, flagged", flagged[kind])
    figure(f"Of their {len(kinds)} originals, flagged", lost.total())


if __name__ == "__main__":
    main()
