"""Divides footage into episodes: runs of clips with no long break, which are never part of two events."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from compute.arc.events.event import Event, in_shooting_order, shooting_order
from compute.arc.events.folders import given_name
from compute.asset import Asset
from compute.capture.record import HOUR
from compute.story import MIN_CLIPS

LONGEST_BREAK = 5 * HOUR
# Where the person put what follows into another named folder, a shorter break will do.
BREAK_BETWEEN_FOLDERS = HOUR
FEWEST_UNDATED = 6
# The mean cosine between pictures: 0.54 for unrelated stock clips, and 0.67 or more in personal albums.
ONE_SUBJECT = 0.6
# How far neighbours in name order must be more alike than any two pictures, in standard errors.
IN_SEQUENCE = 3.0


def dated_episodes(clips: Sequence[Asset]) -> list[Event]:
    """In order of time."""
    runs: list[list[Asset]] = []
    for clip in in_shooting_order(clip for clip in clips if clip.filmed_at is not None):
        if runs and not _is_break(runs[-1][-1], clip):
            runs[-1].append(clip)
        else:
            runs.append([clip])
    return [Event(run) for run in runs if not _is_export(run)]


def _is_break(before: Asset, after: Asset) -> bool:
    gap = (after.filmed_at or 0) - (before.filmed_at or 0)
    if not BREAK_BETWEEN_FOLDERS < gap <= LONGEST_BREAK:
        return gap > LONGEST_BREAK
    one, other = (given_name(clip.excerpt.path.parent.name) for clip in (before, after))
    return bool(one and other and one != other)


def _is_export(run: Sequence[Asset]) -> bool:
    """Videos converted in a batch bear the time of that, closer together than they could be shot."""
    files = [(a, b) for a, b in pairwise(run) if a.excerpt.digest != b.excerpt.digest]
    overlaps = [
        not a.is_photo and (b.filmed_at or 0) < (a.filmed_at or 0) + a.excerpt.seconds - 1 for a, b in files
    ]
    return (
        len(files) >= FEWEST_UNDATED
        and sum(overlaps) > len(files) / 2
        and all(clip.has_time_of_day and not clip.place for clip in run)
    )


def undated_episodes(clips: Sequence[Asset]) -> Iterator[Event]:
    """Each folder's numbered files, where their pictures bear out that the numbers are an order."""
    series = defaultdict(list)
    for clip in sorted(clips, key=lambda clip: shooting_order(clip)[1:]):
        path = clip.excerpt.path
        series[path.parent, _prefix(path.stem)].append(clip)
    for (_, prefix), run in series.items():
        if len(run) >= FEWEST_UNDATED and _is_one_event(event := Event(run), is_numbered=prefix is not None):
            yield event


def _prefix(stem: str) -> str | None:
    """What stands before the file's number."""
    found = re.match(r"\D*(?=\d)", stem.casefold())
    return found[0] if found else None


def _is_one_event(event: Event, *, is_numbered: bool) -> bool:
    if event.file_count == 1:
        return True
    if not is_numbered or event.file_count < MIN_CLIPS:
        return False
    # One clip of each file, since the shots of one file always resemble each other.
    rows = list({clip.excerpt.digest: row for row, clip in enumerate(event.clips)}.values())
    vectors = event.vectors[rows]
    sample = vectors[:: max(1, len(vectors) // 300)]
    pairs = (sample @ sample.T)[np.triu_indices(len(sample), 1)]
    neighbours = (vectors[1:] * vectors[:-1]).sum(axis=1)
    is_in_sequence = (neighbours.mean() - pairs.mean()) * np.sqrt(len(neighbours)) > IN_SEQUENCE * pairs.std()
    # Stock videos are often numbered too, and grouped by subject, so videos must pass both tests.
    is_photos = sum(clip.is_photo for clip in event.clips) > len(event.clips) / 2
    return bool((any if is_photos else all)([is_in_sequence, pairs.mean() >= ONE_SUBJECT]))
