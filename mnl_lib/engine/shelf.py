"""Keep the offered set exactly optimal while the indices change.

This is Newton's method, as in `best_assortment`, started from the last epoch's answer. The table
has a column for each item, with the k offered items first. The others wait in a tournament of
score lines, so confirming that the set is still the top K costs O(K), and an exchange
O(K + log n). Ties keep the item that is already on the shelf.

Items are seated in the tournament in order of price. Close rivals of similar price have almost
parallel lines, so a move of β upsets few of the early matches.
"""

import numpy as np

from .._jit import hot, inlined
from .._validate import Floats, Ints
from ..assortment import revenue
from .tournament import ABSENT, Line, Tree, enter, highest, play_all, replace

REVENUE, EPOCHS, SOLD, INDEX, SEAT = range(5)


def new_table(r: Floats) -> Floats:
    table = np.zeros((5, len(r)))
    table[REVENUE] = r / (r.max() or 1.0)
    table[SEAT, r.argsort(kind="stable")] = np.arange(len(r))
    return table


@inlined
def _line(table: Floats, place: int) -> tuple[float, float]:
    """The score (r_i − β)ū_i, as a line a − β·b."""
    return table[REVENUE, place] * table[INDEX, place], table[INDEX, place]


@inlined
def _score(table: Floats, place: int, beta: float) -> float:
    a, b = _line(table, place)
    return a - beta * b


@inlined
def _lowest(table: Floats, k: int, beta: float) -> tuple[int, float]:
    """The place of the weakest item on offer, and its score."""
    weakest, lowest = 0.0, np.inf
    for place in range(k):
        score = _score(table, place, beta)
        weakest = max(weakest, float(place) if score <= lowest else 0.0)  # Needs no branch.
        lowest = min(lowest, score)
    return int(weakest), lowest


@inlined
def _swap(table: Floats, items: Ints, p: int, q: int) -> None:
    items[p], items[q] = items[q], items[p]
    for row in range(SEAT):
        table[row, p], table[row, q] = table[row, q], table[row, p]


@inlined
def _entry(table: Floats, place: int, k: int) -> Line:
    """What the tournament knows of a place. Items on offer do not play."""
    a, b = _line(table, place) if place >= k else (ABSENT, 0.0)
    return int(table[SEAT, place]), place, a, b


@inlined
def _exchange(table: Floats, items: Ints, tree: Tree, p: int, q: int, k: int, beta: float) -> None:
    """Swap the item at place p, where nothing plays, with the one at q."""
    _swap(table, items, p, q)
    if table[REVENUE, p] != table[REVENUE, q]:  # Else each can take the other's seat.
        table[SEAT, p], table[SEAT, q] = table[SEAT, q], table[SEAT, p]
        replace(tree, _entry(table, p, k), beta)
    replace(tree, _entry(table, q, k), beta)


@inlined
def shortlist(table: Floats, items: Ints, k: int, K: int) -> int:
    """Bring forward the waiting items that an index of at most 1 could put on the shelf.

    Returns how many items contend, the k on offer included. The waiting ones lose their index.
    With τ the score to beat, an item with r_i < β + τ cannot enter now. Nor can it later: β only
    rises, and τ falls no faster, since each score falls at the rate ū_i ≤ 1.
    """
    beta = revenue(table[REVENUE], table[INDEX], range(k))
    bar = beta + (max(_lowest(table, k, beta)[1], 0.0) if k == K else 0.0)
    m = k
    for place in range(k, len(items)):
        table[INDEX, place] = np.nan
        if table[REVENUE, place] >= bar:
            _swap(table, items, m, place)
            m += 1
    for place in range(m):
        table[SEAT, place] = place
    return m


@hot
def restart_tournament(table: Floats, tree: Tree, k: int) -> None:
    """Start the tournament afresh, after the waiting items' indices have changed."""
    for place in range(len(tree) // 2):
        enter(tree, _entry(table, place, k))
    play_all(tree, revenue(table[REVENUE], table[INDEX], range(k)))


@inlined
def _is_top_k(table: Floats, tree: Tree, k: int, K: int, beta: float) -> bool:
    lowest = _lowest(table, k, beta)[1]
    rounding = 1e-14 * beta  # Without it, two tied sets could take turns for ever.
    return lowest > 0 and highest(tree, beta)[1] <= (lowest if k == K else 0.0) + rounding


@inlined
def _make_top_k(table: Floats, items: Ints, tree: Tree, k: int, K: int, beta: float) -> int:
    """Add, exchange and drop items until the offered ones are the top K at β. Returns k."""
    while True:
        rival, best = highest(tree, beta)
        if best > 0 and k < K:
            k += 1
            _exchange(table, items, tree, k - 1, rival, k, beta)
            replace(tree, _entry(table, k - 1, k), beta)  # An item was playing there.
            continue
        weakest, lowest = _lowest(table, k, beta)
        if lowest > 0 and best <= lowest:
            return k
        if best > 0:
            _exchange(table, items, tree, weakest, rival, k, beta)
        else:
            k -= 1
            _exchange(table, items, tree, weakest, k, k, beta)


@inlined
def reoptimise(table: Floats, items: Ints, tree: Tree, k: int, K: int) -> tuple[int, bool]:
    """Repeat β ← R̄(top-K set at β) until the set is optimal. Returns k, and whether it changed."""
    last = -1.0
    while True:
        beta = revenue(table[REVENUE], table[INDEX], range(k))
        if beta <= last or _is_top_k(table, tree, k, K, beta):
            return k, last >= 0
        k, last = _make_top_k(table, items, tree, k, K, beta), beta
