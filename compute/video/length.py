"""How long a video really is. Headers may give no length, or promise more than the file holds."""

import av

from compute.errors import UserError
from compute.video.container import CUT_SHORT, Video
from compute.video.limits import check_seconds

TAIL_SECONDS = 10
# Muxers round lengths and count encoder delay in different ways.
SLACK_SECONDS = 0.5


def measure_length(video: Video) -> float:
    """The time at which the picture ends. This moves the read position."""
    promised = _promised_length(video)
    check_seconds(promised)
    _check_index(video)
    if promised > TAIL_SECONDS:
        video.seek(promised - TAIL_SECONDS)
    picture_end, file_end = _read_to_the_end(video)
    if not picture_end and promised > TAIL_SECONDS:
        video.seek(0)
        picture_end, file_end = _read_to_the_end(video)
    if not picture_end or file_end < promised - SLACK_SECONDS - 1 / video.rate:
        raise UserError(CUT_SHORT)
    return picture_end


def _promised_length(video: Video) -> float:
    name = video.container.format.name
    if name == "avi":
        # FFmpeg shortens a truncated AVI's duration to fit, but keeps its frame count.
        return video.seconds(video.stream, video.stream.frames)
    length = (video.container.duration or 0) / av.time_base
    # Matroska gives the time of the end, which is more than the length where the start is late.
    return length - max(0, video.origin) if name.startswith("matroska") else length


def _check_index(video: Video) -> None:
    entries = video.stream.index_entries
    if len(entries) and entries[-1].pos + entries[-1].size > (video.container.size or 0):
        raise UserError(CUT_SHORT)


def _read_to_the_end(video: Video) -> tuple[float, float]:
    """The ends of the picture and of the longest track, from timestamps alone."""
    picture_end = file_end = 0.0
    for packet in video.container.demux():
        timestamp = packet.dts if packet.pts is None else packet.pts
        if timestamp is None or packet.is_discard:
            continue
        end = video.seconds(packet.stream, timestamp + (packet.duration or 0))
        check_seconds(end)
        if packet.stream is video.stream:
            end += 0 if packet.duration else 1 / video.rate
            picture_end = max(picture_end, end)
        file_end = max(file_end, end)
    return picture_end, file_end
