"""The policies that the course races, and which of them a theorem covers."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from . import _validate, indices

Opening = list[tuple[range, int]]


class Policy:
    """What `simulate` needs to know about a policy. A plain function serves as one, too."""

    index: ClassVar[Callable[..., float]]
    assumes_small_u: ClassVar[bool] = True  # Its index stops at 1.
    lazy: ClassVar[bool] = False  # Refresh an index only when N is a power of two.
    commits: ClassVar[bool] = False  # After the opening, keep the best set under û for ever.

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def proved(self) -> bool:
        """Does a regret theorem of this course cover the policy?"""
        return False

    @property
    def label(self) -> str:
        """The name for a plot, which says so when no theorem of the course covers it."""
        return self.name if self.proved else f"{self.name}, no proof here"

    @property
    def constants(self) -> tuple[float, ...]:
        """What the index function takes after L."""
        return ()

    @property
    def random(self) -> bool:
        """Must every item's index be drawn anew before every epoch?"""
        return False

    @property
    def skips_draws(self) -> bool:
        """May a simulator leave out the draws that, being at most 1, could not change the offer?"""
        return False

    def opening(self, n: int, K: int, T: int) -> Opening:
        """Fixed sets to offer first, each with its number of epochs."""
        return []

    def index_at(self, N: float, purchases: float, L: float, rng: Any = None) -> float:
        """One item's index."""
        return type(self).index(N, purchases, L, *([rng] if self.random else self.constants))

    def renews(self, N: int, T: int) -> bool:
        """Is an index computed afresh when its item has had N epochs?"""
        return not self.lazy or indices.is_power_of_two(N)

    def fixed_set(self, epoch: int, n: int, K: int, T: int) -> tuple[int, ...] | None:
        """The set that the opening prescribes for an epoch, counted from 0."""
        for S, epochs in self.opening(n, K, T):
            if (epoch := epoch - epochs) < 0:
                return tuple(S)
        return None


@dataclass(frozen=True)
class UCB(Policy):
    """MNL-UCB: the index min(1, û + √(a·û·z) + b·z), with z = ln(nT)/N."""

    a: float = 32
    b: float = 80
    index = indices.ucb_index

    def __post_init__(self) -> None:
        _validate.number("a", self.a)
        _validate.number("b", self.b)

    @property
    def name(self) -> str:
        return f"{'Lazy UCB' if self.lazy else 'MNL-UCB'} ({self.a:g}, {self.b:g})"

    @property
    def proved(self) -> bool:
        return self.a >= 8 and self.b >= 4

    @property
    def constants(self) -> tuple[float, float]:
        return float(self.a), float(self.b)


@dataclass(frozen=True)
class LazyUCB(UCB):
    """MNL-UCB that refreshes an item's index only when its N is a power of two."""

    lazy = True


@dataclass(frozen=True)
class KLUCB(Policy):
    """The largest utility that Chernoff's bound cannot rule out."""

    index = indices.kl_index
    name = "KL-UCB"
    proved = True


@dataclass(frozen=True)
class Thompson(Policy):
    """A fresh draw from each item's posterior before every epoch."""

    index = indices.thompson_index
    random = True

    @property
    def skips_draws(self) -> bool:
        return type(self).index is indices.thompson_index  # A subclass may lift the cap.


@dataclass(frozen=True)
class Greedy(Policy):
    """Believe the estimate: the index min(1, û)."""

    index = indices.greedy_index


@dataclass(frozen=True)
class ExploreThenCommit(Policy):
    """Offer blocks of K items for m epochs each (⌈20 ln T⌉ by default), then trust û."""

    m: int | None = None
    index = indices.trusting_index
    assumes_small_u = False
    commits = True

    def __post_init__(self) -> None:
        if self.m is not None:
            _validate.whole("m", self.m)

    @property
    def name(self) -> str:
        return "Explore then commit" + (f" (m={self.m:g})" if self.m else "")

    def epochs_each(self, T: int) -> int:
        return min(int(self.m or max(1, math.ceil(20 * math.log(T)))), T)

    def opening(self, n: int, K: int, T: int) -> Opening:
        return [(range(i, min(i + K, n)), self.epochs_each(T)) for i in range(0, n, K)]

    def renews(self, N: int, T: int) -> bool:
        return self.epochs_each(T) >= N


@dataclass(frozen=True)
class NaiveUCB(Policy):
    """UCB1 with every assortment as an arm, tried first in random order. It has no epochs."""

    name = "Naive UCB"
    assumes_small_u = False
    proved = True
