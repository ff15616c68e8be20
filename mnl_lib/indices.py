"""Index functions: from one item's record to the utility that the seller will act on.

N counts the completed epochs that offered the item, `purchases` its sales in them, and L = ln(nT).
None of them sees the true utility.
"""

import math

import numpy as np
from numba.extending import register_jitable

from .epochs import divergence, estimate, radius


@register_jitable
def ucb_index(N: float, purchases: float, L: float, a: float = 32, b: float = 80) -> float:
    if N == 0:
        return 1.0
    u_hat = estimate(N, purchases)
    return min(1.0, u_hat + radius(u_hat, N, L, a, b))


@register_jitable
def is_power_of_two(N: int) -> bool:
    """True at 0, 1, 2, 4, 8, …: the moments at which a lazy policy renews an index."""
    return N & (N - 1) == 0


@register_jitable
def greedy_index(N: float, purchases: float, L: float) -> float:
    return 1.0 if N == 0 else min(1.0, estimate(N, purchases))


@register_jitable
def trusting_index(N: float, purchases: float, L: float) -> float:
    """û itself, with no cap, and 0 for an untried item."""
    return estimate(max(N, 1), purchases)


@register_jitable
def thompson_index(N: float, purchases: float, L: float, rng: np.random.Generator) -> float:
    theta = rng.beta(1 + N, 1 + purchases)
    return min(1.0, 1 / theta - 1)


@register_jitable
def kl_index(N: float, purchases: float, L: float) -> float:
    """The largest q ≤ 1 with q ≤ û or N·d(û, q) ≤ 2L."""
    if purchases >= N:
        return 1.0
    u_hat, level = estimate(N, purchases), 2 * L / N
    if u_hat == 0:  # d(0, q) = ln(1 + q).
        return min(math.expm1(min(level, 1.0)), 1.0)
    # Start from the root's expansion in √level, so that one Newton step is usually enough.
    variance, skew = u_hat * (1 + u_hat), (1 + 2 * u_hat) / 3
    spread = math.sqrt(2 * level * variance)
    q = u_hat + spread + 2 * level * skew
    if level < variance:
        q += spread * level * (1 + skew**2 / variance) / 2
    if level < 1e-12 * u_hat:  # The expansion is exact to rounding, and d is lost in it.
        return min(q, 1.0)
    for _ in range(100):  # Newton's method in q/(1+q), where d is convex, so it cannot diverge.
        q = min(q, 1.0)
        excess = (divergence(u_hat, q) - level) * q
        if q == 1 and excess <= 0:
            return 1.0
        step = excess * (1 + q) / max(q - u_hat + excess, 1e-300)
        if step**2 <= 1e-12 * q * (q - u_hat):
            return min(q - step, 1.0)
        q -= step
    return math.nan  # Only arguments that are not numbers get here.
