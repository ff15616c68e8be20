"""Chapter 4's exercise checks."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ... import NO_PURCHASE, Market
from ..._validate import Ints
from ...ui import Fault, Function, Number, OneOf
from ...ui.exercise import brief
from ..shared import parts
from ..shared.bakery import BROWNIE, SHOP
from .rivals import geometric

_U = float(SHOP.u[BROWNIE])
_SHARE = float(SHOP.probabilities([BROWNIE, 4, 5])[0])

two_or_more = Number(
    float(1 - geometric([0, 1], _U).sum()),
    "The scone and the bun play no part in it.",
    {
        float(geometric(2, _U)): "That is exactly two. Include three, four and so on.",
        float(1 - geometric(0, _U)): "That is at least one.",
        _SHARE**2: "That is two brownies from two customers. Rivals' buyers may come between.",
        _U**2: "The utility is not a probability: a brownie comes first with u / (1 + u).",
    },
    tolerance=0.01,
)

fair_rules = OneOf(
    {"A", "C"},
    "In both the number of counts is fixed, and each epoch is chosen before its count is seen.",
    {
        "A": "A is one. E5 also lets the rivals depend on the past.",
        "C": "C is one. A is a simpler case of the same thing.",
        "ABC": "In B the counts decide how many counts there are, as in X3.",
        "ACD": "D selects epochs by their length, and short epochs have few sales.",
    },
)


def _epochs(run: Callable[..., Any], market: Market, S: Sequence[int], epochs: int) -> list[Any]:
    rng = np.random.default_rng(0)
    results = [copy.copy(run(market, list(S), rng)) for _ in range(epochs)]
    for counts in results:
        numbers = isinstance(counts, Sequence | np.ndarray) and all(map(np.isscalar, counts))
        if not numbers or len(counts) != market.n:
            raise Fault(
                f"Return an array with one count for each of the market's {market.n} items, offered"
                f" or not. For the window {S}, your function returned {brief(counts)}."
            )
    return results


def _same_law(got: list[Any], expected: list[Any]) -> bool:
    """Compares laws, not draws, so that any right way of using the generator passes."""
    X = np.array([got, expected], float)
    for name, feature in [
        ("the mean counts", X),
        ("the chances of a count of 0", X == 0),
        ("the chance of no sale at all", X.sum(axis=2) == 0),
    ]:
        hers, right = feature.mean(axis=1)
        noise = np.sqrt(feature.var(axis=1).sum(axis=0) / len(got))
        if not np.all(np.abs(hers - right) <= 4.5 * noise):
            raise Fault(
                f"Over {len(got):,} epochs of one window, {name} came to {brief(hers.round(2))},"
                f" and should be near {brief(right.round(2))}."
            )
    return True


def _one_customer(market: Market, S: Sequence[int], rng: np.random.Generator) -> Any:
    return np.arange(market.n) == market.sample(S, 1, rng)[0]


def _refusal_as_sale(market: Market, S: Sequence[int], rng: np.random.Generator) -> Ints:
    counts = parts.run_epoch(market, S, rng)
    counts[NO_PURCHASE] += 1
    return counts


run_epoch = Function(
    parts.run_epoch,
    "Your counts follow the law of an epoch. Keep this function for chapter 6.",
    {
        _one_customer: "That serves one customer. Keep going until somebody buys nothing.",
        _refusal_as_sale: "NO_PURCHASE is −1, so the refusal counted as a sale of the last item.",
        lambda market, S, rng: parts.run_epoch(market, S, rng) > 0: (
            "An item can sell several times in one epoch. Add 1 for each sale."
        ),
    },
    # The second market has long epochs, and offers item 0.
    [(SHOP, [4, BROWNIE, 5], 1200), (Market([1, 1, 1], [6, 1, 2], 2), [2, 0], 400)],
    _same_law,
    _epochs,
    endless="Draw a new customer on every pass of the loop, and stop when her choice"
    " == mnl.NO_PURCHASE.",
    seconds=3,
)
