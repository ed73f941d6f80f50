"""Which charts an analysis has."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from compute.report.drawing.chart import PERCENT_TICKS, Chart, CurveChart, IntervalChart, ShareChart
from compute.report.judge_tables import people_and_judges
from compute.report.share_tables import against_each
from compute.report.shared_tables import STAR
from compute.stats.design.settings import Scale
from compute.stats.results import Analysis

MAX_SERIES = 9
MAX_GROUPS = 12
MAX_PANELS = 12
# With more points than this, a row for each item is too tall to read.
MAX_ITEM_POINTS = 48


def figures(analysis: Analysis) -> list[list[Chart]]:
    """Each figure as its panels, one for each criterion."""
    if not analysis.n:
        return []
    drawn = [
        replace(chart, title=analysis.labelled_title(chart.title), axis=analysis.labelled_title(chart.axis))
        for chart in (_of_votes(analysis) if analysis.answers.are_votes else _of_ratings(analysis))
    ]
    return [list(panels) for _, panels in groupby(drawn, lambda chart: chart.key)]


def _of_ratings(analysis: Analysis) -> Iterator[Chart]:
    means, scales = people_and_judges(analysis), analysis.options.scales
    common_scale, series = next(iter(scales.values()), None), means["judge"].unique().tolist()
    criteria = analysis.headline_first("means")["criterion"].unique()
    for name in criteria[:MAX_PANELS]:
        rows, scale = means[means["criterion"] == name], scales.get(name, common_scale)
        ticks = _ticks(means if analysis.one_scale else rows, "mean", scale)
        texts = "Mean ratings", "Lines are 95% confidence intervals.", "Mean rating"
        chart = IntervalChart("means", *texts, ticks, name * (len(criteria) > 1), series)
        yield chart.with_points(rows, "method", "judge", "mean")
    videos = analysis.headline("videos").sort_values("mean", ascending=False)
    if len(analysis.methods) == 1 < len(videos):
        ticks = _ticks(videos, "mean", scales.get(analysis.criterion, common_scale))
        texts = "Mean rating of each video", "Lines are 95% confidence intervals.", "Mean rating"
        chart = IntervalChart("videos", *texts, ticks, series=analysis.methods)
        yield chart.with_points(videos, "item", "method", "mean")


def _of_votes(analysis: Analysis) -> Iterator[Chart]:
    shares = against_each(analysis, "shares")
    caption = f"Shares of the votes between the two. {STAR} marks p < 0.05 after Holm's adjustment."
    outcomes = [f"{analysis.focus} preferred", "tie", "other preferred"]
    for panel, rows in _panels(analysis, shares):
        title = f"Preference for {analysis.focus} over each other method"
        yield ShareChart("shares", title, caption, "Votes (%)", PERCENT_TICKS, panel, outcomes).with_shares(
            rows
        )
    scores, own = people_and_judges(analysis), analysis["bradley_terry"]
    for group in range(1, min(own["group"].max(), MAX_GROUPS) + 1):
        key, title = (f"-{group}", f", group {group}") if own["group"].max() > 1 else ("", "")
        members = own.loc[own["group"] == group, ["criterion", "method"]]
        rows = scores.merge(members)
        texts = f"Bradley-Terry scores{title}", "Lines are 95% confidence intervals.", "Log strength"
        ticks, series = _ticks(rows, "score", None), rows["judge"].unique().tolist()
        for panel, shown in _panels(analysis, rows):
            chart = IntervalChart(f"bradley-terry{key}", *texts, ticks, panel, series)
            yield chart.with_points(shown, "method", "judge", "score")
        if len(analysis["preferences"]):
            yield from _preferences(analysis, analysis["preferences"].merge(members), key, title)


def _preferences(analysis: Analysis, rows: pd.DataFrame, key: str, title: str) -> Iterator[Chart]:
    rows = analysis.focus_first(rows)
    series, items = rows["method"].unique().tolist()[:MAX_SERIES], rows["item"].nunique()
    rows = rows[rows["method"].isin(series)]
    rows = rows.assign(**{name: 100 * rows[name] for name in ("share", "ci_low", "ci_high")})
    names = f"preferences{key}", f"Preference per item{title}"
    for panel, shown in _panels(analysis, rows) if items > 1 else ():
        if items * len(series) <= MAX_ITEM_POINTS:
            caption = "The share of its votes that each method won, with 95% confidence intervals."
            chart = IntervalChart(*names, caption, "Votes won (%)", PERCENT_TICKS, panel, series)
            yield chart.with_points(shown, "item", "method", "share")
        else:
            caption = (
                f"The share of its votes that each method won on each of the {items:,} items, sorted for "
                f"each method from its best item to its worst."
            )
            yield CurveChart(
                *names, caption, "Items, best first (%)", PERCENT_TICKS, panel, series
            ).with_curves(shown)


def _panels(analysis: Analysis, rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """The rows of each criterion, under a label where there are several."""
    for name in analysis.criteria[:MAX_PANELS] if len(rows) else ():
        if len(own := rows[rows["criterion"] == name]):
            yield name * (len(analysis.criteria) > 1), own


def _ticks(frame: pd.DataFrame, value: str, scale: Scale | None) -> list[float]:
    """The points of a short rating scale, or else round numbers that take in the scale or the intervals."""
    if scale and scale[1] - scale[0] in range(3, 11):
        return np.arange(scale[0], scale[1] + 0.5).tolist()
    values = frame[[value, "ci_low", "ci_high"]].to_numpy(float)
    low, high = scale or (np.nanmin(values), np.nanmax(values))
    if high - low < 1e-9:
        low, high = low - 1, high + 1
    # Adding 0 turns -0.0 into 0.0.
    return (np.round(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high), 9) + 0).tolist()
