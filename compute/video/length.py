"""How long a video really is. Headers may give no length, or promise more than the file holds."""

from dataclasses import dataclass

import av

from compute.errors import UserError
from compute.video.container import CUT_SHORT, Video
from compute.video.limits import check_seconds

TAIL_SECONDS = 3
# Muxers round lengths and count encoder delay in different ways.
SLACK_SECONDS = 0.5
# MP4 is checked against its index instead, and the length of other formats is only FFmpeg's estimate.
FORMATS_THAT_STATE_A_LENGTH = ("matroska,webm", "avi", "flv", "mxf")


@dataclass
class _Ends:
    last_frame: float | None = None
    picture: float = 0.0
    any_track: float = 0.0


def measure_length(video: Video) -> float:
    """The time at which the picture ends. This moves the read position."""
    promised = _promised_length(video)
    check_seconds(promised)
    _check_index(video)
    is_long = promised > TAIL_SECONDS
    ends = _read_to_the_end(video, promised - TAIL_SECONDS if is_long else None)
    if is_long and ends.last_frame is None:
        ends = _read_to_the_end(video, 0)
    is_short_of_promise = ends.any_track < promised - SLACK_SECONDS - 1 / video.rate
    is_stated = video.container.format.name in FORMATS_THAT_STATE_A_LENGTH
    if ends.last_frame is None or (is_stated and is_short_of_promise):
        raise UserError(CUT_SHORT)
    # An edit list may end the film part of the way through its last frame.
    return promised if ends.last_frame + 0.005 < promised < ends.picture else ends.picture


def _promised_length(video: Video) -> float:
    name = video.container.format.name
    if name == "avi":
        # FFmpeg shortens a truncated AVI's duration to fit, but keeps its frame count.
        return video.seconds(video.stream, video.stream.frames)
    length = (video.container.duration or 0) / av.time_base
    # These give the time of the end, which is more than the length where the start is late.
    return length - max(0, video.origin) if name in ("matroska,webm", "flv") else length


def _check_index(video: Video) -> None:
    entries = video.stream.index_entries
    if len(entries) and entries[-1].pos + entries[-1].size > (video.container.size or 0):
        raise UserError(CUT_SHORT)


def _read_to_the_end(video: Video, start: float | None) -> _Ends:
    """Read timestamps only, without decoding."""
    if start is not None:
        video.seek(start)
    ends = _Ends()
    for packet in video.container.demux():
        timestamp = packet.dts if packet.pts is None else packet.pts
        if timestamp is None or packet.is_discard:
            continue
        begins, end = (video.seconds(packet.stream, timestamp + more) for more in (0, packet.duration or 0))
        ends.any_track = max(ends.any_track, end)
        if packet.stream is video.stream and (ends.last_frame is None or begins >= ends.last_frame):
            ends.last_frame, ends.picture = begins, end if end > begins else begins + 1 / video.rate
            check_seconds(ends.picture)
    return ends
