from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from compute.ideation.method import Edge

REASONS_KEPT = 3


def merged_links(edges: Sequence[Edge]) -> list[dict[str, Any]]:
    """One link a pair of clips, with the weights of both directions added and its first few reasons."""
    by_pair = defaultdict(list)
    for edge in edges:
        by_pair[min(edge.first, edge.second), max(edge.first, edge.second)].append(edge)
    return [
        {
            "one": one,
            "other": other,
            "weight": sum(edge.weight for edge in group),
            "reasons": [
                {"first": edge.first, "second": edge.second, "text": edge.reason}
                for edge in group[:REASONS_KEPT]
            ],
        }
        for (one, other), group in sorted(by_pair.items())
    ]
