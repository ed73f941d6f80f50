"""Untitled stories from the pictures alone, for the wait while the language models work."""

from collections.abc import Sequence

import numpy as np

from compute.features.affinity import belonging
from compute.ideation.clustering import KMeansOptions, kmeans_clusters
from compute.ordering import best_order
from compute.story import MIN_CLIPS


def draft_orders(ids: Sequence[int], vectors: np.ndarray, count: int) -> list[list[int]]:
    """The most typical clips of each visual cluster, in their smoothest order. Tightest first."""
    options = KMeansOptions()
    drafts = []
    for cluster in kmeans_clusters(range(len(ids)), vectors, options.cluster_size, seed=0):
        if len(cluster) >= MIN_CLIPS:
            typicality = vectors[cluster] @ vectors[cluster].mean(axis=0)
            rows = np.array(cluster)[np.argsort(-typicality)[: options.max_clips]]
            drafts.append((rows, vectors[rows] @ vectors[rows].T))
    drafts.sort(key=lambda draft: -belonging(draft[1]).mean())
    return [
        [ids[row] for row in rows[best_order(likeness, np.zeros_like(likeness))]]
        for rows, likeness in drafts[:count]
    ]
