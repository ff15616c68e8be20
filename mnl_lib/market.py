"""Markets: what the seller can show, and how customers choose."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _validate
from ._validate import Floats, Ints
from .assortment import Assortment, all_assortments, best_assortment, revenue

NO_PURCHASE = -1
MAX_CUSTOMERS = 10**8  # `sample` keeps every choice; `simulate` keeps none and goes further.
Items = Iterable[int | str]
Seed = int | np.random.Generator | None


def generator(seed: Seed) -> np.random.Generator:
    fresh_or_ready = isinstance(seed, np.random.Generator | None)
    return np.random.default_rng(seed if fresh_or_ready else _validate.whole("seed", seed, 0))


@dataclass(frozen=True, eq=False, init=False, repr=False)
class MixedMarket:
    """Customers in segments, each choosing by its own MNL model. The whole is not MNL.

    `segments` has a row of utilities for each segment, and `shares` their relative sizes.
    """

    r: Floats
    segments: Floats
    shares: Floats
    K: int
    names: tuple[str, ...]

    def __init__(
        self,
        r: ArrayLike,
        segments: Iterable[ArrayLike],
        shares: ArrayLike,
        K: int,
        names: Iterable[str] | None = None,
    ) -> None:
        r, rows, names = _validate.catalogue(r, segments, names)
        sizes = _validate.amounts("shares", shares)
        if len(sizes) != len(rows) or not sizes.any():
            raise ValueError(f"shares must give the sizes of the {len(rows)} segments, not all 0")
        self.__setstate__(
            {"r": r, "segments": np.array(rows), "shares": sizes / sizes.sum()}
            | {"K": min(_validate.whole("K", K), len(r)), "names": names}
        )

    def __setstate__(self, state: dict[str, object]) -> None:
        """Also called on unpickling, which would otherwise leave the arrays writable."""
        for value in state.values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False
        self.__dict__.update(state)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(n={self.n}, K={self.K})"

    @property
    def n(self) -> int:
        return len(self.r)

    def items(self, S: Items) -> Ints:
        """The numbers of the items in S, which may be given by number or by name."""
        return _validate.items(S, self.n, self.names)

    def probabilities(self, S: Items) -> Floats:
        """The chance of each item of S, in the order given, and last the chance of no purchase."""
        weights = np.column_stack([self.segments[:, self.items(S)], np.ones(len(self.shares))])
        return self.shares @ (weights / weights.sum(axis=1, keepdims=True))

    def revenue(self, S: Items) -> float:
        """R(S), the mean revenue of one customer. S may exceed the capacity, to ask "what if"."""
        return float(self._revenue(self.items(S)))

    def sample(self, S: Items, customers: int, seed: Seed = None) -> Ints:
        """The item that each customer buys from S, or NO_PURCHASE (-1)."""
        items = self.items(S)
        darts = generator(seed).random(_validate.whole("customers", customers, 0, MAX_CUSTOMERS))
        chances = self.probabilities(items)
        edges = np.append(chances[-1], chances[:-1]).cumsum()[:-1]  # No purchase comes first.
        return np.append(NO_PURCHASE, items)[edges.searchsorted(darts, "right")]

    @cached_property
    def best(self) -> Assortment:
        """S* and β*. Without the MNL form there is no shortcut, so this tries every set."""
        sizes = (np.array(list(sets)) for _, sets in groupby(all_assortments(self.n, self.K), len))
        winners = [tuple(sets[np.argmax(self._revenue(sets.T))].tolist()) for sets in sizes]
        S = max(winners, key=self.revenue)
        return Assortment(S, self.revenue(S))

    def _revenue(self, S: Ints) -> Any:
        """R(S), or that of each column if S is a table of sets."""
        pairs = zip(self.shares, self.segments, strict=True)
        return sum(share * revenue(self.r, u, S) for share, u in pairs)


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Market(MixedMarket):
    """n items with revenues r and utilities u, at most K on show, and MNL customers."""

    def __init__(
        self, r: ArrayLike, u: ArrayLike, K: int, names: Iterable[str] | None = None
    ) -> None:
        super().__init__(r, [u], [1.0], K, names)

    @property
    def u(self) -> Floats:
        return self.segments[0]

    @cached_property
    def best(self) -> Assortment:
        """The optimal assortment S* and its revenue β*."""
        S = best_assortment(self.r, self.u, self.K).items
        return Assortment(S, self.revenue(S))
