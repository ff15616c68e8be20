"""Epochs, the estimator that they give, and its confidence radius.

The formulas take numbers or arrays, and the simulator compiles these same functions.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from . import _validate
from ._validate import Ints
from .market import MAX_CUSTOMERS, NO_PURCHASE, Items, MixedMarket, Seed, generator


def sample_epochs(market: MixedMarket, S: Items, epochs: int, seed: Seed = None) -> Ints:
    """Offer S until `epochs` customers have bought nothing, and count each epoch's purchases.

    The result has a row for each epoch and a column for each item of S, in the order given.
    An epoch's length is its row's sum plus one.
    """
    items, rng = market.items(S), generator(seed)
    mean_length = 1 / market.probabilities(items)[-1]
    epochs = _validate.whole("epochs", epochs, 0, MAX_CUSTOMERS // max(mean_length, len(items)))
    choices = np.empty(0, np.int64)
    while (missing := epochs - np.count_nonzero(choices == NO_PURCHASE)) > 0:
        customers = min(int((missing + 10) * mean_length), MAX_CUSTOMERS)
        choices = np.append(choices, market.sample(items, customers, rng))
    epoch = np.cumsum(choices == NO_PURCHASE)
    bought = (choices != NO_PURCHASE) & (epoch < epochs)
    column = np.zeros(market.n, np.int64)
    column[items] = np.arange(len(items))
    cells = epoch[bought] * len(items) + column[choices[bought]]
    return np.bincount(cells, minlength=epochs * len(items)).reshape(epochs, len(items))


def log_term(n: int, T: int) -> float:
    """L = ln(nT)."""
    return float(np.log(float(_validate.whole("n", n) * _validate.whole("T", T))))


@register_jitable
def estimate(N: Any, purchases: Any) -> Any:
    """û: the purchases of an item for each of the N ≥ 1 completed epochs that offered it."""
    return purchases / N


@register_jitable
def radius(u_hat: Any, N: Any, L: float, a: float = 32, b: float = 80) -> Any:
    """CI = √(a·û·z) + b·z, with z = L/N."""
    z = L / N
    return np.sqrt(a * u_hat * z) + b * z


@register_jitable
def divergence(x: Any, mu: Any) -> Any:
    """d(x, μ) = x ln(x/μ) − (1+x) ln((1+x)/(1+μ)), between geometric laws of means x and μ > 0."""
    gap = (x - mu) / (1 + x)
    # Regrouped so that nothing large cancels near x = μ; the floor makes 0·ln 0 equal 0.
    return x * np.log1p(np.maximum(gap / mu, 2.0**-53 - 1)) + np.log1p(-gap)
