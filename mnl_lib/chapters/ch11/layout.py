"""Where each claim stands on the map, and the path of each arrow. The arrows are the ledger's."""

from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..._validate import Floats
from ...claims import LEDGER, dependants

ROW, HALF_HEIGHT = 0.475, 0.125  # Inches, as are all positions.


class Place(NamedTuple):
    x: float
    row: int
    name: str = ""  # A shortcut shows only its id.

    @property
    def y(self) -> float:
        return -self.row * ROW

    @property
    def half_width(self) -> float:
        return 0.565 if self.name else 0.22


# fmt: off
_ROWS: list[list[tuple[Any, ...]]] = [
    [("F1", 0.6, "algorithm"), ("F2", 1.79, "regret"),
     ("N2", 3.0, "the fit"), ("M1", 4.32, "shares"), ("M3", 5.64, "ratios"),
     ("C2", 6.9, "lower tail"), ("C1", 8.12, "upper tail"), ("C3", 9.35, "exponent")],
    [("N1", 0.65, "naive"), ("M2", 2.05, "revenue"), ("L2", 3.3, "the clue"),
     ("E1", 4.75, "length"), ("E2", 6.05, "count"), ("X2", 7.02), ("C4", 8.0, "small Δ"),
     ("C5", 9.35, "large Δ")],
    [("S1", 0.65, "scores"), ("M4", 1.87, "one more"), ("L1", 3.17, "the loss"), ("X8", 4.37),
     ("E3", 5.5, "moments"), ("E5", 6.72, "i.i.d."), ("X5", 7.7), ("C6", 8.68, "distance")],
    [("S2", 0.65, "top K"), ("S6", 1.97, "shape"), ("L3", 3.36, "the floor"),
     ("E4", 5.5, "pairs"), ("X3", 6.5), ("C7", 7.7, "band"), ("X4", 8.58)],
    [("S3", 0.65, "bisection"), ("S4", 1.97, "crossings"), ("X6", 6.68), ("C9", 7.7, "event G"),
     ("C8", 9.35, "radius")],
    [("X1", 0.65), ("S5", 1.97, "Newton")],
    [("X7", 0.92), ("P1", 1.97, "optimism"), ("P2", 3.32, "earnings"), ("P4", 7.0, "width")],
    [("P3", 3.32, "one gap")],
    [("X9", 3.0), ("P5", 4.02, "epochs"), ("P6", 5.5, "the sum")],
    [("P7", 4.75, "theorem"), ("X10", 5.8)],
    [("B2", 3.3, "KL index"), ("B1", 4.75, "sharper"), ("B3", 6.2, "lazy")],
]
# fmt: on
PLACES = {id: Place(x, row, *name) for row, boxes in enumerate(_ROWS) for id, x, *name in boxes}

# Where a long arrow crosses each row on its way, to pass between the boxes.
LANES = {
    ("M1", "P5"): [4.02] * 7,
    ("M2", "P2"): [2.52, 2.66, 2.66, 2.66],
    ("S2", "S5"): [1.31],
    ("L2", "L3"): [3.84],
    ("E1", "P3"): [4.75] * 5,
} | {(a, b): [x] for a in ("C8", "C9") for b, x in (("P1", 3.32), ("P2", 3.32), ("P4", 7.0))}


@cache
def links() -> list[tuple[str, str]]:
    """(support, claim), less those that a longer chain implies. A shortcut gets its nearest one."""
    found = []
    for id, claim in LEDGER.items():
        if claim.is_shortcut:
            here = PLACES[id]
            away = {p: np.hypot(PLACES[p].x - here.x, PLACES[p].y - here.y) for p in claim.rests_on}
            found.append((min(away, key=away.__getitem__), id))
        else:
            implied = {p for p in claim.rests_on if set(dependants(p)) & set(claim.rests_on)}
            found += [(p, id) for p in claim.rests_on if p not in implied]
    return found


@cache
def path(source: str, target: str) -> Floats:
    """Points along an arrow: straight within a row, and otherwise in downward curves."""
    a, b = PLACES[source], PLACES[target]
    if a.row == b.row:
        side = np.sign(b.x - a.x)
        return np.array([[a.x + side * a.half_width, a.y], [b.x - side * b.half_width, b.y]])
    stops = [(a.x, a.y - HALF_HEIGHT)]
    for row, x in enumerate(LANES.get((source, target), []), a.row + 1):
        stops += [(x, -row * ROW + HALF_HEIGHT), (x, -row * ROW - HALF_HEIGHT)]
    stops += [(b.x, b.y + HALF_HEIGHT + 0.05), (b.x, b.y + HALF_HEIGHT)]
    t = np.linspace(0, 1, 24)[:, None]
    ease = np.hstack([3 * t**2 - 2 * t**3, 1.8 * t - 2.4 * t**2 + 1.6 * t**3])
    return np.vstack([p + (q - p) * ease for p, q in pairwise(np.array(stops))])
