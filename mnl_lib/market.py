"""Markets: what the seller can show, and how customers choose."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from . import choice, validate
from .assortment import Assortment, all_assortments, best_assortment
from .validate import Floats, Ints

NO_PURCHASE = -1
MAX_CUSTOMERS = 10**8  # `sample` keeps every choice; `simulate` keeps none and goes further.
Seed = int | np.random.Generator


def generator(seed: Seed) -> np.random.Generator:
    if isinstance(seed, np.random.Generator):
        return seed
    return np.random.default_rng(validate.whole("seed", seed, 0))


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
        segments = validate.listing("segments", segments, "lists of utilities")
        rows = [validate.market(r, u, K) for u in segments]
        sizes = validate.amounts("shares", shares)
        if len(sizes) != len(rows) or not sizes.any():
            raise ValueError(f"shares must give the sizes of the {len(rows)} segments, not all 0")
        revenues, _, K = rows[0]
        n = len(revenues)
        given = range(n) if names is None else validate.listing("names", names, "strings")
        labels = tuple(map(str, given))
        if len(labels) != n:
            raise ValueError(f"names must be a list with one name for each of the {n} items")
        utilities = np.array([u for _, u, _ in rows])
        self.__setstate__(
            {"r": revenues, "segments": utilities, "shares": sizes / sizes.sum()}
            | {"K": K, "names": labels}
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

    def probabilities(self, S: Iterable[int]) -> Floats:
        """The chance of each item of S, in the order given, and last the chance of no purchase."""
        items = validate.items(S, self.n)
        p = np.empty(len(items) + 1)
        choice.fill_probabilities(p, self.segments, self.shares, items, len(items))
        return np.roll(p, -1)

    def revenue(self, S: Iterable[int]) -> float:
        """R(S), the mean revenue of one customer. S may exceed the capacity, to ask "what if"."""
        return self._lay_out(validate.items(S, self.n))[0]

    def sample(self, S: Iterable[int], customers: int, seed: Seed = 0) -> Ints:
        """The item that each customer buys from S, or NO_PURCHASE (-1)."""
        items = validate.items(S, self.n)
        draws = generator(seed).random(validate.whole("customers", customers, 0, MAX_CUSTOMERS))
        return np.append(items, NO_PURCHASE)[choice.choose_many(self._lay_out(items)[1], draws)]

    @cached_property
    def best(self) -> Assortment:
        """S* and β*. Without the MNL form there is no shortcut, so this tries every set."""
        S = max(all_assortments(self.n, self.K), key=lambda S: self._lay_out(np.array(S, int))[0])
        return Assortment(S, self.revenue(S))

    def _lay_out(self, items: Ints) -> tuple[float, Floats]:
        edges = np.empty(len(items) + 1)
        return choice.lay_out(edges, self.r, self.segments, self.shares, items, len(items)), edges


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
