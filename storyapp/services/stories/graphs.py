"""The story graph of an ideation, cut down to what a browser can draw."""

from collections import Counter
from pathlib import Path
from typing import Any

from compute.ideation.layout import lay_out
from storyapp.models import Run, Trace

MAX_NODES = 300
LINKS_PER_NODE = 8
NODE_SIZE = 64
COLOURS = 10


def graph_view(run: Run, only_cluster: str | None) -> dict[str, Any] | None:
    """Clusters are numbered from 1, largest first, and 0 holds the clips without a link."""
    trace = Trace.objects.filter(run=run).values("clusters", "links").first()
    if not trace or not trace["clusters"]:
        return None
    rows = run.collection.clips.values_list("pk", "description", "source__path")
    labels = {pk: description or Path(path).name for pk, description, path in rows}
    clusters = dict(enumerate(sorted(trace["clusters"], key=len, reverse=True), 1))
    unused = set(run.unused_clips.values_list("pk", flat=True))
    clusters[0] = sorted(unused.difference(*clusters.values()))
    strength: Counter[int] = Counter()
    for link in trace["links"]:
        strength.update({link["one"]: link["weight"], link["other"]: link["weight"]})

    shown, room = {}, MAX_NODES
    for number, cluster in clusters.items():
        ids = sorted(filter(labels.__contains__, cluster), key=lambda pk: -strength[pk])[:room]
        if ids and (only_cluster or str(number)) == str(number):
            shown[number], room = ids, room - len(ids)
    points = {
        pk: (round(x * NODE_SIZE), round(y * NODE_SIZE))
        for pk, (x, y) in lay_out(list(shown.values())).items()
    }
    titles = {pk: story.title for story in run.stories.with_current() for pk in story.edit.clip_ids}
    return {
        "nodes": [
            {
                "id": pk,
                "point": points[pk],
                "cluster": number,
                "colour": _colour(number),
                "label": labels[pk],
                "story": titles.get(pk, ""),
            }
            for number, ids in shown.items()
            for pk in ids
        ],
        "links": _strongest(trace["links"], points),
        "width": max((x for x, _ in points.values()), default=0) + NODE_SIZE,
        "height": max((y for _, y in points.values()), default=0) + NODE_SIZE,
        "clusters": [
            {"number": number, "size": len(cluster), "colour": _colour(number)}
            for number, cluster in clusters.items()
            if cluster
        ],
        "has_links": bool(trace["links"]),
        "is_cut_short": not room,
    }


def _colour(cluster_number: int) -> int | str:
    return (cluster_number - 1) % COLOURS if cluster_number else "none"


def _strongest(links: list[dict[str, Any]], points: dict[int, tuple[int, int]]) -> list[dict[str, Any]]:
    kept = []
    counts: Counter[int] = Counter()
    for link in sorted(links, key=lambda link: -link["weight"]):
        ends = (link["one"], link["other"])
        if all(end in points for end in ends) and min(counts[end] for end in ends) < LINKS_PER_NODE:
            counts.update(ends)
            kept.append({**link, "start": points[ends[0]], "end": points[ends[1]]})
    return kept
