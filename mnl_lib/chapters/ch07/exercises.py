"""Chapter 7's exercise checks."""

import numpy as np

from ... import bounds
from ...ui import Function, Number, OneOf
from ..shared.bakery import SHOP

_WINDOW = [0, 1, 2]
_GAP, _U = SHOP.best.revenue - SHOP.revenue(_WINDOW), float(SHOP.u[_WINDOW].sum())

cost_of_an_epoch = Number(
    (1 + _U) * _GAP,
    "The epoch has 1.8 customers on average, and each of them costs the same gap.",
    {
        _GAP: "That is the cost of one customer. How many does an epoch have on average?",
        _U * _GAP: "The customer who buys nothing saw the wrong window too. Count her.",
        4 * _GAP: "K + 1 only bounds the mean length. Use the utilities of these three cakes.",
        3 - _U: "That is P3's bound on D while every index is 1. D itself uses no index.",
    },
    tolerance=0.02,
)

every_good_run = OneOf(
    {"A", "C"},
    "Those two follow from (∗∗) by algebra. The others compare a random sum with its mean.",
    {
        "ABC": "B is P5 without its expectation. A run of long epochs breaks it.",
        "ACD": "D fails if many customers leave: each adds U, which can pass 1.",
        "ABCD": "G limits the estimates. It does not give an epoch its mean length.",
        "A": "A is one of them. Does the proof of P6 take an expectation anywhere?",
        "C": "C is one of them. Does the proof of P1 take an expectation anywhere?",
    },
)


def _total_width(u: float, N: int, L: float) -> float:
    return float(bounds.width(u, np.arange(N), L).sum())


total_width = Function(
    _total_width,
    "P6 replaces exactly this sum by 1 + 2A√(LuN) + BL(1 + ln T).",
    {
        lambda u, N, L: bounds.width(u, np.arange(1, N + 1), L).sum(): (
            "An epoch's index uses only the epochs before it, so m runs from 0 to N − 1."
        ),
        lambda u, N, L: _total_width(u, N, L) - 1: "The first epoch, with no data, adds 1.",
        lambda u, N, L: _total_width(u, N + 1, L): "That is one epoch too many: stop at m = N − 1.",
        lambda u, N, L: np.minimum(bounds.width(u, np.arange(N), L), 1).sum(): (
            "True, no item is overrated by more than 1. But P4's widths are not capped."
        ),
        lambda u, N, L: sum(bounds.B * L / m for m in range(N)): (
            "In its first epoch the item has no data, so there is no z. That width is 1."
        ),
        lambda u, N, L: N * bounds.width(u, N, L): (
            "That charges every epoch the final width. The early ones were wider."
        ),
    },
    cases=[(0.5, 3, 2.0), (0.1, 1, 13.0), (0.0, 10, 5.0), (1.0, 1000, 13.0)],
    same=lambda got, expected: bool(np.isclose(got, expected, rtol=1e-3)),
)
