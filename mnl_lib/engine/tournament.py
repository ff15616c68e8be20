"""The highest of many lines a − x·b, as x drifts and single lines are replaced.

The lines play a knockout tournament. Each match also keeps the range of x over which it and all
matches below it end the same way, so a small move of x usually replays nothing.
Row 1 is the final, rows 2m and 2m+1 feed row m, and the second half of the rows are the lines.
"""

import math

import numpy as np

from .._jit import hot, inlined
from .._validate import Floats

A, B, WHO, LOW, HIGH = range(5)
Entry = tuple[float, float, float, float, float]
ABSENT = -1e300  # The height of a line that is not playing.


def new_tournament(lines: int) -> Floats:
    tree = np.zeros((2 * lines, 5))
    tree[:, A], tree[:, LOW], tree[:, HIGH] = ABSENT, -np.inf, np.inf
    tree[lines:, WHO] = np.arange(lines)
    return tree


@inlined
def height(tree: Floats, row: int, x: float) -> float:
    return tree[row, A] - x * tree[row, B]


@inlined
def _read(tree: Floats, row: int) -> Entry:
    at = np.uint64(row)
    return tree[at, A], tree[at, B], tree[at, WHO], tree[at, LOW], tree[at, HIGH]


@inlined
def _play(tree: Floats, row: int, player: Entry, x: float) -> Entry:
    """Play the entry of `row` against its neighbour; record the outcome above and return it."""
    a, b, who, low, high = player
    a2, b2, who2, low2, high2 = _read(tree, row ^ 1)
    lead = (a - x * b) - (a2 - x * b2)
    crossing, closing = (a - a2) / (b - b2), (b - b2) * math.copysign(1.0, lead)
    low = max(low, low2, min(crossing, x) if closing < 0 else -np.inf)
    high = min(high, high2, max(crossing, x) if closing > 0 else np.inf)
    # Multiplying by 0 and 1 is exact, and spares the processor a branch that it cannot predict.
    won = 0.5 + math.copysign(0.5, lead)
    a, b, who = won * a + (1 - won) * a2, won * b + (1 - won) * b2, won * who + (1 - won) * who2
    match = np.uint64(row >> 1)
    tree[match, A], tree[match, B], tree[match, WHO] = a, b, who
    tree[match, LOW], tree[match, HIGH] = low, high
    return a, b, who, low, high


@inlined
def _replay_above(tree: Floats, row: int, x: float) -> None:
    player = _read(tree, row)
    while row > 1:
        player = _play(tree, row, player, x)
        row >>= 1


@inlined
def enter(tree: Floats, line: int, a: float, b: float) -> int:
    """Set a line without playing its matches, and return its row."""
    row = len(tree) // 2 + line
    tree[row, A], tree[row, B] = a, b
    return row


@inlined
def replace(tree: Floats, line: int, a: float, b: float, x: float) -> None:
    _replay_above(tree, enter(tree, line, a, b), x)


@hot
def play_all(tree: Floats, x: float) -> None:
    for match in range(len(tree) // 2 - 1, 0, -1):
        _play(tree, 2 * match, _read(tree, 2 * match), x)


@inlined
def _stands(tree: Floats, row: int, x: float) -> bool:
    return tree[row, LOW] <= x <= tree[row, HIGH]


@hot
def _repair(tree: Floats, x: float) -> None:
    """Replay each match that no longer stands, after those that feed it."""
    match = 1
    while match:
        if not _stands(tree, 2 * match, x):
            match = 2 * match
        elif not _stands(tree, 2 * match + 1, x):
            match = 2 * match + 1
        else:
            _play(tree, 2 * match, _read(tree, 2 * match), x)
            match >>= 1


@inlined
def highest(tree: Floats, x: float) -> tuple[int, float]:
    """The highest line at x, and its height."""
    if not _stands(tree, 1, x):
        _repair(tree, x)
    return int(tree[1, WHO]), height(tree, 1, x)
