"""Chapter 5's exercise checks."""

import math

from ... import divergence, estimate, radius
from ...indices import ucb_index
from ...ui import Function, Number, OneOf
from .chances import MU

poisson_exponent = Number(
    2 * math.log(2) - 1,
    "The best θ is ln 2. Only the formula for E exp(θX) changed; the method is the same.",
    {
        math.log(2): "That is the best θ. Now put it into the exponent.",
        1 - 2 * math.log(2): "The minus sign is already in exp(−mh), so h is positive.",
        float(divergence(2, 1)): "That is d(2, 1), the exponent for geometric counts.",
        2 * math.log(2) - 2: "The bracket is 2θ − (exp θ − 1). Do not lose the last 1.",
        2 * math.log10(2) - 1: "Use the natural logarithm, np.log.",
        0.5: "That is the bell curve's exponent, which promises too much here.",
        math.e / 4: "That is exp(−h), the factor for one epoch. The question asks for h.",
    },
    tolerance=0.01,
)


def _epochs(square: float, log_odds: float = math.log(1e6)) -> int:
    return math.ceil(8 * log_odds / (MU * square))


epochs_needed = Number(
    _epochs(0.5**2),
    "Another factor of a million in certainty would only double that number.",
    {
        _epochs(0.5**2) - 1: "Round up: with that many the bound is still just above 10⁻⁶.",
        _epochs(0.3**2): "Δ is relative. Falling from 0.6 to 0.3 is Δ = 1/2.",
        _epochs(0.5**2 / MU): "The exponent in C4 is m·μ·Δ²/8, and you have left out μ.",
        _epochs(0.5): "Δ is squared in C4.",
        _epochs(0.5**2, math.log(2e6)): "Only one tail is asked for, so there is no factor 2.",
        _epochs(0.5**2, 6): "Use the natural logarithm: ln 10⁶ is 13.8.",
    },
)


def _no_cap(N: int, purchases: int, L: float) -> float:
    return estimate(N, purchases) + radius(estimate(N, purchases), N, L) if N else 1.0


def _only_radius(N: int, purchases: int, L: float) -> float:
    return min(1.0, radius(estimate(N, purchases), N, L)) if N else 1.0


upper_bound = Function(
    ucb_index,
    "That is all the statistics in MNL-UCB. Chapter 6 plugs it in.",
    {
        _no_cap: "Cap the result at 1: no utility is larger.",
        _only_radius: "That is the radius CI. Add it to û.",
        lambda N, purchases, L: ucb_index(N, purchases, L) if N else 0.0: (
            "An untried item gets 1. With 0 it would never be tried."
        ),
        lambda N, purchases, L: ucb_index(N, purchases, L) if N else purchases / N: (
            "An untried item has N = 0. Give it the index 1 before you divide."
        ),
        lambda N, purchases, L: ucb_index(N, purchases, L) if purchases else 1.0: (
            "Only an untried item gets 1. After many epochs with no sale, the index must fall."
        ),
        lambda N, purchases, L: ucb_index(N, purchases, L, 32, 0): (
            "The term 80z is missing. Without it, an item that has not sold yet gets ū = 0."
        ),
        lambda N, purchases, L: ucb_index(N, purchases, L, 16, 16): (
            "The pair (16, 16) is valid too, but the course's CI has the constants 32 and 80."
        ),
    },
    [(20_000, 6_000, 10.0), (5_000, 0, 13.3), (10, 4, 8.0), (0, 0, 8.0), (10**6, 10**5, 20.0)],
)

what_the_good_event_gives = OneOf(
    {"A", "C"},
    "G speaks of every item and every size at once, so it does not matter how she picks them.",
    {
        "A": "A is one. Does G care how the item and the moment were chosen?",
        "C": "C is one. What does (∗) say about û + CI?",
        "ABC": "B conditions on the sample size. That is the shortcut X4.",
        "ACD": "G is about the size of the error, not its mean. Recall X3.",
    },
)
