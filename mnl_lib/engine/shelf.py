"""Keep the offered set exactly optimal while the indices change.

This is Newton's method, as in `best_assortment`, started from the last epoch's answer. The table
has a column for each item, with the k offered items first. At each β, the strongest waiting items
are exchanged with the weakest offered ones. Ties keep the item that is already on the shelf.

The first `near` columns are all scored at each β. In a large market the others wait in a
tournament, seated by price: their score lines are then almost parallel, and few matches turn on β.
"""

import numpy as np

from .._jit import hot, inlined
from .._validate import Floats, Ints
from ..assortment import revenue
from .ranking import TOP, from_key, next_below, padded, room_for, to_key
from .tournament import ABSENT, Line, Tree, enter, highest, new_tournament, play_all, replace

REVENUE, EPOCHS, SOLD, INDEX, SEAT = range(5)
LARGE = 512  # Above about this many items, the tournament is quicker than scoring them all.
ROUNDING = 1e-14  # Of β. Without this margin, two tied sets could take turns for ever.

# The table, the item in each column, room for keys, the tournament, and the ceiling: a β, and a
# score that no waiting item exceeds there. Scores fall as β rises, so it holds for any larger β.
Shelf = tuple[Floats, Ints, Ints, Tree, Floats]


def new_shelf(r: Floats, K: int, redraw_all: bool) -> Shelf:
    n, large = len(r), len(r) > LARGE and not redraw_all
    table = np.zeros((5, padded(n + 1)))
    table[REVENUE, :n] = r / (r.max() or 1.0)
    table[SEAT, r.argsort(kind="stable")] = np.arange(n)
    keys = np.zeros((2, room_for(K if large else n)), np.int64)
    return table, np.arange(n, dtype=np.int64), keys, new_tournament(n * large), np.zeros(2)


@inlined
def _beta(table: Floats, k: int) -> float:
    """R̄(S): what the offer would earn if the indices were true."""
    return revenue(table[REVENUE], table[INDEX], range(np.uint64(k)))


@inlined
def _score(table: Floats, place: int, beta: float) -> float:
    return (table[REVENUE, np.uint64(place)] - beta) * table[INDEX, np.uint64(place)]


@inlined
def _lowest(table: Floats, k: int, beta: float) -> float:
    lowest = np.inf
    for place in range(k):
        lowest = min(lowest, _score(table, place, beta))
    return lowest


@inlined
def _line(table: Floats, place: int, near: int) -> Line:
    """The score as a line a − β·b, for the tournament. Near items do not play."""
    r, index = table[REVENUE, place], table[INDEX, place]
    a, b = (r * index, index) if place >= near else (ABSENT, 0.0)
    return int(table[SEAT, place]), place, a, b


@inlined
def _swap(table: Floats, items: Ints, p: int, q: int) -> None:
    i, j = np.uint64(p), np.uint64(q)
    items[i], items[j] = items[j], items[i]
    for row in range(SEAT + 1):
        table[row, i], table[row, j] = table[row, j], table[row, i]


@hot
def _reseat(table: Floats, tree: Tree, p: int, q: int, near: int, beta: float) -> None:
    """The item now at q enters the tournament, and the one now at p leaves it."""
    if table[REVENUE, p] == table[REVENUE, q]:  # Each can take the other's seat.
        table[SEAT, p], table[SEAT, q] = table[SEAT, q], table[SEAT, p]
    else:
        replace(tree, _line(table, p, near), beta)
    replace(tree, _line(table, q, near), beta)


@inlined
def _exchange(shelf: Shelf, p: int, q: int, near: int, beta: float) -> None:
    """Swap the near item at place p with the item at q."""
    table, items, _, tree, _ = shelf
    _swap(table, items, p, q)
    if q >= near:
        _reseat(table, tree, p, q, near, beta)


