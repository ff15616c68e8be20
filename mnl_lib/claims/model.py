"""Checks of the choice model, M1 to M4."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

import numpy as np

from .evidence import Evidence, Method, always, compare, compare_pairs, sampled
from .exact import Exact, Items
from .ledger import checks
from .setting import TWO_TASTES, Setting

CUSTOMERS = 200_000


def offers(setting: Setting) -> list[tuple[Exact, Items]]:
    """The assortments to simulate: one item, half of them and all, on up to three markets."""
    return [
        (shop, tuple(range(k)))
        for shop in setting.shops[:3]
        for k in sorted({1, (shop.n + 1) // 2, shop.n})
    ]


@checks("M1", "Buying nothing has weight 1.1 in place of 1.", outside=1.1)
def probabilities(setting: Setting, outside: float = 1) -> Iterator[Evidence]:
    def formula(shop: Exact, S: Items) -> list[float]:
        weights = [*(float(shop.u[i]) for i in S), outside]
        return [weight / sum(weights) for weight in weights]

    pairs = [
        pair
        for shop in setting.shops
        for S in shop.subsets[1:]
        for pair in zip(shop.market.probabilities(S), formula(shop, S), strict=True)
    ]
    yield compare_pairs("choice probability", Method.EXACT, pairs, "=", "choices")
    totals = [shop.market.probabilities(S).sum() for shop in setting.shops for S in shop.subsets]
    yield compare("their sum", Method.EXACT, totals, "=", 1, "sets")

    rng, cases, seen, claimed = setting.rng("M1"), offers(setting), [], []
    for shop, S in cases:
        choices = shop.market.sample(S, CUSTOMERS, rng)
        seen += [np.mean(choices == i) for i in shop.chances(S)]
        claimed += formula(shop, S)
    yield sampled("share of a choice", seen, claimed, CUSTOMERS, len(cases), "customers")


@checks("M2", "R(S) is the mean revenue of a customer who buys something.", buyers_only=True)
def revenue(setting: Setting, buyers_only: bool = False) -> Iterator[Evidence]:
    def formula(shop: Exact, S: Items) -> float:
        return float(shop.score(S, 0) / (1 + shop.U(S)))

    pairs = [(s.market.revenue(S), formula(s, S)) for s in setting.shops for S in s.subsets]
    yield compare_pairs("R(S)", Method.EXACT, pairs, "=", "sets")

    rng, cases, seen = setting.rng("M2"), offers(setting), []
    for shop, S in cases:
        choices = shop.market.sample(S, CUSTOMERS, rng)
        sales = shop.market.r[choices[choices >= 0]]
        seen.append(sales.sum() / (max(len(sales), 1) if buyers_only else CUSTOMERS))
    claimed = [formula(*case) for case in cases]
    yield sampled("mean revenue", seen, claimed, CUSTOMERS, len(cases), "customers")


@checks("M3", "The ratio also ignores the rest of S for a mixture of two tastes.", mixture=True)
def ratios(setting: Setting, mixture: bool = False) -> Iterator[Evidence]:
    pairs = []
    for shop in [Exact(TWO_TASTES)] if mixture else setting.shops:
        for S in shop.subsets:
            p = dict(zip(S, shop.market.probabilities(S), strict=False))
            pairs += [
                (p[i] / p[j], float(shop.u[i] / shop.u[j]))
                for i, j in permutations(S, 2)
                if shop.u[j]
            ]
    yield compare_pairs("ratio of two shares", Method.EXACT, pairs, "=", "pairs")


@checks("M4", "An item raises R(S) exactly when its revenue exceeds 0.9 R(S).", bar=Fraction(9, 10))
def one_more_item(setting: Setting, bar: Fraction = Fraction(1)) -> Iterator[Evidence]:
    agree, pairs = [], []
    for shop in setting.shops:
        R, market = shop.R, shop.market
        for S in shop.subsets:
            for i in (i for i in range(shop.n) if i not in S and shop.u[i]):
                more, margin = tuple(sorted((*S, i))), shop.r[i] - bar * R[S]
                agree.append((R[more] > R[S]) == (margin > 0))
                gain = margin * shop.u[i] / (1 + shop.U(more))
                pairs.append((market.revenue(more) - market.revenue(S), float(gain)))
    yield always("it helps iff r > R(S)", Method.FRACTIONS, agree, "additions")
    yield compare_pairs("gain, against (r − R)·p", Method.EXACT, pairs, "=", "additions")
