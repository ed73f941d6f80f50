"""Where to draw the story graph's clips: each cluster a disc, its best connected clips in the middle."""

import math
from collections.abc import Sequence

GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
# In widths of a thumbnail. A sunflower spiral with this pitch keeps neighbours more than one width apart.
PITCH = 0.8
MARGIN = 0.9

Point = tuple[float, float]


def lay_out(groups: Sequence[Sequence[int]]) -> dict[int, Point]:
    """A point for each id. The discs stand in rows that fill a landscape page."""
    radii = [PITCH * math.sqrt(len(group)) + MARGIN for group in groups]
    row_width = math.sqrt(2 * sum((2 * radius) ** 2 for radius in radii))
    points = {}
    left = top = row_height = 0.0
    for group, radius in zip(groups, radii, strict=True):
        if left and left + 2 * radius > row_width:
            left, top, row_height = 0, top + row_height, 0
        for step, clip_id in enumerate(group):
            reach, angle = PITCH * math.sqrt(step + 0.5), step * GOLDEN_ANGLE
            points[clip_id] = (
                left + radius + reach * math.cos(angle),
                top + radius + reach * math.sin(angle),
            )
        left, row_height = left + 2 * radius, max(row_height, 2 * radius)
    return points
