"""Checks of the choice model, M1 to M4."""

from itertools import product

import numpy as np

from ...bounds import utilities
from ...engine.simulation import simulate
from ...market import Market
from ...policies import UCB
from ..algebra import Algebra
from ..evidence import Method, Rows, compare, equal, sampled
from ..ledger import Claim, checks
from ..setting import TWO_TASTES, Setting
from ..shops import Items, Shop
from . import _definitions as stated

CUSTOMERS = 200_000


@checks("M1")
def probabilities(claim: Claim, setting: Setting) -> Rows:
    buys, leaves, total = claim.quote("$p_i(S)=?$ … probability $?$. … add up to ?,")

    def law(u: np.ndarray) -> list[float]:
        return [*buys(u=u, U=u.sum()), leaves(U=u.sum())]

    pairs = [(p, law(u)) for u, p in setting.choices]
    yield equal("choice probability", Method.EXACT, pairs, "choices")
    totals = [shop.market.probabilities(S).sum() for shop in setting.shops for S in shop.subsets]
    yield compare("their sum", Method.EXACT, totals, "=", total(), "sets")

    # Every third item is unwanted, so that a sale put down to a neighbour shows at once.
    shelves = [(1 + np.arange(n)) % 3 / (1 + n) for n in (1, 2, 7, 16, 17, 40, 100)]
    markets = [Market(np.ones(len(u)), u, len(u)) for u in shelves]
    cases = [(shop.market, S) for shop, S in setting.offers]
    cases += [(market, tuple(range(market.n))) for market in markets]
    rng, seen, claimed = setting.rng("M1"), [], []
    for market, S in cases:
        tally = np.bincount(market.sample(S, CUSTOMERS, rng) + 1, minlength=len(S) + 1)
        seen += [*np.roll(tally, -1) / CUSTOMERS]
        claimed += law(utilities(market)[list(S)])
    customers = CUSTOMERS * len(cases)
    yield sampled("share of a choice, sampled", seen, claimed, CUSTOMERS, customers, "customers")

    # With equal prices and room for all, the simulator shows every item to every customer.
    T, seen, claimed = setting.T, [], []
    for j, market in enumerate(markets):
        sold = simulate(market, UCB(), T, seed=setting.run_seed(f"M1 {j}"), progress=False).sold[0]
        seen += [*sold / T, 1 - sold.sum() / T]
        claimed += law(market.u)
    yield sampled("the same in the simulator", seen, claimed, T, T * len(markets), "customers")


@checks("M2")
def revenue(claim: Claim, setting: Setting) -> Rows:
    R = stated.revenue()

    def formula(shop: Shop, S: Items) -> float:
        return float(R.exact(ru=shop.score(S, 0), U=shop.U(S)))

    pairs = [(s.market.revenue(S), formula(s, S)) for s in setting.shops for S in s.subsets]
    yield equal("R(S)", Method.EXACT, pairs, "sets")

    buyers_only = claim.is_neighbour
    rng, cases, seen = setting.rng("M2"), setting.offers, []
    for shop, S in cases:
        choices = shop.market.sample(S, CUSTOMERS, rng)
        sales = shop.market.r[choices[choices >= 0]]
        seen.append(sales.sum() / (max(len(sales), 1) if buyers_only else CUSTOMERS))
    claimed = [formula(*case) for case in cases]
    yield sampled("mean revenue", seen, claimed, CUSTOMERS, CUSTOMERS * len(cases), "customers")


@checks("M3")
def ratios(claim: Claim, setting: Setting) -> Rows:
    [ratio], pairs = claim.quote("$u_j>0$, then $p_i(S)/p_j(S)=?$"), []
    for u, p in (Setting(market=TWO_TASTES) if claim.is_neighbour else setting).choices:
        i, j = np.nonzero((u > 0) & ~np.eye(len(u), dtype=bool))
        pairs.append((p[i] / p[j], ratio(u=u[i], u_j=u[j])))
    yield equal("ratio of two shares", Method.EXACT, pairs, "pairs")


@checks("M4")
def one_more_item(claim: Claim, setting: Setting) -> Rows:
    words = r"$u_i>0$. Then $R(S\cup\{i\})>R(S)$ if and only if $r_i>?$"
    [bar], x = claim.quote(words, R="R(S)"), Algebra()
    ru, U, r, u = x.reals("Σru", "U", "r", "u")
    x.assume(ru >= 0, U >= 0, r >= 0, u > 0)
    before = x.of(stated.revenue(), ru=ru, U=U)
    after = x.of(stated.revenue(), ru=ru + r * u, U=U + u)
    yield x.decide("the claim, from M2's formula", (after > before) == (r > x.of(bar, R=before)))

    pairs = []
    for shop in setting.shops:
        for S, i in product(shop.subsets, range(shop.n)):
            if i not in S and shop.u[i]:
                gain = shop.market.revenue((*S, i)) - shop.market.revenue(S)
                chance = shop.u[i] / (1 + shop.U((*S, i)))
                pairs.append((gain, float((shop.r[i] - bar.exact(R=shop.R[S])) * chance)))
    yield equal("gain, against (r − R)·p", Method.EXACT, pairs, "additions")
