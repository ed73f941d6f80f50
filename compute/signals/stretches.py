"""What a video clip shows from its start to its end. A clip that is the same throughout has no stretches."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from compute.asset import Asset
from compute.features.stretches import Stretch
from compute.progress import batches
from compute.signals.picture import PICTURE, embed_frames
from compute.signals.quality import QUALITY
from compute.signals.signal import Codec, Signal, SignalContext, When
from compute.video.frames import FRAME_SIDE, frame_times

if TYPE_CHECKING:
    from PIL import Image

SUBJECT_PHRASES = ["a photo of a person", "a photo of people", "a photo of an animal", "a photo of a vehicle"]
EMPTY_PHRASE = "an empty view with nobody in it"
# A shorter clip is known by its middle frame.
SHORTEST_SECONDS = 3.0
# A shorter clip is known by every other stored frame.
SHORT_SECONDS = 5.0
# The stored frames of a longer clip are too far apart, so it is decoded again for this many.
LONG_SECONDS = 12.5
LONG_FRAME_COUNT = 9
# A frame is embedded if its novelty beside every embedded one reaches this.
MIN_NOVELTY = 20
# The model sees the same thing in frames with this cosine.
SAME_COSINE = 0.93
BATCH_SIZE = 16
STAGE = "Looking through clips"


def compute(assets: Sequence[Asset], context: SignalContext) -> Iterator[list[list[Stretch]]]:
    for batch in batches(assets, BATCH_SIZE, STAGE, context.progress):
        yield [_stretches(asset, context) for asset in batch]


def _stretches(asset: Asset, context: SignalContext) -> list[Stretch]:
    if asset.is_photo or asset.excerpt.seconds < SHORTEST_SECONDS:
        return []
    times, frames = _frames(asset)
    pictures, labels = _distinct_pictures(frames, PICTURE.of(asset), partial(embed_frames, context=context))
    if len(pictures) == 1:
        return []
    cosines = pictures @ context.embed_phrases([EMPTY_PHRASE, *SUBJECT_PHRASES]).T
    interest = (cosines[:, 1:].max(axis=1) - cosines[:, 0]).tolist()
    starts, ends = [asset.excerpt.start, *times[1:]], [*times[:-1], asset.excerpt.end]
    runs = [(label, list(run)) for label, run in groupby(range(len(labels)), labels.__getitem__)]
    return [Stretch(starts[run[0]], ends[run[-1]], interest[label], pictures[label]) for label, run in runs]


def _frames(asset: Asset) -> tuple[list[float], list["Image.Image"]]:
    from PIL import Image

    from compute.video.decode import pictures_at, read_pictures
    from compute.video.key_frames import suspected_cuts

    excerpt, step = asset.excerpt, 2 if asset.excerpt.seconds < SHORT_SECONDS else 1
    if excerpt.seconds > LONG_SECONDS and suspected_cuts(excerpt.path) is None:
        times = frame_times(excerpt.start, excerpt.end, LONG_FRAME_COUNT)
        with closing(read_pictures(excerpt.path, times[0], fast=True)) as pictures:
            return times, [picture.image(FRAME_SIDE) for picture in pictures_at(pictures, times)]
    times = frame_times(excerpt.start, excerpt.end)[::step]
    frames: list[Image.Image] = list(map(Image.open, asset.frames[::step]))
    return (
        _with_key_frames(excerpt.path, times, frames) if excerpt.seconds > LONG_SECONDS else (times, frames)
    )


def _with_key_frames(
    path: Path, times: list[float], frames: list["Image.Image"]
) -> tuple[list[float], list["Image.Image"]]:
    """Adds one between each two, since a large video is too slow to decode again."""
    from compute.video.decode import read_key_pictures

    found = [(times[0], frames[0])]
    for (earlier, later), (before, after) in zip(pairwise(times), pairwise(frames), strict=True):
        start = earlier + (later - earlier) / 3
        with closing(read_key_pictures(path, start)) as pictures:
            key = next(pictures, None)
        # The middle frame must stay in the middle.
        found += [(key.start, key.image(FRAME_SIDE)) if key and key.start < later else (start, before)]
        found += [(later, after)]
    return [time for time, _ in found], [frame for _, frame in found]


def _distinct_pictures(
    frames: Sequence["Image.Image"], middle: np.ndarray, embed: Callable[[list["Image.Image"]], np.ndarray]
) -> tuple[np.ndarray, list[int]]:
    """The embeddings, and which of them stands for each frame.

    The most novel frame is embedded next. If the model sees nothing new even there, the rest are spared.
    """
    from compute.features.novelty import novelty, patches

    looks = list(map(patches, frames))
    pictures, distances = [middle], [[novelty(look, looks[len(looks) // 2]) for look in looks]]
    while (nearest := np.min(distances, axis=0)).max() >= MIN_NOVELTY:
        novel = int(nearest.argmax())
        [picture] = embed([frames[novel]])
        if (np.array(pictures) @ picture).max() >= SAME_COSINE:
            break
        pictures.append(picture)
        distances.append([novelty(look, looks[novel]) for look in looks])
    return np.array(pictures), np.argmin(distances, axis=0).tolist()


def _row_type(width: int) -> np.dtype:
    return np.dtype([("start", "<f8"), ("end", "<f8"), ("interest", "<f8"), ("picture", "<f4", (width,))])


def _encode(stretches: list[Stretch]) -> bytes:
    """The pictures' width, then the rows. A search decodes thousands, for which npz is too slow."""
    if not stretches:
        return b""
    width = len(stretches[0].picture)
    return width.to_bytes(4) + np.array(stretches, _row_type(width)).tobytes()


def _decode(data: bytes) -> list[Stretch]:
    if not data:
        return []
    return [
        Stretch(*row) for row in np.frombuffer(data, _row_type(int.from_bytes(data[:4])), offset=4).tolist()
    ]


SIGNAL = STRETCHES = Signal(
    "stretches",
    version=2,
    when=When.INGEST,
    stage=STAGE,
    compute=compute,
    codec=Codec(_encode, _decode),
    needs=[PICTURE],
    # Rating a clip again resets its best seconds, which this signal must then move again.
    parameters=QUALITY.recipe,
)


def all_pictures(middle: np.ndarray, stretches: Sequence[Stretch]) -> np.ndarray:
    """Unit rows for all that a clip shows, its middle frame first."""
    return np.array([middle, *(stretch.picture for stretch in stretches)])
