"""Features made from random numbers, for tests of what comes after extraction."""

from pathlib import Path

import numpy as np

from compute.composition.features import ClipFeatures, Excerpt, Track
from compute.composition.method import Commission
from compute.composition.weights import SHIPPED_WEIGHTS
from compute.features.motion import MOTION_WIDTH

SEMANTIC_WIDTH = 384


def wandering_track(seed, windows=40):
    """Each window is a small step from the one before."""
    random = np.random.default_rng(seed)

    def walk(*shape):
        steps = random.standard_normal((windows, *shape), np.float32)
        return 5 * random.standard_normal(shape, np.float32) + steps.cumsum(axis=0)

    semantic = walk(SEMANTIC_WIDTH)
    semantic /= np.linalg.norm(semantic, axis=1, keepdims=True)
    video = Excerpt(Path(f"{seed}.mp4"), f"digest {seed}", 0, windows)
    return Track(video, semantic, np.exp(walk(MOTION_WIDTH) / 8) / 100, walk(4, 12))


def unrelated_clips(count, seed=0):
    return [wandering_track([seed, index], 3).as_clip() for index in range(count)]


def clip(semantic=(1, 0), motion=(0,) * MOTION_WIDTH, dynamics=0.0):
    """It closes as it opens."""
    return ClipFeatures(
        np.array([semantic] * 2, float), np.array([motion] * 2), np.zeros((2, 4, 12)), dynamics
    )


def commission(clips, seed=0):
    return Commission(range(len(clips)), clips, SHIPPED_WEIGHTS, seed)
