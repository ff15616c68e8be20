"""What the checks run on: the course's own markets or a reader's, and the switches."""

import zlib
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .. import _validate, markets
from .._validate import Floats
from ..bounds import utilities
from ..engine.trace import MAX_CELLS, Trace, record
from ..market import Market, MixedMarket
from ..policies import UCB, Policy
from .exact import Exact

SMALL = 7  # Items in a market whose every subset is tried.
MAX_ITEMS = 1_000
MAX_UTILITY = 100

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
        n = max(market.n for market in self.run_markets)
        default = min(100_000, 6_000_000 // n)
        self.T = _validate.whole("T", default if T is None else T, 2, MAX_CELLS // n)
        self._traces: dict[Policy, list[Trace]] = {}

    def rng(self, purpose: str) -> np.random.Generator:
        """A stream for each purpose, so that no check depends on which others run."""
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])

    @cached_property
    def shops(self) -> list[Exact]:
        """Markets small enough to enumerate. Eighths make exact ties and zeros common."""
        if self.market:
            return [Exact(leading(self.market, SMALL, self.market.K))]
        rng = self.rng("shops")
        ties = Market([1, 0.5, 0.5, 0.25], [1, 0.5, 0, 1], 3)
        drawn = [
            Market(rng.permutation([8, *rng.integers(9, size=5)]) / 8, u / 8, K)
            for K, u in enumerate(rng.integers(9, size=(6, 6)), 1)
        ]
        return [Exact(market) for market in (markets.shop(), NOT_NESTED, ties, *drawn)]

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
                record(market, policy, self.T, self.run_seed(j), allow_large_u=True)
                for j, market in enumerate(self.run_markets)
            ]
        return self._traces[policy]

    def run_seed(self, j: int) -> int:
        return int(self.rng(f"run {j}").integers(2**62))
