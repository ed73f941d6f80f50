"""Decodes a file's frames for thumbnails, model input, previews and renders."""

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, groupby
from pathlib import Path

import av
from PIL import Image

from compute.errors import UserError
from compute.video.container import DECODER_OPTIONS, TRUNCATED, VideoFile, open_video
from compute.video.filters import filtered
from compute.video.photo import is_photo, read_photo
from compute.video.picture import Display, Picture
from compute.video.shown import with_shown

# Times are rounded on their way through containers and databases.
TIME_SLACK = 0.001
# Below this rate every frame is needed to follow the motion.
MIN_RATE_TO_SKIP_FRAMES = 20
# Frames from a fast decode are scaled down, which hides block edges from this size up.
MIN_PIXELS_TO_SKIP_DEBLOCKING = 1280 * 720
FAST_OPTIONS = {"skip_loop_filter": "all", "flags2": "+fast"}
# The decoders that can start and stop skipping frames at any packet.
FRAME_SKIPPING_DECODERS = ("h264", "hevc", "mpeg1video", "mpeg2video")
# FFmpeg's numbers for the field orders of interlaced video.
INTERLACED = (2, 3, 4, 5)
# A skipped frame still occupies a frame thread, so one thread per core leaves the cores half idle.
MAX_FAST_THREADS = 16
MAX_BUFFERED_PIXELS = 8 * 3840 * 2160
# For smaller frames, a further thread costs more than it saves.
PIXELS_A_THREAD = 1280 * 720
MAX_CONSECUTIVE_BAD_PACKETS = 15
MAX_BACKWARD_JUMP_SECONDS = 1.0
# For a picture nearer than this, decoding on is quicker than seeking.
SEEK_BEYOND_SECONDS = 3


def read_pictures(
    path: Path, start: float = 0.0, *, fast: bool = False, threads: int = 0, only_at: Sequence[float] = ()
) -> Generator[Picture, None, None]:
    """Yield a video's pictures in order, from the one that shows at `start`.

    `fast` skips non-reference frames, which are about half of the frames in most files.
    `only_at` skips those of them that show at none of these ascending times.
    Without a number of threads, FFmpeg chooses one.
    """
    preroll = 0.0
    while True:
        with open_video(path) as video:
            useful = math.ceil(video.stream.width * video.stream.height / PIXELS_A_THREAD)
            video.stream.thread_count = threads if fast else min(threads, useful)
            is_from_start = start - preroll <= 0
            if not is_from_start:
                video.seek(start - preroll + TIME_SLACK)
            pictures = _pictures(video, _frames(video, math.inf if fast else start - 0.5, only_at))
            first = next(pictures, None)
            if first and (is_from_start or first.start <= start + TIME_SLACK):
                yield from _from_time(start, first, pictures)
                return
        if is_from_start:
            raise UserError(TRUNCATED)
        preroll = 4 * preroll + 1


def read_key_pictures(path: Path, start: float) -> Generator[Picture, None, None]:
    """Yield the pictures of the key frames from `start` on, as a fast read decodes them."""
    with open_video(path) as video:
        if start > 0:
            video.seek(start + TIME_SLACK)
        yield from _pictures(video, _key_frames(video, start))


def pictures_at(pictures: Iterator[Picture], times: Iterable[float]) -> Iterator[Picture]:
    """The picture that shows at each of the ascending times. The first and last are held beyond the ends."""
    shown, following = next(pictures), next(pictures, None)
    for time in times:
        while following and following.start <= time + TIME_SLACK:
            shown, following = following, next(pictures, None)
        yield shown


def frames_at(path: Path, times: Sequence[float], long_side: int) -> list[Image.Image]:
    """RGB images, in the order of `times`, no larger than `long_side`."""
    if is_photo(path):
        return [read_photo(path, long_side)] * len(times)
    images = {}
    for group in _seek_groups(sorted(set(times))):
        with closing(read_pictures(path, group[0], only_at=group)) as pictures:
            for time, picture in zip(group, pictures_at(pictures, group), strict=True):
                images[time] = picture.image(long_side)
    return [images[time] for time in times]


def _seek_groups(times: list[float]) -> list[list[float]]:
    groups: list[list[float]] = []
    for time in times:
        if not groups or time - groups[-1][-1] > SEEK_BEYOND_SECONDS:
            groups.append([])
        groups[-1].append(time)
    return groups


