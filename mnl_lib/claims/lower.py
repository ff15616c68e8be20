"""Checks of the lower bound, L1 to L3."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from .. import bounds, markets
from .._validate import Floats
from ..assortment import all_assortments
from ..market import Market
from .concentration import grid
from .evidence import Evidence, Method, compare, compare_pairs
from .exact import Items
from .ledger import checks
from .setting import Setting


def _hiding(W: Items, n: int, K: int, epsilon: float) -> Market:
    """The library's lower-bound market, with W as its hidden set."""
    market = markets.lower_bound(n, K, epsilon)
    return Market(market.r, np.where(np.isin(range(n), W), market.u.max(), market.u.min()), K)


def _offers() -> Iterator[tuple[int, float, Market, int, list[int]]]:
    """(K, ε, market, hits, S), with W the first K items. Up to symmetry, these are all sets S."""
    for K, epsilon in product((2, 3, 5, 8), (0.01, 0.1, 0.5, 1.0)):
        market = _hiding(tuple(range(K)), 4 * K, K, epsilon)
        for hits in range(K + 1):
            for misses in range(K + 1 - hits):
                yield K, epsilon, market, hits, [*range(hits), *range(K, K + misses)]


def _least_regret(n: int, K: int, T: int) -> float:
    """The regret of the best policy there is, averaged over W, by dynamic programming."""
    sets, epsilon = list(all_assortments(n, K)), bounds.hardest_epsilon(n, T)
    worlds = [_hiding(W, n, K, epsilon) for W in combinations(range(n), K)]
    gap = np.array([[world.best.revenue - world.revenue(S) for S in sets] for world in worlds])
    law = np.zeros((len(sets), K + 1, len(worlds)))
    for (j, S), (w, world) in product(enumerate(sets), enumerate(worlds)):
        law[j, : len(S) + 1, w] = world.probabilities(S)

    def cost(belief: Floats, customers: int) -> Floats:
        """belief[..., w] is the chance that the world is w and the history is this one."""
        now = belief @ gap
        if customers > 1:
            now += cost(belief[..., None, None, :] * law, customers - 1).sum(axis=-1)
        return now.min(axis=-1)

    return float(cost(np.full(len(worlds), 1 / len(worlds)), T))


@checks("L1", "The constant 1/9 can be 1/8.", constant=1 / 8)
def wrong_guess(setting: Setting, constant: float = 1 / 9) -> Iterator[Evidence]:
    losses = [
        (market.best.revenue - market.revenue(S)) / (epsilon * (1 - hits / K))
        for K, epsilon, market, hits, S in _offers()
        if hits < K
    ]
    yield compare("loss, over ε(1 − h)", Method.GRID, losses, "≥", constant, "sets")


@checks("L2", "The divergence is at most ε²/(4K).", constant=1 / 4)
def one_customer(setting: Setting, constant: float = 1 / 2) -> Iterator[Evidence]:
    pairs, scaled = [], []
    for K, epsilon, market, hits, S in _offers():
        P = _hiding(tuple(range(1, K)), market.n, K, epsilon).probabilities(S)  # Without item 0.
        kl, p = P @ np.log(P / market.probabilities(S)), P[0] if hits else 0
        pairs.append((kl, np.log1p(p * epsilon) - p * np.log1p(epsilon)))
        scaled.append(kl * K / epsilon**2)
    yield compare_pairs("KL, against its formula", Method.GRID, pairs, "=", "sets")
    yield compare("KL, over ε²/K", Method.GRID, scaled, "≤", constant, "sets")


@checks("L3", "The bound holds with 10 in place of 47.", factor=4.7)
def every_policy(setting: Setting, factor: float = 1) -> Iterator[Evidence]:
    pairs = [(_least_regret(n, 2, 3), factor * bounds.lower_bound(n, 3)) for n in (8, 9)]
    yield compare_pairs("best of all policies, T = 3", Method.EXACT, pairs, "≥", "markets")

    K, spread, patience = grid([2, 3, 10, 1_000], [4, 5, 10, 1_000], [1 / 3, 1, 100, 1e6])
    n = K * spread
    T = np.ceil(patience * n)
    epsilon, unaware = bounds.hardest_epsilon(n, T), K / (n - K + 1)
    found = unaware + np.sqrt(epsilon**2 * T * unaware / (4 * K))  # Pinsker: h is at most this.
    ratio = epsilon * T * (1 - found) / 9 / (factor * bounds.lower_bound(n, T))
    yield compare("what the proof gives, over the bound", Method.GRID, ratio, "≥", 1, "points")