@inlined
def shortlist(table: Floats, items: Ints, k: int, K: int) -> int:
    """Bring forward the waiting items that an index of at most 1 could put on the shelf.

    Returns how many items contend, the k on offer included. The waiting ones lose their index.
    With τ the score to beat, an item with r_i < β + τ cannot enter now. Nor can it later: β only
    rises, and τ falls no faster, since each score falls at the rate ū_i ≤ 1.
    """
    beta = _beta(table, k)
    bar = beta + (max(_lowest(table, k, beta), 0.0) if k == K else 0.0)
    m = k
    for place in range(k, len(items)):
        table[INDEX, place] = np.nan
        if table[REVENUE, place] >= bar:
            _swap(table, items, m, place)
            m += 1
    return m


@hot
def restart(shelf: Shelf, k: int, K: int, contenders: int) -> int:
    """Forget what was known of the waiting items, whose indices have changed. Returns `near`."""
    table, _, _, tree, ceiling = shelf
    ceiling[0], near = np.inf, padded(K) if len(tree) else contenders
    for place in range(len(tree) // 2):
        enter(tree, _line(table, place, near))
    play_all(tree, _beta(table, k))
    return near


@inlined
def _rank(table: Floats, keys: Ints, k: int, near: int, beta: float) -> tuple[int, int]:
    """Write the waiting items' keys, and the offered ones' reversed. Returns the top of each."""
    waiting, offered, strongest, weakest = keys[0], keys[1], 0, 0
    for place in range(padded(near)):  # A mask, since with an `if` the loop is not vectorised.
        key = to_key(waiting, place, _score(table, place, beta)) & -np.int64(place >= k)
        waiting[np.uint64(place)], strongest = key, max(strongest, key)
    for place in range(padded(k + 1)):
        key = (TOP - to_key(offered, place, _score(table, place, beta))) & -np.int64(place < k)
        offered[np.uint64(place)], weakest = key, max(weakest, key)
    return strongest, weakest


@inlined
def _make_top_k(shelf: Shelf, k: int, K: int, near: int, beta: float) -> tuple[int, bool]:
    """Exchange, add and drop items until the offer is the top K at β. Returns k, and if any did."""
    table, _, keys, tree, ceiling = shelf
    waiting, offered, moved = keys[0], keys[1], False
    while True:
        strong, weak = _rank(table, keys, k, near, beta)
        while True:
            rival, best = from_key(waiting, strong)
            if len(tree):
                far = highest(tree, beta)
                if far >= near and _score(table, far, beta) > best:
                    rival, best = far, _score(table, far, beta)
            weakest, lowest = from_key(offered, TOP - weak) if weak else (0, np.inf)
            if k < K or best <= lowest + ROUNDING * beta:
                break
            _exchange(shelf, weakest, rival, near, beta)
            weak, moved = next_below(offered, k + 1, weak), True
            if rival < near:
                strong = next_below(waiting, near, strong)
        if k < K and best > ROUNDING * beta:
            _exchange(shelf, k, rival, near, beta)
            k += 1
        elif lowest <= 0:
            k -= 1
            _exchange(shelf, weakest, k, near, beta)
        else:
            ceiling[0], ceiling[1] = np.inf if moved else beta, best
            return k, moved
        moved = True


@inlined
def reoptimise(shelf: Shelf, k: int, K: int, near: int) -> tuple[int, bool]:
    """Repeat β ← R̄(top-K set at β) until the set is optimal. Returns k, and whether it changed."""
    table, _, _, _, ceiling = shelf
    beta, changed = _beta(table, k), False
    if beta >= ceiling[0]:  # Most epochs end here, without a look at the waiting items.
        lowest = _lowest(table, k, beta)
        if lowest > 0 and ceiling[1] <= (lowest if k == K else 0.0) + ROUNDING * beta:
            return k, False
    while True:
        k, moved = _make_top_k(shelf, k, K, near, beta)
        if not moved:
            return k, changed
        changed, last, beta = True, beta, _beta(table, k)
        if beta <= last:
            return k, True
