"""Chapter 4's exercise checks."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from ... import NO_PURCHASE, Market, sample_epochs
from ..._validate import Floats, Ints
from ...ui import Function, Number, OneOf
from .bakery import BROWNIE, SHOP, geometric

_U = float(SHOP.u[BROWNIE])
_SHARE = float(SHOP.probabilities([BROWNIE, 4, 5])[0])

two_or_more = Number(
    float(1 - geometric([0, 1], _U).sum()),
    "The scone and the bun play no part in it.",
    {
        float(geometric(2, _U)): "That is exactly two. Include three, four and so on.",
        float(1 - geometric(0, _U)): "That is at least one.",
        _SHARE**2: "That is two brownies from two customers. Rivals' buyers may come between.",
        _U**2: "The utility is an odds, not a probability: a brownie comes first with u / (1 + u).",
    },
    tolerance=0.01,
)

fair_rules = OneOf(
    {"A", "C"},
    "In both the number of counts is fixed, and each epoch is chosen before its count is seen.",
    {
        frozenset("A"): "A is one. E5 also lets the rivals depend on the past.",
        frozenset("C"): "C is one. A is a simpler case of the same thing.",
        frozenset("ABC"): "In B the counts decide how many counts there are, as in X3.",
        frozenset("ACD"): "D selects epochs by their length, and short epochs have few sales.",
    },
)

EPOCHS = 1500
MOST_CALLS = 10 * EPOCHS  # An epoch of the test window has 3.5 customers on average.
_WINDOW = [4, BROWNIE, 5]


class _ClosingShop(Market):
    """A market that stops a loop which would never end."""

    def sample(self, *arguments: Any, **options: Any) -> Ints:
        self.__dict__["calls"] = self.__dict__.get("calls", 0) + 1
        if self.__dict__["calls"] > MOST_CALLS:
            raise RuntimeError("the epoch never ends; stop at the first NO_PURCHASE")
        return super().sample(*arguments, **options)


def _bakery() -> Market:
    return _ClosingShop(SHOP.r, SHOP.u, SHOP.K, SHOP.names)


def _sample(run: Callable[..., Any]) -> Floats:
    market, rng = _bakery(), np.random.default_rng(0)
    return np.array([run(market, list(_WINDOW), rng) for _ in range(EPOCHS)], float)


_reference_sample = cache(_sample)


class _SameLaw(Function):
    """Compares laws, not draws, so that any right way of using the generator passes."""

    def fault(self, attempt: Any, target: Any) -> str | None:
        if not callable(attempt):
            return super().fault(attempt, target)
        try:
            got = _sample(attempt)
        except Exception as error:
            return f"Your function raised {type(error).__name__}: {error}."
        if got.shape != (EPOCHS, SHOP.n):
            return f"Return one count for each of the market's {SHOP.n} items, offered or not."
        expected = _reference_sample(target)
        features: dict[str, Callable[[Floats], Any]] = {
            "the mean counts": lambda X: X,
            "the chances of a count of 0": lambda X: X == 0,
            "the chance of no sale at all": lambda X: X.sum(axis=1) == 0,
        }
        for name, feature in features.items():
            a, b = feature(got), feature(expected)
            noise = np.sqrt((a.var(axis=0) + b.var(axis=0)) / EPOCHS)
            if not np.all(np.abs(a.mean(axis=0) - b.mean(axis=0)) <= 4.5 * noise):
                return (
                    f"Over {EPOCHS:,} epochs of the bakery's window {_WINDOW}, {name} came to"
                    f" {a.mean(axis=0).round(2)}, and should be near {b.mean(axis=0).round(2)}."
                )
        return None


def _run_epoch(market: Market, S: Sequence[int], rng: np.random.Generator) -> Ints:
    counts = np.zeros(market.n, np.int64)
    counts[list(S)] = sample_epochs(market, S, 1, rng)[0]
    return counts


def _one_customer(market: Market, S: Sequence[int], rng: np.random.Generator) -> Any:
    return np.arange(market.n) == market.sample(S, 1, rng)[0]


def _refusal_as_sale(market: Market, S: Sequence[int], rng: np.random.Generator) -> Ints:
    counts = _run_epoch(market, S, rng)
    counts[NO_PURCHASE] += 1
    return counts


run_epoch = _SameLaw(
    _run_epoch,
    "Your counts follow the law of an epoch. Keep this function for chapter 6.",
    {
        _one_customer: "That serves one customer. Keep going until somebody buys nothing.",
        _refusal_as_sale: "NO_PURCHASE is −1, so the refusal counted as a sale of the last item.",
        lambda market, S, rng: _run_epoch(market, S, rng) > 0: (
            "An item can sell several times in one epoch. Add 1 for each sale."
        ),
    },
    [(_bakery(), _WINDOW, np.random.default_rng(0))],
)