def _from_time(start: float, shown: Picture, later: Iterator[Picture]) -> Iterator[Picture]:
    for picture in later:
        if picture.start > start + TIME_SLACK:
            return chain([shown, picture], later)
        shown = picture
    return iter([shown])


def _pictures(video: VideoFile, frames: Iterator[av.VideoFrame]) -> Iterator[Picture]:
    display, last, default_duration = None, None, 1 / video.rate
    for frame in _deinterlaced(frames):
        display = display or Display.of(video.stream, frame)
        start = (last.end if last else 0) if frame.pts is None else round(frame.time - video.start_time, 6)
        if last and start < last.start - MAX_BACKWARD_JUMP_SECONDS:
            raise UserError("The file is several recordings joined end to end. Add them one by one.")
        length = frame.duration * float(frame.time_base or 0) or default_duration
        last = Picture.of(frame, display, start, start + length)
        yield last


def _frames(video: VideoFile, skip_until: float, only_at: Sequence[float]) -> Iterator[av.VideoFrame]:
    decoder = video.stream.codec_context
    decoder.thread_type, decoder.options = "AUTO", dict(DECODER_OPTIONS)
    # AVI stores no times, only the order of decoding.
    is_timed_by_order = video.container.format.name == "avi" and decoder.has_b_frames
    can_skip = (
        decoder.name in FRAME_SKIPPING_DECODERS
        and video.rate >= MIN_RATE_TO_SKIP_FRAMES
        and not is_timed_by_order
    )
    pixels = decoder.width * decoder.height
    if skip_until == math.inf and pixels >= MIN_PIXELS_TO_SKIP_DEBLOCKING:
        decoder.options |= FAST_OPTIONS
        if not decoder.thread_count:
            decoder.thread_count = max(2, min(MAX_FAST_THREADS, MAX_BUFFERED_PIXELS // pixels))
    bad_packets = 0
    for packet, is_needed in _packets(video, skip_until, only_at):
        decoder.skip_frame = "NONREF" if can_skip and not is_needed else "DEFAULT"
        try:
            frames, bad_packets = decoder.decode(packet), 0
        except av.InvalidDataError:
            # Players skip a corrupt packet too.
            frames, bad_packets = [], bad_packets + 1
            if bad_packets > MAX_CONSECUTIVE_BAD_PACKETS:
                raise
        for frame in frames:
            if is_timed_by_order:
                frame.pts = None if frame.dts is None else frame.dts - decoder.reorder_depth
            frame.time_base = video.stream.time_base
            yield frame


def _packets(
    video: VideoFile, skip_until: float, only_at: Sequence[float]
) -> Iterator[tuple[av.Packet, bool]]:
    """Each with whether its frame is needed. Deinterlacing needs a frame's neighbours too."""
    packets = video.container.demux(video.stream)
    if only_at and video.stream.codec_context.field_order not in INTERLACED:
        return with_shown(video, packets, [time + TIME_SLACK for time in only_at])
    return (
        (each, each.pts is None or video.seconds(video.stream, each.pts) >= skip_until) for each in packets
    )


def _key_frames(video: VideoFile, start: float) -> Iterator[av.VideoFrame]:
    decoder = video.stream.codec_context
    decoder.thread_type, decoder.options = "SLICE", DECODER_OPTIONS | FAST_OPTIONS
    # Asked to discard the other packets itself, the MP4 demuxer gives these the wrong times.
    for packet in video.container.demux(video.stream):
        if not packet.is_keyframe or video.seconds(video.stream, packet.pts or 0) < start - TIME_SLACK:
            continue
        # Each alone, since a decoder that misses the frames between them loses their order.
        with suppress(av.InvalidDataError):
            for frame in [*decoder.decode(packet), *decoder.decode(None)]:
                frame.time_base = video.stream.time_base
                yield frame
        decoder.flush_buffers()


def _deinterlaced(frames: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    for _, run in groupby(frames, lambda frame: (frame.interlaced_frame, frame.width, frame.height)):
        yield from _deinterlaced_run(run)


def _deinterlaced_run(frames: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    first = next(frames)
    run = chain([first], frames)
    return filtered(run, _deinterlacer(first)) if first.interlaced_frame else run


def _deinterlacer(frame: av.VideoFrame) -> av.filter.Graph:
    graph = av.filter.Graph()
    source = graph.add_buffer(
        width=frame.width, height=frame.height, format=frame.format, time_base=frame.time_base
    )
    graph.link_nodes(source, graph.add("bwdif", mode="send_frame"), graph.add("buffersink")).configure()
    return graph
