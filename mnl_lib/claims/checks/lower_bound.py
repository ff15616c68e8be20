"""Checks of the lower bound, L1 to L3."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, product

import numpy as np

from ... import bounds, markets
from ..._validate import Floats
from ...assortment import all_assortments
from ...market import Market
from ..algebra import Algebra
from ..evidence import Method, Rows, agrees, compare, equal, grid
from ..ledger import LEDGER, Claim, checks
from ..setting import Setting
from ..shops import Items
from . import _definitions as stated


@cache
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


@checks("L1")
def wrong_guess(claim: Claim, setting: Setting) -> Rows:
    words = r"""$K\ge2$, $n\ge4K$, $0<\varepsilon\le?$ and every $r_i=1$. … $u_i=?$ among items with
        $u_i=?$. … $\beta^*-R(S)\ge?$"""
    (most, hidden, plain, floor), x = claim.quote(words), Algebra()
    e, h, others = x.reals("ε", "h", "others/K")
    x.assume(e > 0, e <= x.of(most), h >= 0, others >= 0, h + others <= 1)
    # K utilities add up to the same for every K, so K = 1 stands for all.
    W, rest = (x.of(u, varepsilon=e, K=1) for u in (hidden, plain))
    best, R = (x.of(stated.revenue(), ru=U, U=U) for U in (W, h * W + others * rest))
    least = x.of(floor, varepsilon=e, h=h)
    yield x.decide("the claim, from M2's formula", best - R >= least)
    yield x.sharp(0.99 * (best - R) >= least)

    losses, pairs = [], []
    for K, epsilon, market, hits, S in _offers():
        if hits < K:
            loss = market.best.revenue - market.revenue(S)
            losses.append(loss / floor(varepsilon=epsilon, h=hits / K))
        if not S:
            made = markets.lower_bound(4 * K, K, epsilon)
            u = np.repeat([u(varepsilon=epsilon, K=K) for u in (plain, hidden)], [3 * K, K])
            pairs += [(np.sort(made.u), u), (made.r, 1), (made.K, K)]
    yield compare("loss, over its bound", Method.GRID, losses, "≥", 1, "sets")
    yield agrees("market", *pairs)


@checks("L2")
def one_customer(claim: Claim, setting: Setting) -> Rows:
    words = r"falls to $1/K$. … Q)=0$. … $p=P(i)\le1/K$, $$\mathrm{KL}(P\Vert Q)=?\le?.$$"
    (formula, bound), pairs, used, proved = claim.quote(words), [], [], []
    for K, epsilon, market, hits, S in _offers():
        P = _hiding(tuple(range(1, K)), market.n, K, epsilon).probabilities(S)  # Without item 0.
        kl, p = P @ np.log(P / market.probabilities(S)), P[0] if hits else 0
        pairs.append((kl, formula(p=p, varepsilon=epsilon)))
        used.append(kl / bound(varepsilon=epsilon, K=K))
        proved.append((epsilon**2 / 2 / K, bound(varepsilon=epsilon, K=K)))  # pε²/2, at p = 1/K.
    yield equal("KL, against its formula", Method.GRID, pairs, "sets")
    yield compare("KL, over its bound", Method.GRID, used, "≤", 1, "sets")
    yield equal("what the proof gives", Method.GRID, proved, "sets")


@checks("L3")
def every_policy(claim: Claim, setting: Setting) -> Rows:
    words = r"$K\ge2$, $n\ge4K$ and $T\ge n/3$, … $\varepsilon=?$. … $\mathrm{Reg}_T\ge?$"
    hardest, bound = claim.quote(words)
    least, floor = [_least_regret(n, 2, 3) for n in (8, 9)], [bound(n=n, T=3) for n in (8, 9)]
    yield compare("best of all policies, T = 3", Method.EXACT, least, "≥", floor, "markets")

    [loss], [kl] = LEDGER["L1"].quote(r"R(S)\ge?$"), LEDGER["L2"].quote(r"\varepsilon)\le?.$$")
    K, spread, patience = grid([2, 3, 10, 1_000], [4, 5, 10, 1_000], [1 / 3, 1, 100, 1e6])
    n = K * spread
    T = np.ceil(patience * n)
    epsilon, unaware = hardest(n=n, T=T), K / (n - K + 1)
    told = kl(varepsilon=epsilon, K=K) * T * unaware
    found = unaware + np.sqrt(told / 2)  # Pinsker's bound on h.
    ratio = T * loss(varepsilon=epsilon, h=found) / bound(n=n, T=T)
    yield compare("what the proof gives, over the bound", Method.GRID, ratio, "≥", 1, "points")
    yield compare("the same, at its least", Method.GRID, ratio.min(), "≤", 1.01, "points")
    yield agrees(
        "bound and ε",
        (bounds.lower_bound(n, T), bound(n=n, T=T)),
        (bounds.hardest_epsilon(n, T), epsilon),
    )
