"""Chapter 9's exercise checks."""

import math
from functools import partial

import numpy as np

from ... import divergence, log_term
from ...indices import kl_index
from ...ui import Function, Number, OneOf

_L = log_term(10, 10**5)

first_lesson = Number(
    math.floor(2 * _L / math.log(2)) + 1,
    "The radius (8, 4) needs 56 such epochs, and (32, 80) needs 1,106.",
    {
        math.floor(2 * _L / math.log(2)): "Nearly. At that N the candidate q = 1 just survives.",
        math.floor(4 * _L) + 1: "That is the answer for the radius (8, 4). Use d(0, q) itself.",
        math.floor(80 * _L) + 1: "That is the answer for the radius (32, 80). Use d(0, q) itself.",
        math.floor(_L / math.log(2)) + 1: "The level is 2L, not L.",
    },
)

covered = OneOf(
    {"A", "C"},
    "B1 needs both a ≥ 8 and b ≥ 4. It is silent about D, and B really has linear regret.",
    {
        "ABC": "What is B's index for an item that has not yet sold?",
        "ACD": "Step 4 needs a ≥ 8. Once N is large, b·z cannot make up for a small a.",
        "ABCD": "One large constant cannot make up for the other. B1 needs both.",
        "A": "A is one. A wider radius is still valid, and only has a larger bound.",
        "C": "C is one. B1 allows any a ≥ 8, and not only 8 itself.",
    },
)


def _bisected(N: float, purchases: float, L: float, slip: str) -> float:
    u_hat = purchases / N
    low, high = 0 if slip == "from 0" else min(u_hat, 1.0), 1.0
    for _ in range(60):
        q = (low + high) / 2
        d = divergence(q, u_hat) if slip == "swapped" else divergence(u_hat, q)
        low, high = (q, high) if N * d <= 2 * L else (low, q)
    return low


def _close(got: float, expected: float) -> bool:
    return math.isclose(got, expected, rel_tol=0, abs_tol=2e-6)


kl_by_bisection = Function(
    kl_index,
    "The library's kl_index finds the same number by Newton's method, in a step or two.",
    {
        (lambda N, purchases, L: kl_index(N, purchases, L / 2)): "The level is 2L, not L.",
        (lambda N, purchases, L: kl_index(1, purchases / N, L)): "The evidence is N times d(û, q).",
        partial(_bisected, slip="from 0"): (
            "Candidates far below û are rejected too, so a search from 0 can go the wrong way."
            " Start the lower end at min(û, 1)."
        ),
        partial(_bisected, slip="swapped"): (
            "The divergence is not symmetric. The estimate comes first: d(û, q)."
        ),
        (lambda N, purchases, L: max(purchases / N, kl_index(N, purchases, L))): (
            "An estimate can exceed 1, but the index must stop at 1."
        ),
    },
    [
        *((500, 100, 10.0), (2000, 1200, 14.0), (20_000, 14_000, 13.82), (10**6, 3 * 10**5, 15.0)),
        *((10, 3, 12.0), (1, 1, 9.0), (40, 55, 9.0), (4000, 5500, 9.0)),
        (80, np.float64(0), 12.0),  # NumPy's zero: swapping d's arguments then raises no error.
    ],
    _close,
    endless="Does each pass move one end of the interval to its middle?",
)
