"""Sets of clips to be ordered, with what is known of the right answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from compute.composition.features import ClipFeatures, Track

FEWEST_PIECES, MOST_PIECES = 4, 10
MOST_CASES_A_VIDEO = 8
VIDEOS_A_MIX = 5


@dataclass(frozen=True)
class Case:
    """`clips` are in the order of shooting. Cases of one `source` are not independent."""

    source: str
    clips: Sequence[ClipFeatures]
    belong_together: dict[tuple[int, int], bool]
    has_true_order: bool = False


def cut_up(track: Track, span: int, gap: int) -> Iterator[Case]:
    """Pieces of `span` windows, `gap` apart, from several starting points. Neighbours belong together."""
    count = min(MOST_PIECES, (len(track) + gap) // (span + gap))
    if count < FEWEST_PIECES:
        return
    slack = len(track) + gap - count * (span + gap)
    together = {(one, other): other == one + 1 for one, other in combinations(range(count), 2)}
    for first in np.unique(np.linspace(0, slack, MOST_CASES_A_VIDEO).round().astype(int)):
        starts = first + np.arange(count) * (span + gap)
        pieces = [track[start : start + span].as_clip() for start in starts]
        yield Case(track.video.digest, pieces, together, has_true_order=True)


def mixed(tracks: Sequence[Track], span: int, random: np.random.Generator) -> Iterator[Case]:
    """The first and last piece of each of several videos. Pieces of one video belong together."""
    if len(tracks) < 2:
        return
    for group in np.array_split(random.permutation(len(tracks)), max(1, len(tracks) // VIDEOS_A_MIX)):
        pieces = []
        for track in (tracks[index] for index in group):
            length = min(span, len(track) // 3)
            pieces += [track[:length].as_clip(), track[-length:].as_clip()]
        together = {
            (one, other): one // 2 == other // 2 for one, other in combinations(range(len(pieces)), 2)
        }
        yield Case(tracks[group[0]].video.digest, pieces, together)
