"""Checks of the best assortment, S1 to S6, against trying every set in fractions."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product
from typing import Any

import numpy as np
from scipy.special import comb

from ... import assortment
from ..._validate import Floats
from ...market import Market
from ..algebra import Algebra
from ..evidence import TOLERANCE, Evidence, Method, Rows, always, compare, equal
from ..ledger import Claim, checks
from ..setting import NOT_NESTED, Setting, restrict
from ..shops import Items, Shop
from . import _definitions as stated

TARGETS = [Fraction(k, 8) for k in range(9)]


def _leaders(key: Sequence[Fraction], k: int) -> Items:
    return tuple(sorted(sorted(range(len(key)), key=lambda i: -key[i])[:k]))


def _best_prefix(shop: Shop, key: Sequence[Fraction]) -> Fraction:
    """The most that can be earned by ranking the items and taking the first few."""
    return max(shop.R[_leaders(key, k)] for k in range(shop.K + 1))


def _larger_markets(setting: Setting, tied: bool = False) -> Iterator[tuple[Floats, Floats, int]]:
    """(r, u, K), too large to try every set. Whole numbers make ties common."""
    rng = setting.rng(f"larger markets {tied}")
    for n in rng.integers(3, 30, 30):
        r, u, K = 5 * rng.random(n), np.exp(rng.normal(-1, 2, n)), int(rng.integers(n // 2)) + 1
        yield (np.ceil(r), np.ceil(u), K) if tied else (r, u, K)


def _on_larger_markets(setting: Setting, method: Callable[..., Any]) -> Evidence:
    """By S2, a set is optimal if its revenue is the top-K score at that revenue."""
    R, pairs = stated.revenue(), []
    for r, u, K in *_larger_markets(setting), *_larger_markets(setting, tied=True):
        found = method(r, u, K)
        S = list(found.items)[:K]
        beta = R(ru=r[S] @ u[S], U=u[S].sum())
        pairs += [(stated.top_score(r, u, K, beta), beta), (found.revenue, beta)]
    return equal("larger markets, by S2's test", Method.EXACT, pairs, "values")


@checks("S1")
def clearing(claim: Claim, setting: Setting) -> Rows:
    words = r"$R(S)\ge\beta$ if and only if $\sum_{i\in S}(r_i-\beta)u_i\ge?$"
    [bar], x = claim.quote(words), Algebra()
    ru, U, target = x.reals("Σru", "U", "β")
    x.assume(ru >= 0, U >= 0)
    earns = x.of(stated.revenue(), ru=ru, U=U) >= target
    clears = ru - target * U >= x.of(bar, beta=target)
    yield x.decide("the claim, from M2's formula", earns == clears)

    pairs = []
    for shop in setting.shops:
        for S in shop.allowed:
            beta, U = np.array([*TARGETS, shop.R[S]], float), float(shop.U(S))
            surplus = float(shop.score(S, 0)) - beta * U - bar(beta=beta)
            pairs.append(((shop.market.revenue(S) - beta) * (1 + U), surplus))
    yield equal("(1+U)(R − β), against score − β", Method.EXACT, pairs)


@checks("S2")
def decision_test(claim: Claim, setting: Setting) -> Rows:
    words = r"the score $?$, … the $K$ items with the largest positive … least $\beta$;"
    [score] = claim.quote(words)
    pairs, agree = [], []
    for shop, beta in product(setting.shops, TARGETS):
        step = assortment.can_earn(*shop.arguments, float(beta))
        scores = [score.exact(r=r, u=u, beta=beta) for r, u in zip(shop.r, shop.u, strict=True)]
        S = _leaders(scores, shop.K) if claim.is_neighbour else step.items
        most = max(sum(scores[i] for i in other) for other in shop.allowed)
        pairs.append((float(shop.score(S, beta)), float(most)))
        tie = abs(shop.best - beta) < TOLERANCE
        agree.append(len(S) <= shop.K and (tie or step.feasible == (shop.best >= beta)))
    for (r, u, K), target in product(_larger_markets(setting, tied=True), range(4)):
        S, values = assortment.can_earn(r, u, K, target).items, score(r=r, u=u, beta=target)
        pairs.append((values[list(S)].sum(), stated.top_score(r, u, K, target)))
    yield equal("top-K score, against the best", Method.EXACT, pairs, "targets")
    yield always("the test answers rightly", Method.EXACT, agree, "targets")


@checks("S3")
def bisection(claim: Claim, setting: Setting) -> Rows:
    words = r"""$r_i\le1$ and $0<\eta<1$. … from $[0,1]$. After $?$ decision tests, … (or 0, …
        within $\eta$ of … at least $\beta^*-\eta$"""
    stretch = 2 if claim.is_neighbour else 1  # Twice η is one test fewer.
    [tests], gaps, losses, counted = claim.quote(words), [], [], []
    for shop, eta in product(setting.shops, (0.5, 0.25, 0.1, 2**-5, 0.01, 2**-10, 2**-16)):
        steps = assortment.bisection_steps(*shop.arguments, stretch * eta)
        low = max((step.beta for step in steps if step.feasible), default=0.0)
        found = assortment.bisection(*shop.arguments, stretch * eta).items
        gaps.append(abs(shop.best - low) / eta)
        losses.append(float(shop.best - shop.R[found]) / eta)
        counted.append(len(steps) == tests(eta=stretch * eta))
    yield compare("distance of β from β∗, over η", Method.EXACT, gaps, "≤", 1, "searches")
    yield compare("loss, over η", Method.EXACT, losses, "≤", 1, "searches")
    yield always("⌈log₂(1/η)⌉ tests", Method.EXACT, counted, "searches")


@checks("S4")
def candidates(claim: Claim, setting: Setting) -> Rows:
    crossings, most = claim.quote("at most $?$ times, which leaves at most $?$ candidate")
    pairs = []
    for shop in setting.shops:
        found = shop.R[assortment.best_candidate(*shop.arguments).items]
        if claim.is_neighbour:
            found = _best_prefix(shop, shop.r)
        pairs.append((float(found), float(shop.best)))
    yield equal("best candidate, against β∗", Method.EXACT, pairs, "markets")
    yield _on_larger_markets(setting, assortment.best_candidate)
    listed = []
    # Three lines that nearly meet: the middle one leads only for a moment.
    close = np.array([0.9, 0.7 + 1e-6, 0.6]), np.array([0.5, 1, 2]), 1
    for r, u, K in close, *_larger_markets(setting):
        sets = {step.items for step in assortment.candidate_steps(r, u, K)}
        i, j = np.triu_indices(len(r), 1)
        cuts = np.unique([0, *r, *np.clip((r[i] * u[i] - r[j] * u[j]) / (u[i] - u[j]), 0, r.max())])
        for beta in (cuts[1:] + cuts[:-1]) / 2:
            top = np.argsort((beta - r) * u)[: min(K, np.sum(r > beta))]
            listed.append(tuple(sorted(top)) in sets)
    yield always("each top-K set is a candidate", Method.GRID, listed, "targets")
    sizes = [len(assortment.candidate_steps(*shop.arguments)) for shop in setting.shops]
    limits = [most(n=shop.n) for shop in setting.shops]
    yield compare("candidates", Method.EXACT, sizes, "≤", limits, "markets")
    # Each pair among the n lines and the axis crosses once, and k crossings leave k + 1 pieces.
    n = np.arange(1, 9)
    counts = [(comb(n + 1, 2), crossings(n=n)), (comb(n + 1, 2) + 1, most(n=n))]
    yield equal("pairs of lines, against the count", Method.EXACT, counts, "counts")


@checks("S5")
def newton(claim: Claim, setting: Setting) -> Rows:
    claim.quote(r"Start at $\beta=0$, … steps $\beta=\beta^*$ exactly")
    pairs, rises = [], []
    for shop in setting.shops:
        steps = assortment.newton_steps(*shop.arguments)
        found = steps[0] if claim.is_neighbour else assortment.best_assortment(*shop.arguments)
        pairs.append((float(shop.R[found.items]), float(shop.best)))
    for market in [*(shop.arguments for shop in setting.shops), *_larger_markets(setting, True)]:
        steps = assortment.newton_steps(*market)
        rises += [steps[0].beta == 0] + [
            a.beta < b.beta and abs(a.revenue - b.beta) < TOLERANCE for a, b in pairwise(steps)
        ]
    yield equal("final revenue, against β∗", Method.EXACT, pairs, "markets")
    yield _on_larger_markets(setting, assortment.best_assortment)
    yield always("β rises to the last revenue", Method.EXACT, rises, "steps")


@checks("S6")
def shape(claim: Claim, setting: Setting) -> Rows:
    [bar], pairs = claim.quote(r"If $K=n$, the set $\{i:r_i>?\}$ is optimal. … $K+1$"), []
    for shop in setting.shops:
        K, best = (shop.K, shop.best) if claim.is_neighbour else (shop.n, max(shop.R.values()))
        S = tuple(i for i in _leaders(shop.r, K) if shop.r[i] > bar.exact(beta_star=best))
        pairs.append((shop.R[S], best))
    yield equal("threshold set, against β∗", Method.FRACTIONS, pairs, "markets")

    shops = [Shop(restrict(NOT_NESTED, range(4), K)) for K in (1, 2, 3)]
    optima = [set(shop.market.best.items) for shop in shops]
    dropped = sum(len(small - large) for small, large in pairwise(optima))
    yield compare("example: items dropped as K grows", Method.EXACT, dropped, ">", 0, "markets")
    r, u = shops[0].r, shops[0].u
    misses = [
        min(_best_prefix(shop, key) / shop.best for shop in shops)
        for key in (r, u, [shops[0].score((i,), 0) for i in range(4)])
    ]
    yield compare("example: a ranking's share of β∗", Method.FRACTIONS, misses, "<", 1, "rankings")


@checks("X1")
def upper_end(claim: Claim, setting: Setting) -> Rows:
    words = r"""$n=K=2$, $u=(1,1)$, $r=(0.49,0.49)$ and $\eta=1/4$. From $[0,1]$ the upper end stops
        at $?$, … loses $?>\eta$"""
    end, quoted = claim.quote(words)
    shop, eta, low, high = Shop(Market([0.49, 0.49], [1, 1], 2)), 1 / 4, 0.0, 1.0
    while high - low > eta:  # Not `bisection_steps`, which would start from [0, max r].
        step = assortment.can_earn(*shop.arguments, (low + high) / 2)
        low, high = (step.beta, high) if step.feasible else (low, step.beta)
    loss = float(shop.best - shop.R[assortment.can_earn(*shop.arguments, high).items])
    pairs = [(high, end()), (loss, quoted())]
    yield equal("the upper end and its loss", Method.EXACT, pairs, "values")
    yield compare("that loss, against η", Method.EXACT, loss, ">", eta)
