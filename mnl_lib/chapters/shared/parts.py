"""The parts that the reader built in chapters 2, 4 and 5, for one who no longer has them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ... import Market, best_assortment, sample_epochs
from ..._validate import Ints
from ...indices import ucb_index as upper_bound

__all__ = ["best_set", "run_epoch", "upper_bound"]


def best_set(r: ArrayLike, u: ArrayLike, K: int) -> list[int]:
    return list(best_assortment(r, u, K).items)


def run_epoch(market: Market, S: Sequence[int], rng: np.random.Generator) -> Ints:
    """The sales of each of the market's items in one epoch of S."""
    counts = np.zeros(market.n, np.int64)
    counts[list(S)] = sample_epochs(market, S, 1, rng)[0]
    return counts
