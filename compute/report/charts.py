"""Charts as data. Each sets estimates and their intervals on one axis; page and figure draw the same one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from compute.report import rating_tables, vote_tables
from compute.report.wording import estimate, method_name
from compute.stats.results import Analysis

MAX_ROWS = 40
MAX_SERIES = 9
MAX_GROUPS = 12


@dataclass(frozen=True)
class Point:
    series: int
    value: float
    # The interval, cut to the axis. Both equal the value where there is none.
    low: float
    high: float
    text: str


@dataclass(frozen=True)
class Chart:
    key: str
    title: str
    axis: str
    ticks: list[float]
    series: list[str]
    rows: dict[str, list[Point]]


def charts(analysis: Analysis) -> list[Chart]:
    if not analysis.n:
        return []
    return _of_votes(analysis) if analysis.answers.are_votes else _of_ratings(analysis)


def _of_ratings(analysis: Analysis) -> list[Chart]:
    means, scales = rating_tables.beside_people(analysis), analysis.options.scales
    shared = _ticks(means, "mean", next(iter(scales.values()), None))
    criteria = dict.fromkeys([analysis.criterion, *analysis["means"]["criterion"]])
    found = []
    for number, name in enumerate(criteria, 1):
        rows = means[means["criterion"] == name]
        ticks = shared if analysis.one_scale else _ticks(rows, "mean", scales.get(name))
        found.append(_chart(f"means-{number}", name, "Mean rating", ticks, rows, "method", "judge", "mean"))
    videos = analysis.headline("videos").sort_values("mean", ascending=False)
    if len(analysis.headline("means")) == 1 < len(videos):
        ticks = _ticks(videos, "mean", scales.get(analysis.criterion))
        found.append(
            _chart(
                "videos",
                f"Videos: {analysis.criterion}",
                "Mean rating",
                ticks,
                videos,
                "item",
                "method",
                "mean",
            )
        )
    return found


def _of_votes(analysis: Analysis) -> list[Chart]:
    scores, preferences = vote_tables.beside_people(analysis), analysis["preferences"]
    groups = analysis["bradley_terry"].groupby("group")["method"]
    found = []
    for group, methods in list(groups)[:MAX_GROUPS]:
        key, title = (f"-{group}", f", group {group}") if len(groups) > 1 else ("", "")
        rows = scores[scores["method"].isin(methods)]
        ticks = _ticks(rows, "score", None)
        found.append(
            _chart(
                f"bradley-terry{key}",
                f"Bradley-Terry scores{title}",
                "Log strength",
                ticks,
                rows,
                "method",
                "judge",
                "score",
            )
        )
        rows = (
            preferences[preferences["method"].isin(methods.head(MAX_SERIES))]
            if len(preferences)
            else preferences
        )
        if len(rows) and rows["item"].nunique() > 1:
            found.append(
                _chart(
                    f"preferences{key}",
                    f"Preference per clip set{title}",
                    "Share of votes won",
                    [0, 0.25, 0.5, 0.75, 1],
                    rows,
                    "item",
                    "method",
                    "share",
                )
            )
    return found


def _ticks(frame: pd.DataFrame, field: str, scale: tuple[float, float] | None) -> list[float]:
    values = frame[[field, "ci_low", "ci_high"]].to_numpy(float)
    low, high = scale or (np.nanmin(values), np.nanmax(values))
    if high - low < 1e-9:
        low, high = low - 1, high + 1
    return (MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high).round(9) + 0).tolist()


def _chart(
    key: str, title: str, axis: str, ticks: list[float], frame: pd.DataFrame, down: str, by: str, field: str
) -> Chart:
    labels, series = frame[down].unique().tolist(), frame[by].unique().tolist()
    rows: dict[str, list[Point]] = {}
    for row in frame[frame[down].isin(labels[:MAX_ROWS])].itertuples():
        value = getattr(row, field)
        low, high = np.nan_to_num([row.ci_low, row.ci_high], nan=value).clip(ticks[0], ticks[-1])
        point = Point(series.index(getattr(row, by)), value, low, high, estimate(row, field))
        rows.setdefault(method_name(getattr(row, down)), []).append(point)
    if len(labels) > MAX_ROWS:
        title += f" (first {MAX_ROWS} of {len(labels):,})"
    return Chart(key, title, f"{axis}, with 95% interval", ticks, series, rows)
