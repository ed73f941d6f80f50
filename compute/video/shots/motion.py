"""Camera shake, and the best few seconds of a shot."""

from collections.abc import Sequence

import cv2
import numpy as np

from compute.video.shots.samples import Sample

STEPS_PER_SECOND = 30
# Movement slower than this is the camera being aimed.
SMOOTHING_SECONDS = 0.12
# The distance from the smooth path, in frame sides, that is typical of very shaky footage.
SHAKE_THRESHOLD = 0.0105
MIN_SHAKE_SECONDS = 0.7
# Shake turns back within this time.
REVERSAL_SECONDS = 0.5
BEST_SECONDS = 4.0
# Change beyond this, in levels a second, earns no higher score.
MAX_ACTIVITY = 60.0


def is_shaky(samples: Sequence[Sample]) -> bool:
    is_long_enough = samples[-1].start - samples[0].start >= MIN_SHAKE_SECONDS
    return is_long_enough and float(np.median(_shake(samples, _steps(samples)))) > SHAKE_THRESHOLD


def best_seconds(samples: Sequence[Sample], start: float, end: float) -> tuple[float, float]:
    """The range with the best sharpness, steadiness and activity, with a bias to the middle."""
    steps, width = _steps(samples), round(BEST_SECONDS * STEPS_PER_SECOND)
    if end - start <= BEST_SECONDS + 1:
        return start, end
    if len(steps) <= width:
        return start, start + BEST_SECONDS
    times = np.array([sample.start for sample in samples])
    detail = np.interp(steps, times, [np.sqrt(sample.detail.mean()) for sample in samples])
    rates = [sample.change for sample in samples[1:]] / np.diff(times)
    # Change adds up to less between key frames than frame by frame, so the two are not compared.
    is_skipped = np.array([sample.is_skipped for sample in samples[1:]])
    counted = is_skipped if 2 * is_skipped.sum() > len(rates) else ~is_skipped
    activity = np.interp(steps, times[1:][counted], rates[counted])
    score = (
        2 * detail / (detail.max() + 1)
        + np.minimum(activity, MAX_ACTIVITY) / (min(np.percentile(activity, 90), MAX_ACTIVITY) + 5) / 2
        - np.minimum(_shake(samples, steps) / SHAKE_THRESHOLD, 2)
        - 0.2 * np.linspace(-1, 1, len(steps)) ** 2
    )
    best = steps[np.convolve(score, np.ones(width), "valid").argmax()]
    best_start = max(start, min(round(float(best), 3), end - BEST_SECONDS))
    return best_start, min(end, best_start + BEST_SECONDS)


def _steps(samples: Sequence[Sample]) -> np.ndarray:
    return np.arange(samples[0].start, samples[-1].start, 1 / STEPS_PER_SECOND)


def _shake(samples: Sequence[Sample], steps: np.ndarray) -> np.ndarray:
    """How far the camera is from its own smoothed path at each step, as far as it goes to and fro."""
    times = [sample.start for sample in samples]
    shifted = np.cumsum([sample.shift for sample in samples], axis=0, dtype=float)
    jitter = path = np.column_stack([np.interp(steps, times, axis) for axis in shifted.T])
    # One pass leaves a trace of a pan that starts or stops; the second removes it.
    for _ in range(2):
        jitter = jitter - _smoothed(jitter)
    # A pan after a subject speeds up and slows down, but does not turn back.
    moves, window = np.diff(path, axis=0, prepend=path[:1]), (1, round(REVERSAL_SECONDS * STEPS_PER_SECOND))
    forward, back = (
        cv2.boxFilter(np.maximum(way, 0), -1, window, normalize=False) for way in (moves, -moves)
    )
    return np.hypot(*np.minimum(np.abs(jitter), np.minimum(forward, back) / 2).T)


def _smoothed(path: np.ndarray) -> np.ndarray:
    """The ends are mirrored through their points, so that a pan does not seem to turn there."""
    sigma = SMOOTHING_SECONDS * STEPS_PER_SECOND
    reach = round(4 * sigma)
    padded = np.pad(path, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    return cv2.GaussianBlur(padded, (1, 0), 0, sigmaY=sigma)[reach:-reach]
