"""What the checks run on: the course's own markets or a reader's, and the switches."""

import zlib
from collections.abc import Iterable
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from .. import _validate, markets
from .._validate import Floats
from ..bounds import good_so_far, utilities
from ..engine.result import Result
from ..engine.simulation import simulate
from ..engine.trace import MAX_CELLS, Trace, record
from ..market import Market, MixedMarket
from ..policies import UCB, Policy
from ..seller import Seller
from .ledger import LEDGER
from .shops import Items, Shop

SMALL = 7  # Items in a market whose every subset is tried.
MAX_ITEMS = 1_000
MAX_UTILITY = 100

# Grids for the tail bounds.
SIZES = np.array([1, 2, 3, 5, 10, 30, 100, 300, 1_000, 3_000, 10_000, 100_000])  # m
SHOP_SIZES = np.array([2, 20, 6e3, 1e7])  # nT
SHARES = np.linspace(0, 1, 21)

Radius = tuple[Any, Any] | None  # None stands for the radius that C8 states.

NOT_NESTED = Market(np.array([9.5, 9, 7, 4.5]) / 9.5, [0.2, 0.6, 0.3, 5.2], 2)
TWO_TASTES = MixedMarket(
    [1.0, 0.9, 0.8, 0.7, 0.5, 0.3],
    [[1.0, 1.0, 1.0, 0.0, 0.05, 0.0], [0.0, 0.05, 0.0, 0.5, 1.0, 1.0]],
    [1, 1],
    3,
)


class Assumption(NamedTuple):
    """A hypothesis of the theorem, and the arguments of `check` that break it."""

    broken: str
    arguments: dict[str, Any]


ASSUMPTIONS = {
    "mnl": Assumption("customers come in two tastes, so they are not MNL", {"market": TWO_TASTES}),
    "small_u": Assumption(
        "utilities go up to 4",
        {"market": Market([1.0, 0.9, 0.8, 0.7], [0.2, 0.5, 4, 2], 2), "allow_large_u": True},
    ),
    "radius": Assumption("the radius is (0.02, 0.02), not (32, 80)", {"radius": (0.02, 0.02)}),
}


# The checks that each argument of `check` reaches.
_ON_RUNS = {"F1", "F2", "P1", "P2", "P3", "P4", "P6"}
ENTERS = {
    "market": {id for id in LEDGER if id[0] not in "LX"},
    "radius": _ON_RUNS | {"C8", "P7"},
    "T": _ON_RUNS | {"M1", "E5", "C9", "B1", "B2", "B3"},
}


def restrict(market: MixedMarket, items: Iterable[int], K: int) -> MixedMarket:
    """The same customers with only these items, and revenues scaled to a maximum of 1."""
    kept = sorted(items)
    r, u = market.r[kept] / market.r[kept].max(), market.segments[:, kept]
    return Market(r, u[0], K) if len(u) == 1 else MixedMarket(r, u, market.shares, K)


def leading(market: MixedMarket, n: int, K: int) -> MixedMarket:
    """The market cut down to its n items with the largest r·u."""
    return restrict(market, np.argsort(-market.r * utilities(market), kind="stable")[:n], K)


def _suitable(market: MixedMarket) -> MixedMarket:
    if not isinstance(market, MixedMarket):
        raise ValueError(f"market must be a Market or a MixedMarket, got {market!r}")
    _validate.whole("n, for the ledger,", market.n, 1, MAX_ITEMS)
    _validate.number("the largest u, for the ledger,", float(market.segments.max()), 0, MAX_UTILITY)
    if not (market.r * utilities(market)).any():
        raise ValueError("market has nothing to check: no item has both r > 0 and u > 0")
    return restrict(market, range(market.n), market.K)


