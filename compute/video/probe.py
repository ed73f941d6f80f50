"""Reads a file's properties, or raises an error that says why it cannot be used."""

from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from compute.capture.record import Capture
from compute.video.capture_tags import video_capture
from compute.video.container import open_video
from compute.video.decode import read_pictures
from compute.video.duration import measure_duration
from compute.video.photo import PHOTO_SECONDS, is_photo, probe_photo
from compute.video.timecode import Timecode, start_timecode


@dataclass(frozen=True)
class Media:
    """Sizes are display sizes. A photo has a nominal duration and a frame rate of zero.

    The first frame may come a little after the sound begins. `timecode` is that frame's timecode.
    `rotation` is the degrees clockwise by which a video's stored frames are turned for display.
    """

    is_photo: bool
    duration: float
    width: int
    height: int
    audio_channels: int
    capture: Capture
    frame_rate: float = 0.0
    first_frame_at: float = 0.0
    timecode: Timecode = field(default_factory=Timecode)
    rotation: int = 0

    @property
    def has_audio(self) -> bool:
        return self.audio_channels > 0

    @property
    def captured_at(self) -> datetime | None:
        return self.capture.stated_time


def probe(path: Path) -> Media:
    if is_photo(path):
        size, capture = probe_photo(path)
        return Media(True, PHOTO_SECONDS, *size, 0, capture)
    return _probe_video(path, file_version(path))


def read_capture(path: Path) -> Capture:
    """Decodes nothing. A video's length is left at zero."""
    if is_photo(path):
        return probe_photo(path)[1]
    with open_video(path) as video:
        return video_capture(video.stream.metadata | video.container.metadata, 0)


def file_version(path: Path) -> tuple[int, ...]:
    """Numbers that change whenever the file does."""
    status = path.stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=256)
def _probe_video(path: Path, _version: tuple[int, ...]) -> Media:
    with open_video(path) as video:
        duration, frame_rate, timecode = measure_duration(video), video.rate, start_timecode(video)
        capture = video_capture(video.stream.metadata | video.container.metadata, duration)
        channels = video.audio_channels
    with closing(read_pictures(path)) as pictures:
        first = next(pictures)
    rotation = first.display.rotation
    return Media(False, duration, *first.size, channels, capture, frame_rate, first.start, timecode, rotation)
