"""Finds clips that repeat another: copies at another size or quality, trims, bursts of photos.

Embeddings alone would join two views of one waterfall, and layout alone any two horizons, so both must agree.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import cache

import numpy as np
from PIL import Image

LAYOUT_SIDE = 16
# Pairs of least embedding cosine and least layout correlation. Heavy compression moves the embedding
# and leaves the layout, so a closer layout makes up for a lower cosine.
THRESHOLDS = ((0.90, 0.92), (0.85, 0.97), (0.80, 0.995))


def find_duplicates(
    vectors: np.ndarray, files: Sequence[Hashable], frames_of: Callable[[int], Sequence[Image.Image]]
) -> dict[int, int]:
    """Map each repeat's index to the earlier clip that it repeats, so give the clips best first.

    `vectors` has a unit row a clip. Clips of one file never repeat each other: they are different moments,
    however still the camera. `frames_of` is asked only about clips with a close embedding.
    """
    layouts = cache(lambda index: np.stack([_layout(frame) for frame in frames_of(index)]))
    least_cosine = min(cosine for cosine, _ in THRESHOLDS)
    repeats: dict[int, int] = {}
    for index, vector in enumerate(vectors):
        cosines = vectors[:index] @ vector
        close = np.flatnonzero(cosines >= least_cosine)
        for other in close[np.argsort(-cosines[close], kind="stable")].tolist():
            if other in repeats or files[other] == files[index]:
                continue
            correlation = (layouts(index) @ layouts(other).T).max()
            if any(cosines[other] >= cosine and correlation >= layout for cosine, layout in THRESHOLDS):
                repeats[index] = other
                break
    return repeats


def _layout(frame: Image.Image) -> np.ndarray:
    """Where the light and colour lie, whatever the exposure: unit length, or zero for a flat picture."""
    cells = np.asarray(
        frame.convert("RGB").resize((LAYOUT_SIDE, LAYOUT_SIDE), Image.Resampling.BOX), np.float32
    )
    centred = (cells - cells.mean(axis=(0, 1))).ravel()
    return centred / (np.linalg.norm(centred) or 1)
