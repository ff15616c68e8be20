"""Simulated customers: the choice probabilities laid end to end, and a dart thrown at them."""

import numpy as np

from .._jit import inlined
from .._validate import Floats, Ints
from ..assortment import revenue


@inlined
def prepare_offer(
    cumulative: Floats, r: Floats, u: Floats, shares: Floats, S: Ints, k: int
) -> float:
    """Write the cumulative chances of no purchase and of the first k items of S. Returns R(S).

    Each row of u is a segment of customers, with its share. An MNL market has one row.
    """
    mean = 0.0
    for j in range(k + 1):
        cumulative[j] = 0.0
    for segment in range(len(shares)):
        mean += shares[segment] * revenue(r, u[segment], S[:k])
        weight = 1.0
        for j in range(k):
            weight += u[segment, np.uint64(S[j])]
        scale, so_far = shares[segment] / weight, 1.0
        cumulative[0] += scale
        for j in range(k):
            so_far += u[segment, np.uint64(S[j])]
            cumulative[1 + j] += scale * so_far
    return mean


@inlined
def choose(cumulative: Floats, k: int, x: float) -> int:
    """The place in S of the item that the uniform draw x picks, or -1 for no purchase."""
    if x < cumulative[0] or k == 0:
        return -1
    first = 0
    while k > 16:  # Halve a long shelf first.
        half = k >> 1
        first += half * (x >= cumulative[first + half])
        k -= half
    place = first
    for j in range(1, k):  # Counting has no branch on x, which the processor could not predict.
        place += x >= cumulative[np.uint64(first + j)]
    return place
