"""A good order of any number of clips, and the best one of a few."""

import numpy as np

from compute.ordering import MAX_ITEMS, best_order

STRETCH = 8
MOST_PASSES = 4


def searched_order(cuts: np.ndarray, places: np.ndarray) -> list[int]:
    """Seeks the highest sum of `cuts[a, b]` over neighbours and `places[item, position]`.

    Exact up to MAX_ITEMS. Beyond, overlapping stretches of a first guess are each put in their best order.
    """
    count = len(cuts)
    if count <= MAX_ITEMS:
        return best_order(cuts, places)
    guesses = [_greedy(cuts, places), np.argsort(places[:, -1] - places[:, 0], kind="stable").tolist()]
    order = max(guesses, key=lambda guess: merit(guess, cuts, places))
    for _ in range(MOST_PASSES):
        before = list(order)
        for start in [*range(0, count - STRETCH, STRETCH // 2), count - STRETCH]:
            order[start : start + STRETCH] = _best_stretch(order, start, cuts, places)
        if order == before:
            break
    return order


def merit(order: list[int], cuts: np.ndarray, places: np.ndarray) -> float:
    return float(cuts[order[:-1], order[1:]].sum() + places[order, range(len(order))].sum())


def _greedy(cuts: np.ndarray, places: np.ndarray) -> list[int]:
    remaining = list(range(len(cuts)))
    order = [remaining.pop(int(places[:, 0].argmax()))]
    while remaining:
        gains = cuts[order[-1], remaining] + places[remaining, len(order)]
        order.append(remaining.pop(int(gains.argmax())))
    return order


def _best_stretch(order: list[int], start: int, cuts: np.ndarray, places: np.ndarray) -> list[int]:
    stop = start + STRETCH
    items = order[start:stop]
    own_places = places[items, start:stop]
    # The cuts into and out of the stretch depend only on who takes its first and last place.
    if start > 0:
        own_places[:, 0] += cuts[order[start - 1], items]
    if stop < len(order):
        own_places[:, -1] += cuts[items, order[stop]]
    return [items[index] for index in best_order(cuts[np.ix_(items, items)], own_places)]
