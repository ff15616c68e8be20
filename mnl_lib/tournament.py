"""The highest of many lines a − x·b, as x drifts and single lines are replaced.

The lines play a knockout tournament. Each match also keeps the range of x over which it and all
matches below it end the same way, so a small move of x usually replays nothing.
Row 1 is the final, rows 2m and 2m+1 feed row m, and the second half of the rows are the lines.
"""

import numpy as np

from .jit import hot, inlined
from .validate import Floats

A, B, WHO, LOW, HIGH = range(5)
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
def _play(tree: Floats, match: int, x: float) -> None:
    left, right = np.uint64(2 * match), np.uint64(2 * match + 1)
    winner = left + np.uint64(height(tree, right, x) > height(tree, left, x))
    loser, row = winner ^ np.uint64(1), np.uint64(match)
    steeper = tree[winner, B] - tree[loser, B]
    crossing = (tree[winner, A] - tree[loser, A]) / steeper
    low = min(crossing, x) if steeper < 0 else -np.inf
    high = max(crossing, x) if steeper > 0 else np.inf
    tree[row, A], tree[row, B], tree[row, WHO] = tree[winner, A], tree[winner, B], tree[winner, WHO]
    tree[row, LOW] = max(low, tree[left, LOW], tree[right, LOW])
    tree[row, HIGH] = min(high, tree[left, HIGH], tree[right, HIGH])


@hot
def _replay_above(tree: Floats, row: int, x: float) -> None:
    while row > 1:
        row >>= 1
        _play(tree, row, x)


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
        _play(tree, match, x)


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
            _play(tree, match, x)
            match >>= 1


@inlined
def highest(tree: Floats, x: float) -> tuple[int, float]:
    """The highest line at x, and its height."""
    if not _stands(tree, 1, x):
        _repair(tree, x)
    return int(tree[1, WHO]), height(tree, 1, x)
