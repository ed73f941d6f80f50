"""Bidirectional similarity of pictures, on the colours of small patches."""

import cv2
import numpy as np

SIDE = 16
PATCH = 2


def colour_patches(picture: np.ndarray) -> np.ndarray:
    """One row a patch of a small copy of the RGB picture, in Lab."""
    small = cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    lab = cv2.cvtColor(small.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    across = SIDE // PATCH
    return lab.reshape(across, PATCH, across, PATCH, 3).swapaxes(1, 2).reshape(across * across, -1)


def bidirectional_distances(ones: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For every two pictures: the mean distance of a patch to its nearest in the other, both ways added."""
    lengths = (others**2).sum(axis=2)[:, :, None]
    rows = []
    for one in ones:
        squared = np.maximum(lengths + (one**2).sum(axis=1) - 2 * others @ one.T, 0)
        rows.append(sum(np.sqrt(squared.min(axis=axis)).mean(axis=1) for axis in (1, 2)))
    return np.array(rows)
