"""Opens video and audio files, without following references to other files or URLs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

from compute.errors import UserError
from compute.video.limits import MAX_VIDEO_PIXELS, check_file, too_many_pixels

# Formats that hold their own media. Playlists, manifests and image sequences name other files or addresses.
FORMATS = "mov,matroska,avi,mpegts,mpeg,mpegvideo,asf,flv,ogg,dv,mxf,gif,mp3,wav,flac,aac,aiff,amr,caf"
# A QuickTime file may say that its tracks lie in other files.
CONTAINER_OPTIONS = {"format_whitelist": FORMATS, "protocol_whitelist": "file", "enable_drefs": "0"}
DECODER_OPTIONS = {"max_pixels": str(MAX_VIDEO_PIXELS)}
STILL_PICTURES = Disposition.attached_pic | Disposition.timed_thumbnails
TRUNCATED = "The file is truncated or damaged, as after an unfinished copy or recording."


@dataclass(frozen=True)
class MediaFile:
    """An open file. Its times are seconds from the start of playback, as a player shows them."""

    container: InputContainer

    @property
    def start_time(self) -> float:
        return (self.container.start_time or 0) / av.time_base

    @property
    def audio_streams(self) -> list[av.AudioStream]:
        return [stream for stream in self.container.streams.audio if _is_playable(stream)]

    @property
    def audio_stream(self) -> av.AudioStream | None:
        return max(self.audio_streams, key=_is_default, default=None)

    @property
    def audio_channels(self) -> int:
        return stream.channels if (stream := self.audio_stream) else 0

    def seconds(self, stream: Stream, timestamp: int) -> float:
        return round(timestamp * float(stream.time_base or 0) - self.start_time, 6)

    def seek(self, seconds: float) -> None:
        """Go to a key frame near that time. In formats without an index it may be a later one."""
        self.container.seek(round((seconds + self.start_time) * av.time_base))


@dataclass(frozen=True)
class VideoFile(MediaFile):
    stream: av.VideoStream

    @property
    def rate(self) -> float:
        """Frames a second, on average."""
        return float(self.stream.average_rate or self.stream.guessed_rate or 30)


@contextmanager
def open_video(path: Path) -> Iterator[VideoFile]:
    with _open(path, "a video or a photo") as container, _errors_as_truncation():
        yield VideoFile(container, _main_stream(container))


@contextmanager
def open_media(path: Path) -> Iterator[MediaFile]:
    """For reading audio, or packets. The file need not have a video stream."""
    # FFmpeg would decode some frames of H.264, only to learn how far they are reordered.
    with _open(path, "sound in a known format", skip_frame="all") as container, _errors_as_truncation():
        yield MediaFile(container)


@contextmanager
def _errors_as_truncation() -> Iterator[None]:
    try:
        yield
    except av.FFmpegError as error:
        raise UserError(TRUNCATED) from error


def _open(path: Path, expected: str, **decoder_options: str) -> InputContainer:
    check_file(path)
    try:
        return av.open(
            f"file:{path.absolute()}",
            options=DECODER_OPTIONS | decoder_options,
            container_options=CONTAINER_OPTIONS,
            metadata_errors="replace",
        )
    except av.FFmpegError as error:
        is_truncated = _has_video_signature(path)
        raise UserError(TRUNCATED if is_truncated else f"The file is not {expected}.") from error


def _has_video_signature(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(12)
    return head[4:8] in (b"ftyp", b"mdat", b"wide") or head[:4] == b"\x1aE\xdf\xa3" or head[8:] == b"AVI "


def _main_stream(container: InputContainer) -> av.VideoStream:
    """The main video stream, skipping cover art and the stills in motion photos."""
    streams = [stream for stream in container.streams.video if not stream.disposition & STILL_PICTURES]
    if not streams:
        raise UserError("The file holds sound but no picture." if container.streams.audio else TRUNCATED)
    playable = [stream for stream in streams if stream.codec_context]
    if not playable:
        if streams[0].start_time is None:
            raise UserError(TRUNCATED)
        raise UserError("The video's codec is not supported. Export it as H.264 or HEVC.")
    stream = max(playable, key=lambda each: (each.frames != 1, _is_default(each), each.width * each.height))
    if stream.width * stream.height > MAX_VIDEO_PIXELS:
        raise too_many_pixels(MAX_VIDEO_PIXELS)
    if not stream.width:
        # FFmpeg resets the size of a frame that it refused to decode.
        raise UserError(f"{too_many_pixels(MAX_VIDEO_PIXELS)} If not, the file is truncated or damaged.")
    return stream


def _is_playable(stream: av.AudioStream) -> bool:
    return bool(stream.codec_context and stream.sample_rate and stream.channels)


def _is_default(stream: Stream) -> bool:
    return bool(stream.disposition & Disposition.default)
