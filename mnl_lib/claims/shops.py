"""A small market in fractions: the definitions, with no rounding and no clever method."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from ..assortment import all_assortments
from ..bounds import utilities
from ..market import NO_PURCHASE, MixedMarket

Items = tuple[int, ...]


class Epoch(NamedTuple):
    S: Items
    bought: Items
    completed: bool

    @property
    def length(self) -> int:
        return len(self.bought) + self.completed


class Shop:
    """`chances` and `R` describe the real customers. `u` is what an MNL seller would believe."""

    def __init__(self, market: MixedMarket) -> None:
        self.market, self.n, self.K = market, market.n, market.K
        self.utilities = utilities(market)  # As floats.
        self.r, self.u = [*map(Fraction, market.r)], [*map(Fraction, self.utilities)]
        self.arguments = market.r, self.utilities, market.K  # For the library's optimisers.
        self.subsets = list(all_assortments(self.n, self.n))
        self.allowed = [S for S in self.subsets if len(S) <= self.K]

    def chances(self, S: Items) -> dict[int, Fraction]:
        p = dict.fromkeys((*S, NO_PURCHASE), Fraction(0))
        total = sum(map(Fraction, self.market.shares))
        for share, u in zip(self.market.shares, self.market.segments, strict=True):
            weights = {i: Fraction(u[i]) for i in S} | {NO_PURCHASE: Fraction(1)}
            scale = Fraction(share) / total / sum(weights.values())
            for i, weight in weights.items():
                p[i] += scale * weight
        return p

    @cached_property
    def R(self) -> dict[Items, Fraction]:
        return {
            S: Fraction(sum(p * self.r[i] for i, p in self.chances(S).items() if i in S))
            for S in self.subsets
        }

    @cached_property
    def best(self) -> Fraction:
        return max(self.R[S] for S in self.allowed)

    def U(self, S: Items) -> Fraction:
        return Fraction(sum(self.u[i] for i in S))

    def score(self, S: Items, beta: Fraction | int) -> Fraction:
        return Fraction(sum((self.r[i] - beta) * self.u[i] for i in S))

    def paths(
        self, T: int, policy: Callable[[list[Epoch]], Items] | None = None
    ) -> list[tuple[Fraction, list[Epoch]]]:
        """Every way that T customers can behave, with its probability. By default, offer all."""

        def grow(past: list[Epoch], chance: Fraction) -> Iterator[tuple[Fraction, list[Epoch]]]:
            if sum(epoch.length for epoch in past) == T:
                yield chance, past
                return
            if not past or past[-1].completed:
                past = [*past, Epoch(policy(past) if policy else self.subsets[-1], (), False)]
            S, bought, _ = past[-1]
            for i, p in self.chances(S).items():
                now = Epoch(S, bought, True) if i == NO_PURCHASE else Epoch(S, (*bought, i), False)
                yield from grow([*past[:-1], now], chance * p)

        return list(grow([], Fraction(1)))
