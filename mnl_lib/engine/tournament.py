"""The highest of many lines a − x·b, as x drifts and single lines are replaced.

The lines play a knockout tournament. Each match also keeps the range of x over which it and all
matches below it end the same way, so a small move of x replays only a few.
Row 1 is the final, rows 2m and 2m+1 feed row m, and the second half of the rows are the lines.
No branch depends on who wins, since the processor could not predict it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._jit import hot, inlined

ROW = np.dtype(
    [
        ("a", np.float64),  # The line that won is a − x·b, and its number is `who`.
        ("low", np.float64),  # It wins from x = low to x = high.
        ("b", np.float64),
        ("high", np.float64),
        ("who", np.int64),
        ("to_replay", np.uint64),  # Room for a list of matches.
    ],
    align=True,
)
Tree = NDArray[np.void]
Line = tuple[int, int, float, float]  # Its seat in the first round, its number, a and b.
Standing = tuple[float, float, float]  # The height of a winner at x, and its range.
ONE = np.uint64(1)  # Unsigned rows spare numba its test for a negative index.
ABSENT = -1e300  # The height of a line that is not playing.


def new_tournament(lines: int) -> Tree:
    tree = np.zeros(2 * lines, ROW)
    tree["a"], tree["low"], tree["high"] = ABSENT, -np.inf, np.inf
    return tree


@inlined
def _standing(tree: Tree, row: Any, x: float) -> Standing:
    return tree[row]["a"] - x * tree[row]["b"], tree[row]["low"], tree[row]["high"]


@inlined
def _play(tree: Tree, row: Any, standing: Standing, x: float) -> Standing:
    """Play `row` against its neighbour, and record the outcome in the row above."""
    (height, low, high), (height2, low2, high2) = standing, _standing(tree, row ^ ONE, x)
    best = row ^ np.uint64(height < height2)
    match, winner, loser = tree[row >> ONE], tree[best], tree[best ^ ONE]
    closing = winner["b"] - loser["b"]
    crossing = x + abs(height - height2) / closing
    low = max(low, max(low2, crossing if closing < 0 else -np.inf))
    high = min(high, min(high2, crossing if closing > 0 else np.inf))
    match["a"], match["b"], match["who"] = winner["a"], winner["b"], winner["who"]
    match["low"], match["high"] = low, high
    return max(height, height2), low, high


@inlined
def _play_match(tree: Tree, match: Any, x: float) -> None:
    row = np.uint64(match) << ONE
    _play(tree, row, _standing(tree, row, x), x)


@inlined
def enter(tree: Tree, line: Line) -> Any:
    """Seat a line without playing its matches, and return its row."""
    seat, who, a, b = line
    row = np.uint64(len(tree) // 2 + seat)
    at = tree[row]
    at["a"], at["b"], at["who"], at["low"], at["high"] = a, b, who, -np.inf, np.inf
    return row


@inlined
def replace(tree: Tree, line: Line, x: float) -> None:
    row = enter(tree, line)
    standing = _standing(tree, row, x)
    while row > ONE:
        standing = _play(tree, row, standing, x)
        row >>= ONE


@hot
def play_all(tree: Tree, x: float) -> None:
    for match in range(len(tree) // 2 - 1, 0, -1):
        _play_match(tree, match, x)


@inlined
def _has_lapsed(tree: Tree, row: Any, x: float) -> bool:
    return (x < tree[row]["low"]) | (x > tree[row]["high"])


@hot
def _repair(tree: Tree, x: float) -> None:
    """List the matches that no longer stand, from the final down, and replay them upwards."""
    tree[0]["to_replay"], seen, listed = ONE, np.uint64(0), ONE
    while seen < listed:
        left = tree[seen]["to_replay"] << ONE
        for row in (left, left + ONE):
            tree[listed]["to_replay"] = row
            listed += np.uint64(_has_lapsed(tree, row, x))
        seen += ONE
    while listed:
        listed -= ONE
        _play_match(tree, tree[listed]["to_replay"], x)


@inlined
def highest(tree: Tree, x: float) -> int:
    """The number of the highest line at x."""
    if _has_lapsed(tree, ONE, x):
        _repair(tree, x)
    return tree[1]["who"]
