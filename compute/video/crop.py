"""Crops a picture before it is scaled and converted, so that the rest of it costs no time."""

import math
from dataclasses import replace

import av

from compute.video.filters import filtered
from compute.video.picture import Display, Picture

# The left, top, width and height, in fractions of a picture.
Box = tuple[float, float, float, float]

# Chroma may be stored for only every fourth pixel.
ALIGNMENT = 4
# Scaling reads pixels around those that it keeps.
MARGIN = 8


def cropped_around(picture: Picture, box: Box) -> tuple[Picture, Box]:
    """A part of the picture that holds the box, and where in the picture that part is. No pixel is copied."""
    frame, display = picture.frame, picture.display
    across, down, wide, high = _transposed(_flipped(box, display), display)
    (left, width), (top, height) = _range(across, wide, frame.width), _range(down, high, frame.height)
    stored = left / frame.width, top / frame.height, width / frame.width, height / frame.height
    place = _flipped(_transposed(stored, display), display)
    size = max(1, round(picture.size[0] * place[2])), max(1, round(picture.size[1] * place[3]))
    return replace(picture, frame=_cropped(frame, f"{width}:{height}:{left}:{top}"), size=size), place


def _range(start: float, length: float, pixels: int) -> tuple[int, int]:
    """Its length does not depend on its start, so that a pan needs no new scaler for each frame."""
    first = max(0, int(start * pixels) - MARGIN) // ALIGNMENT * ALIGNMENT
    wanted = math.ceil((length * pixels + 2 * MARGIN) / ALIGNMENT + 1) * ALIGNMENT
    return first, min(wanted, pixels - first)


def _flipped(box: Box, display: Display) -> Box:
    left, top, width, height = box
    is_mirrored, is_upside_down = display.flip_code in (1, -1), display.flip_code in (0, -1)
    return 1 - left - width if is_mirrored else left, 1 - top - height if is_upside_down else top, *box[2:]


def _transposed(box: Box, display: Display) -> Box:
    return (box[1], box[0], box[3], box[2]) if display.is_transposed else box


def _cropped(frame: av.VideoFrame, region: str) -> av.VideoFrame:
    graph = av.filter.Graph()
    graph.threads = 1
    source = graph.add(
        "buffer",
        video_size=f"{frame.width}x{frame.height}",
        pix_fmt=frame.format.name,
        time_base="1/1",
        colorspace=str(int(frame.colorspace)),
        range=str(int(frame.color_range)),
    )
    graph.link_nodes(source, graph.add("crop", f"{region}:exact=1"), graph.add("buffersink")).configure()
    [part] = filtered([frame], graph)
    return part
