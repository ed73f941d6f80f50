"""Divides a shot into stretches that show different things, and picks the one that shows something best."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from compute.speech.transcript import TimeRange

# A stretch that is shown is widened to this, since a subject seen in one frame was there around it too.
SHORTEST_SECONDS = 3.0
# Stretches beside the best are shown with it if they are within this share of the range of scores.
NEARLY_AS_GOOD = 1 / 3
# The difference in interest between a subject and an empty view.
INTEREST_MARGIN = 0.04


class Stretch(NamedTuple):
    """From the first to the last of some consecutive frames that look alike, or to the clip's own end."""

    start: float
    end: float
    interest: float  # Higher for a subject than for an empty view, as a difference of cosines.
    picture: np.ndarray


def best_stretch(stretches: Sequence[Stretch], scores: Sequence[float], margin: float) -> Stretch | None:
    """With its neighbours that score nearly as well. None unless another scores `margin` less."""
    if not stretches or (spread := max(scores) - min(scores)) < margin:
        return None
    best = int(np.argmax(scores))
    worse = np.flatnonzero(np.less(scores, scores[best] - NEARLY_AS_GOOD * spread))
    first, stop = max(worse[worse < best] + 1, default=0), min(worse[worse > best], default=len(scores))
    start, end = stretches[first].start, stretches[stop - 1].end
    if end - start < SHORTEST_SECONDS:
        start, end = centred((start + end) / 2, SHORTEST_SECONDS, (stretches[0].start, stretches[-1].end))
    return stretches[best]._replace(start=start, end=end)


def stretch_of_interest(stretches: Sequence[Stretch]) -> Stretch | None:
    """Where there is a subject, if the clip also has an empty view."""
    return best_stretch(stretches, [stretch.interest for stretch in stretches], INTEREST_MARGIN)


def best_seconds_in(stretch: Stretch, best: TimeRange | None) -> TimeRange:
    """The clip's own if they lie inside it, and else its middle."""
    from compute.video.shots.motion import BEST_SECONDS

    if best and stretch.start <= best[0] and best[1] <= stretch.end:
        return best
    return centred((stretch.start + stretch.end) / 2, BEST_SECONDS, (stretch.start, stretch.end))


def centred(middle: float, seconds: float, limits: TimeRange) -> TimeRange:
    """A range of this length, as near to the middle as the limits allow, or else all that they hold."""
    start = max(limits[0], min(round(middle - seconds / 2, 3), limits[1] - seconds))
    return start, min(limits[1], start + seconds)
