"""Keep the offered set exactly optimal while the indices change.

This is Newton's method, as in `best_assortment`, started from the last epoch's answer. The table
has a column for each item, with the k offered items first. The others wait in a tournament of
score lines, so confirming that the set is still the top K costs O(K), and an exchange
O(K + log n). Ties keep the item that is already on the shelf.
"""

import numpy as np

from .._jit import hot, inlined
from .._validate import Floats, Ints
from ..assortment import revenue
from .tournament import ABSENT, enter, highest, play_all, replace

REVENUE, EPOCHS, SOLD, INDEX = range(4)


@inlined
def _line(table: Floats, place: int) -> tuple[float, float]:
    """The score (r_i − β)ū_i, as a line a − β·b."""
    return table[REVENUE, place] * table[INDEX, place], table[INDEX, place]


@inlined
def _score(table: Floats, place: int, beta: float) -> float:
    a, b = _line(table, place)
    return a - beta * b


@inlined
def _lowest_score(table: Floats, k: int, beta: float) -> float:
    lowest = np.inf
    for place in range(k):
        lowest = min(lowest, _score(table, place, beta))
    return lowest


@inlined
def _swap(table: Floats, items: Ints, p: int, q: int) -> None:
    items[p], items[q] = items[q], items[p]
    for row in range(4):
        table[row, p], table[row, q] = table[row, q], table[row, p]


@inlined
def _send_back(table: Floats, tree: Floats, place: int, beta: float) -> None:
    a, b = _line(table, place)
    replace(tree, place, a, b, beta)


@hot
def restart_tournament(table: Floats, tree: Floats, k: int) -> None:
    """Start the tournament afresh, after the waiting items' indices have changed."""
    for place in range(table.shape[1]):
        a, b = _line(table, place) if place >= k else (ABSENT, 0.0)
        enter(tree, place, a, b)
    play_all(tree, revenue(table[REVENUE], table[INDEX], range(k)))


@inlined
def is_optimal(table: Floats, tree: Floats, k: int, K: int) -> bool:
    """Is the offered set the top K at its own revenue β?"""
    beta = revenue(table[REVENUE], table[INDEX], range(k))
    lowest = _lowest_score(table, k, beta)
    rounding = 1e-14 * beta  # Without it, two tied sets could take turns for ever.
    return lowest > 0 and highest(tree, beta)[1] <= (lowest if k == K else 0.0) + rounding


@inlined
def _make_top_k(table: Floats, items: Ints, tree: Floats, k: int, K: int, beta: float) -> int:
    """Add, exchange and drop items until the offered ones are the top K at β. Returns k."""
    while True:
        rival, best = highest(tree, beta)
        if best > 0 and k < K:
            _swap(table, items, k, rival)
            _send_back(table, tree, rival, beta)
            replace(tree, k, ABSENT, 0.0, beta)
            k += 1
            continue
        lowest = _lowest_score(table, k, beta)
        if lowest > 0 and best <= lowest:
            return k
        weakest = 0
        for place in range(k):
            weakest = max(weakest, place * (_score(table, place, beta) == lowest))
        if best > 0:
            _swap(table, items, weakest, rival)
            _send_back(table, tree, rival, beta)
        else:
            k -= 1
            _swap(table, items, weakest, k)
            _send_back(table, tree, k, beta)


@hot
def reoptimise(table: Floats, items: Ints, tree: Floats, k: int, K: int) -> int:
    """Repeat β ← R̄(top-K set at β) until the set is optimal. Returns its size."""
    last, beta = -1.0, revenue(table[REVENUE], table[INDEX], range(k))
    while beta > last:
        k = _make_top_k(table, items, tree, k, K, beta)
        last, beta = beta, revenue(table[REVENUE], table[INDEX], range(k))
    return k
