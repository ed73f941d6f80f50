"""The evenly spaced frames that stand for an excerpt, to people and to models."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compute.errors import UserError
from compute.excerpt import Excerpt
from compute.files import written_by_rename

if TYPE_CHECKING:
    from PIL import Image

FRAME_COUNT = 5
FRAME_SIDE = 512
JPEG_QUALITY = 88
# A photo's frame may be this small: an eighth of 12 megapixels, or an iPhone's thumbnail.
LEAST_PHOTO_SIDES = {"JPEG": 480, "MPO": 480, "HEIF": 320}
# Blur shows less in a thumbnail, so one whose focus is rated below this is not trusted.
LEAST_THUMBNAIL_FOCUS = 0.85


def frame_times(start: float, end: float, count: int = FRAME_COUNT) -> list[float]:
    return [start + (end - start) * (index + 0.5) / count for index in range(count)]


def sample_frames(path: Path, times: Sequence[float]) -> list["Image.Image"]:
    from compute.video.decode import frames_at
    from compute.video.photo import is_photo

    return [photo_frame(path)] * len(times) if is_photo(path) else frames_at(path, times, FRAME_SIDE)


def photo_frame(path: Path) -> "Image.Image":
    from compute.video.photo import read_photo
    from compute.video.shots.quality import focus_and_exposure

    # The thumbnail may be damaged where the photo is not.
    with suppress(UserError):
        frame = read_photo(path, FRAME_SIDE, LEAST_PHOTO_SIDES)
        is_large = max(frame.size) >= LEAST_PHOTO_SIDES["JPEG"]
        if is_large or (min(frame.size) > 1 and focus_and_exposure(frame)[0] >= LEAST_THUMBNAIL_FOCUS):
            return frame
    return read_photo(path, FRAME_SIDE)


def save_frames(frames: Iterable["Image.Image"], paths: Iterable[Path]) -> None:
    for frame, path in zip(frames, paths, strict=False):
        with written_by_rename(path) as scratch:
            frame.save(scratch, quality=JPEG_QUALITY)


@dataclass(frozen=True)
class CachedFrames(Sequence[Path]):
    """JPEG files in a folder. Asking for one that is absent takes it from the original."""

    excerpt: Excerpt
    folder: Path
    total: int = FRAME_COUNT
    # Called before decoding. It raises if the path no longer holds the excerpt's content.
    check_original: Callable[[], object] = lambda: None

    @property
    def paths(self) -> list[Path]:
        """Whether or not they exist yet."""
        key = self.excerpt.key
        return [self.folder / f"{key}-{index}.jpg" for index in range(self.total)]

    @property
    def middle(self) -> Path:
        return self[self.total // 2]

    def take(self) -> list[Path]:
        return self[:]

    def __len__(self) -> int:
        return self.total

    def __iter__(self) -> Iterator[Path]:
        return iter(self.take())

    def __getitem__(self, index: Any) -> Any:
        paths = self.paths
        wanted = paths[index] if isinstance(index, slice) else [paths[index]]
        if missing := [path for path in wanted if not path.exists()]:
            self.check_original()
            times = frame_times(self.excerpt.start, self.excerpt.end, self.total)
            save_frames(
                sample_frames(self.excerpt.path, [times[paths.index(each)] for each in missing]), missing
            )
        return paths[index]
