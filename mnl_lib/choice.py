"""The multinomial logit formulas, compiled once for markets, optimisers and simulators.

These take checked arrays. `Market` is their public face.
"""

import numpy as np

from .jit import compiled, inlined
from .validate import Floats, Ints


@inlined
def revenue(r: Floats, u: Floats, k: int) -> float:
    """R(S) = Σ r_i u_i / (1 + Σ u_i), where S is the first k items."""
    earned, weight = 0.0, 1.0
    for i in range(k):
        earned += r[i] * u[i]
        weight += u[i]
    return earned / weight


@inlined
def fill_probabilities(p: Floats, u: Floats, shares: Floats, S: Ints, k: int) -> None:
    """Set p[0] to the chance of no purchase and p[1 + j] to that of S[j], for the first k of S.

    Each row of u is a segment of customers, with its share. An MNL market has one row.
    """
    for j in range(k + 1):
        p[j] = 0.0
    for segment in range(len(shares)):
        weight = 1.0
        for j in range(k):
            weight += u[segment, S[j]]
        scale = shares[segment] / weight
        p[0] += scale
        for j in range(k):
            p[1 + j] += scale * u[segment, S[j]]


@inlined
def lay_out(edges: Floats, r: Floats, u: Floats, shares: Floats, S: Ints, k: int) -> float:
    """Lay the choice probabilities end to end along [0, 1], for `choose`, and return R(S)."""
    fill_probabilities(edges, u, shares, S, k)
    mean = 0.0
    for j in range(k):
        mean += r[S[j]] * edges[1 + j]
        edges[1 + j] += edges[j]
    return mean


@inlined
def choose(edges: Floats, k: int, x: float) -> int:
    """The place in S of the item that the uniform draw x picks, or -1 for no purchase."""
    if x < edges[0] or k == 0:
        return -1
    first = 0
    while k > 16:  # Halve a long shelf first.
        half = k >> 1
        first += half * (x >= edges[first + half])
        k -= half
    place = first
    for j in range(1, k):  # Counting has no branch on x, which the processor could not predict.
        place += x >= edges[np.uint64(first + j)]
    return place


@compiled
def choose_many(edges: Floats, draws: Floats) -> Ints:
    places = np.empty(len(draws), np.int64)
    for t in range(len(draws)):
        places[t] = choose(edges, len(edges) - 1, draws[t])
    return places
