"""The largest input that is accepted. Each limit is checked from headers, before decoding."""

from pathlib import Path

from compute.errors import UserError

MAX_GIGABYTES = 500
MAX_HOURS = 12
MAX_VIDEO_PIXELS = 70_000_000
MAX_PHOTO_PIXELS = 250_000_000


def check_file(path: Path) -> None:
    if not path.is_file():
        raise UserError("This is not an ordinary file." if path.exists() else "The file is missing.")
    size = path.stat().st_size
    if size == 0:
        raise UserError("The file is empty.")
    if size > MAX_GIGABYTES * 10**9:
        raise UserError(f"The file is larger than the limit of {MAX_GIGABYTES} GB.")


def check_seconds(seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise UserError(f"The video is longer than the limit of {MAX_HOURS} hours.")


def too_many_pixels(limit: int) -> UserError:
    return UserError(f"The picture is larger than the limit of {limit // 10**6} megapixels.")