class Setting:
    """The inputs that the checks of one report share. Each is made when first needed."""

    def __init__(
        self,
        seed: int = 0,
        market: MixedMarket | None = None,
        radius: tuple[float, float] | None = None,
        T: int | None = None,
    ) -> None:
        self.seed = _validate.whole("seed", seed, 0)
        self.market = None if market is None else _suitable(market)
        if radius is not None and np.shape(radius) != (2,):
            raise ValueError(f"radius must be a pair (a, b), such as (32, 80); got {radius!r}")
        self.policy = UCB() if radius is None else UCB(*radius)
        self.radius = None if radius is None else self.policy.constants
        n = max(market.n for market in self.run_markets)
        default = min(100_000, 6_000_000 // n)
        self.T = _validate.whole("T", default if T is None else T, 2, MAX_CELLS // n)
        self._traces: dict[Policy, list[Trace]] = {}
        self.good = cache(good_so_far)  # For a recorded run: the epochs up to which G has held.

    def rng(self, purpose: str) -> np.random.Generator:
        """A stream for each purpose, so that no check depends on which others run."""
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])

    @cached_property
    def shops(self) -> list[Shop]:
        """Markets small enough to enumerate. Eighths make exact ties and zeros common."""
        if self.market:
            return [Shop(leading(self.market, SMALL, self.market.K))]
        rng = self.rng("shops")
        ties = Market([1, 0.5, 0.5, 0.25], [1, 0.5, 0, 1], 3)
        drawn = [
            Market(rng.permutation([8, *rng.integers(9, size=5)]) / 8, u / 8, K)
            for K, u in enumerate(rng.integers(9, size=(6, 6)), 1)
        ]
        return [Shop(market) for market in (markets.shop(), NOT_NESTED, ties, *drawn)]

    @cached_property
    def choices(self) -> list[tuple[Floats, Floats]]:
        """For each set of each shop: its u, and its choice probabilities, no purchase last."""
        sets = [(shop, S) for shop in self.shops for S in shop.subsets[1:]]
        return [(shop.utilities[list(S)], shop.market.probabilities(S)) for shop, S in sets]

    @property
    def offers(self) -> list[tuple[Shop, Items]]:
        """The assortments to sample: one item, half of them and all, in up to three shops."""
        return [
            (shop, tuple(range(k)))
            for shop in self.shops[:3]
            for k in sorted({1, (shop.n + 1) // 2, shop.n})
        ]

    @cached_property
    def run_markets(self) -> list[MixedMarket]:
        if self.market:
            return [self.market]
        drawn = restrict(markets.uniform(8, 3, self.seed), range(8), 3)
        return [markets.shop(), markets.graded(10, 4), markets.lower_bound(8, 2, 1.0), drawn]

    @cached_property
    def means(self) -> Floats:
        """The values of μ for the tail bounds: a spread of the market's utilities, if given."""
        if not self.market:
            return np.array([0.001, 0.01, 0.05, 0.25, 0.5, 0.75, 1.0])
        u = utilities(self.market)
        return np.unique(np.quantile(u[u > 0], np.linspace(0, 1, SMALL), method="nearest"))

    def traces(self, policy: Policy | None = None) -> list[Trace]:
        """One recorded run of the real simulator on each market; by default, of MNL-UCB."""
        policy = policy or self.policy
        if policy not in self._traces:
            self._traces[policy] = [
                record(market, policy, self.T, self.run_seed(f"run {j}"), allow_large_u=True)
                for j, market in enumerate(self.run_markets)
            ]
        return self._traces[policy]

    @cached_property
    def witnesses(self) -> list[tuple[Trace, Result, Radius]]:
        """Runs of MNL-UCB, each as `record` keeps it and as `simulate` reports it: the recorded
        runs, short ones that keep the optimiser busy, and those of `Seller`."""
        short, tiny, wide = min(self.T, 4_000), (0.05, 0.05), markets.uniform(60, 20, self.seed)
        slow_seller = Market([1, 0.6, 0.55], [0.02, 0.2, 0.1], 2)  # Its indices leave 1 early.
        runs: list[tuple[MixedMarket, Any, int, Radius]] = [
            *((market, self.policy, self.T, self.radius) for market in self.run_markets),
            (Market(7 * wide.r, wide.u / 20, 20), UCB(*tiny), short, tiny),
            (markets.graded(30, 1), UCB(*tiny), short, tiny),
            (TWO_TASTES, UCB(1, 1), self.T, (1, 1)),
            (slow_seller, Seller, short, None),
            (markets.shop(), partial(Seller, policy=UCB(*tiny)), 1 + short // 4, tiny),
        ]
        traces, found = self.traces(), []
        for j, (market, policy, T, radius) in enumerate(runs):
            seed = self.run_seed(f"run {j}")
            trace = traces[j] if j < len(traces) else record(market, policy, T, seed)
            result = simulate(market, policy, T, 2, seed, allow_large_u=True, progress=False)
            found.append((trace, result, radius))
        return found

    def run_seed(self, purpose: str) -> int:
        return int(self.rng(purpose).integers(2**62))
