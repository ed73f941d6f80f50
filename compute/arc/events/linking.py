"""Links dated episodes into trips and projects. Gaps are judged by the album's rhythm and content."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from compute.arc.events.event import Event
from compute.capture.record import DAY, HOUR

OVERNIGHT = 40 * HOUR
# A trip of several days may hold a few without pictures.
LONGEST_REST = 4 * DAY
LONGEST_TRIP = 45 * DAY
# With pictures on this share of its days, an album has unrelated events on neighbouring days.
EVERYDAY_SHARE = 0.2
HOME_KILOMETRES = 25
FEWEST_EPISODES_AT_HOME = 8
EARTH_RADIUS = 6371
# A project may rest for this long, or for some times its album's usual gap, up to the second.
PROJECT_REST = (60 * DAY, 180 * DAY)
USUAL_GAPS = 4
PROJECT_SHARE = 0.5
# How well one episode's pictures must match another's, in cosine.
RELATED, SAME_SUBJECT = 0.68, 0.78
MOST_COMPARED = 30
NEAREST_PROJECT_EPISODES = 8
# Where a project is this share of an album, the few pictures around it are of it too.
MAIN_PROJECT_SHARE = 0.7
FEW_CLIPS = 5


class Linker:
    def __init__(self, episodes: Sequence[Event], project_shares: Sequence[float]) -> None:
        """The episodes are in order of time. Each has the share of its pictures that show a project."""
        self.episodes = episodes
        self.starts, self.ends = (
            np.array([getattr(each, end) for each in episodes]) for end in ("start", "end")
        )
        self.is_project = np.array(project_shares) >= PROJECT_SHARE
        self.sets = DisjointSet(range(len(episodes)))

    def events(self) -> list[Event]:
        self._link_trips()
        self._link_projects()
        groups = sorted(map(sorted, self.sets.subsets()))
        return [Event([clip for at in group for clip in self.episodes[at].clips]) for group in groups]

    def _link_trips(self) -> None:
        neighbours = [pair for pair in pairwise(range(len(self.episodes))) if self._may_be_one_trip(*pair)]
        for one, other in neighbours:
            if self._gap(one, other) <= OVERNIGHT:
                self.sets.merge(one, other)
        for one, other in neighbours:
            is_several_days = max(map(self.sets.subset_size, (one, other))) > 1
            if is_several_days and self._gap(one, other) <= LONGEST_REST:
                self.sets.merge(one, other)

    def _may_be_one_trip(self, one: int, other: int) -> bool:
        if self._gap(one, other) > LONGEST_REST or self._is_at_home[[one, other]].any():
            return False
        is_away = self._is_at_home.any() and not np.isnan(self._positions[[one, other]]).any()
        return is_away or not self._is_everyday or self._likeness(one, other) >= RELATED

    def _link_projects(self) -> None:
        for one, other in self._project_pairs():
            least = RELATED if self.is_project[[one, other]].all() else SAME_SUBJECT
            if not self.sets.connected(one, other) and self._likeness(one, other) >= least:
                self.sets.merge(one, other)
        sizes = np.array([len(each.clips) for each in self.episodes])
        main = sorted(max(self.sets.subsets(), key=lambda group: sizes[list(group)].sum()))
        if self.is_project[main].any() and sizes[main].sum() >= MAIN_PROJECT_SHARE * sizes.sum():
            first, last = self.starts[main[0]] - PROJECT_REST[0], self.ends[main[-1]] + PROJECT_REST[0]
            for at in np.flatnonzero((self.starts >= first) & (self.ends <= last)).tolist():
                if sizes[list(self.sets.subset(at))].sum() <= FEW_CLIPS:
                    self.sets.merge(main[0], at)

    def _project_pairs(self) -> Iterator[tuple[int, int]]:
        projects = np.flatnonzero(self.is_project)
        gaps = self.starts[1:] - self.ends[:-1]
        # One gap says nothing about a rhythm.
        rest = np.clip(USUAL_GAPS * np.median(gaps), *PROJECT_REST) if len(gaps) > 2 else PROJECT_REST[0]
        for one, start in enumerate(self.starts):
            for other in projects[
                np.argsort(np.abs(self.starts[projects] - start))[:NEAREST_PROJECT_EPISODES]
            ]:
                if one != other and self._gap(*sorted((one, other))) <= rest:
                    yield one, int(other)

    def _gap(self, one: int, other: int) -> float:
        return float(self.starts[other] - self.ends[one])

    def _likeness(self, one: int, other: int) -> float:
        """How near the smaller episode's pictures come to their best matches in the larger."""
        vectors = (self.episodes[at].vectors for at in (one, other))
        smaller, larger = sorted((each[:: 1 + len(each) // MOST_COMPARED] for each in vectors), key=len)
        return float((smaller @ larger.T).max(axis=1).mean())

    @cached_property
    def _is_everyday(self) -> bool:
        span = self.ends.max() - self.starts.min()
        return span > LONGEST_TRIP and len(np.unique(self.starts // DAY)) > EVERYDAY_SHARE * span / DAY

    @cached_property
    def _positions(self) -> np.ndarray:
        """Of each episode's middle clip with a position, as a unit vector, or NaN."""
        angles = np.full((len(self.episodes), 2), np.nan)
        for at, episode in enumerate(self.episodes):
            if places := [clip.place for clip in episode.clips if clip.place]:
                angles[at] = np.radians(
                    [places[len(places) // 2].latitude, places[len(places) // 2].longitude]
                )
        north, east = angles.T
        return np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])

    @cached_property
    def _is_at_home(self) -> np.ndarray:
        """Home is where most episodes are, if they are many and spread over longer than a trip."""
        is_near = self._positions @ self._positions.T > np.cos(HOME_KILOMETRES / EARTH_RADIUS)
        home = is_near[is_near.sum(axis=1).argmax()]
        is_home = home.sum() >= FEWEST_EPISODES_AT_HOME and np.ptp(self.starts[home]) > LONGEST_TRIP
        return home & is_home
