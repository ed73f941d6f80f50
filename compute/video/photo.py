"""Reads photos upright, in sRGB, without transparency."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageOps

from compute.capture.record import Capture
from compute.errors import UserError
from compute.video import colour
from compute.video.capture_tags import photo_capture
from compute.video.limits import MAX_PHOTO_PIXELS, check_file, too_many_pixels
from compute.video.picture import Size, at_most
from compute.video.raw import develop, is_raw, probe_raw

# A photo is treated as a clip of this length.
PHOTO_SECONDS = 4.0
FORMATS = ("JPEG", "PNG", "AVIF", "HEIF", "WEBP", "TIFF", "BMP")
SIDEWAYS_ORIENTATIONS = (5, 6, 7, 8)
MOST_BOXES_BEFORE_PICTURES = 8
SRGB = ImageCms.createProfile("sRGB")

pillow_heif.register_heif_opener(depth_images=False, aux_images=False)
# Pillow's own limit would refuse the 200-megapixel photos of some phones.
Image.MAX_IMAGE_PIXELS = MAX_PHOTO_PIXELS
Image.init()


def is_photo(path: Path) -> bool:
    """Detected from the first bytes, since files are often saved under the wrong suffix."""
    check_file(path)
    try:
        with path.open("rb") as file:
            head = file.read(16)
        if is_raw(path):
            return True
    except OSError as error:
        raise UserError(f"The file cannot be read: {error.strerror}.") from error
    return any(accepts and accepts(head) for _, accepts in map(Image.OPEN.__getitem__, FORMATS))


def probe_photo(path: Path) -> tuple[Size, Capture]:
    """The size is the display size."""
    if is_raw(path):
        return probe_raw(path)
    with _open(path) as photo:
        return _display_size(photo), photo_capture(photo.getexif())


@contextmanager
def _open(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path, formats=FORMATS) as photo:
            if photo.width * photo.height > MAX_PHOTO_PIXELS:
                raise too_many_pixels(MAX_PHOTO_PIXELS)
            if photo.format == "HEIF" and _is_cut_short(path):
                raise EOFError
            yield photo
    except Image.DecompressionBombError as error:
        raise too_many_pixels(MAX_PHOTO_PIXELS) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise UserError("The photo is truncated or damaged.") from error


def _is_cut_short(path: Path) -> bool:
    """Whether a HEIF ends inside its box of pictures. Its thumbnail may be read all the same."""
    size, start = path.stat().st_size, 0
    with path.open("rb") as file:
        for _ in range(MOST_BOXES_BEFORE_PICTURES):
            file.seek(start)
            head = file.read(16)
            # A length of 1 says that a longer one follows.
            length = int.from_bytes(head[8:] if head[:4] == b"\0\0\0\1" else head[:4])
            start += length
            if head[4:8] == b"mdat":
                return start > size
            if start >= size:
                break
    return False


def _display_size(photo: Image.Image) -> Size:
    # Pillow reports a TIFF's size with its orientation already applied.
    is_sideways = photo.getexif().get(ExifTags.Base.Orientation) in SIDEWAYS_ORIENTATIONS
    return (photo.height, photo.width) if is_sideways and photo.format != "TIFF" else photo.size


def read_photo(path: Path, long_side: int, least_sides: Mapping[str, int] | None = None) -> Image.Image:
    """`least_sides` has, by format, a smaller long side that will do if the file gives it more cheaply."""
    if is_raw(path):
        return develop(path, long_side)
    with _open(path) as photo:
        size = at_most(photo.size, long_side)
        # A JPEG is then decoded at a half, a quarter or an eighth, and a HEIF's thumbnail may stand for it.
        photo.draft(None, at_most(size, (least_sides or {}).get(photo.format or "", long_side)))
        size = min(size, photo.size)
        small = _in_srgb(opaque(photo).resize(size, Image.Resampling.LANCZOS, reducing_gap=2), photo.info)
        orientation = photo.getexif().get(ExifTags.Base.Orientation)
    # A new image has none of the photo's metadata, which may say where it was taken.
    stripped = Image.fromarray(np.asarray(small))
    stripped.getexif()[ExifTags.Base.Orientation] = orientation
    return ImageOps.exif_transpose(stripped)


def opaque(photo: Image.Image) -> Image.Image:
    """In 8 bits, with transparent parts on white, as viewers show them."""
    if photo.mode.startswith("I"):
        return Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", photo.size, "white"), photo.convert("RGBA")).convert(
            "RGB"
        )
    return photo if photo.mode in ("RGB", "L", "CMYK") else photo.convert("RGB")


def _in_srgb(image: Image.Image, info: dict) -> Image.Image:
    if profile := info.get("icc_profile"):
        # Viewers ignore a profile that is damaged or is for another kind of image.
        with suppress(ImageCms.PyCMSError):
            return ImageCms.applyTransform(image, _to_srgb(profile, image.mode)) or image
    rgb = image.convert("RGB")
    tags = info.get("nclx_profile", {})
    transfer, primaries = tags.get("transfer_characteristics"), tags.get("color_primaries")
    if colour.needs_conversion(transfer, primaries):
        return Image.fromarray(colour.to_bt709(np.asarray(rgb).astype(np.uint16) * 257, transfer, primaries))
    return rgb


@lru_cache(maxsize=8)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform:
    return ImageCms.buildTransform(io.BytesIO(profile), SRGB, mode, "RGB")
