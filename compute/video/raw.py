"""Develops RAW photos with LibRaw. Pillow and FFmpeg open many of them too, but show only their previews."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import rawpy
from PIL import Image
from PIL.ExifTags import Base

from compute.capture.record import Capture, clock_time
from compute.errors import UserError
from compute.video.capture_tags import EMPTY_YEARS, photo_capture
from compute.video.limits import MAX_PHOTO_PIXELS, too_many_pixels
from compute.video.picture import Size, at_most

TIFF_SIGNATURES = (b"II*\0", b"MM\0*")
# Each with its offset: CR2, CR3, CRW, RAF, ORF (three kinds), RW2, MRW, X3F and IIQ.
RAW_SIGNATURES = (
    *((8, b"CR\x02"), (4, b"ftypcrx "), (6, b"HEAPCCDR"), (0, b"FUJIFILM")),
    *((0, b"IIRO"), (0, b"IIRS"), (0, b"MMOR"), (0, b"IIU\0"), (0, b"\0MRM"), (0, b"FOVb"), (8, b"IIII")),
)
# Some formats that are TIFF files have nothing in their first directory that says RAW.
TIFF_RAW_SUFFIXES = {
    *(".3fr", ".arw", ".cr2", ".dcr", ".dng", ".erf", ".fff", ".gpr", ".iiq", ".k25", ".kdc"),
    *(".mef", ".mos", ".nef", ".nrw", ".pef", ".raw", ".rwl", ".sr2", ".srf", ".srw"),
}
# Values of PhotometricInterpretation: a colour filter array, and linear RAW.
SENSOR_DATA = (32803, 34892)
# The NewSubfileType of a preview.
REDUCED_RESOLUTION = 1
SIDEWAYS_FLIPS = (5, 6)
SRGB_GAMMA = (2.4, 12.92)


def is_raw(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(16)
    if any(head.startswith(signature, offset) for offset, signature in RAW_SIGNATURES):
        return True
    if not head.startswith(TIFF_SIGNATURES):
        return False
    tags = _tiff_tags(path)[0]
    return (
        path.suffix.lower() in TIFF_RAW_SUFFIXES
        or Base.DNGVersion in tags
        or tags.get(Base.PhotometricInterpretation) in SENSOR_DATA
        or tags.get(Base.NewSubfileType) == REDUCED_RESOLUTION
    )


def probe_raw(path: Path) -> tuple[Size, Capture]:
    """The size is the display size."""
    with _open(path) as raw:
        width, height = raw.sizes.width, raw.sizes.height
        size = (height, width) if raw.sizes.flip in SIDEWAYS_FLIPS else (width, height)
        # LibRaw reads the time in every format, but not the zone.
        taken = raw.other.timestamp
    capture = _tiff_tags(path)[1]
    is_missing = capture.time is None and taken.year > max(EMPTY_YEARS)
    return size, capture._replace(time=clock_time(taken)) if is_missing else capture


def develop(path: Path, long_side: int) -> Image.Image:
    """Upright, in sRGB, with the camera's white balance."""
    with _open(path) as raw:
        # At half size no demosaicing is needed.
        half_size = max(raw.sizes.width, raw.sizes.height) >= 2 * long_side
        pixels = raw.postprocess(half_size=half_size, use_camera_wb=True, gamma=SRGB_GAMMA)
    # A monochrome sensor gives one channel.
    image = Image.fromarray(pixels.squeeze()).convert("RGB")
    return image.resize(at_most(image.size, long_side), Image.Resampling.LANCZOS, reducing_gap=2)


@contextmanager
def _open(path: Path) -> Iterator[rawpy.RawPy]:
    try:
        # rawpy cannot open a path that is not valid UTF-8.
        with path.open("rb") as file, rawpy.imread(file) as raw:
            if raw.sizes.raw_width * raw.sizes.raw_height > MAX_PHOTO_PIXELS:
                raise too_many_pixels(MAX_PHOTO_PIXELS)
            yield raw
    except (rawpy.LibRawError, OSError) as error:
        raise UserError(
            "The RAW photo is damaged or of an unsupported kind. Export it as JPEG or TIFF."
        ) from error


def _tiff_tags(path: Path) -> tuple[dict, Capture]:
    """The first directory and the capture tags. Both are empty if the file is not a readable TIFF."""
    with path.open("rb") as file, suppress(OSError, SyntaxError, ValueError, KeyError, struct.error):
        exif = Image.Exif()
        exif.load_from_fp(file)
        return dict(exif), photo_capture(exif)
    return {}, Capture()
