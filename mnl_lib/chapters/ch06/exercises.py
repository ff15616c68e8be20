"""Chapter 6's exercise checks."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ... import Market, _validate, log_term
from ..._validate import Floats, Ints
from ...ui import Fault, Function, Number, OneOf
from ...ui.exercise import brief
from ..shared.bakery import SHOP
from ..shared.parts import best_set, run_epoch, upper_bound
from .plot_wait import first_fall

_RECORD = zip([8000, 8000, 8000, 0, 0, 0], [800, 3200, 2400, 0, 0, 0], strict=True)
_INDICES = [upper_bound(N, purchases, log_term(6, 10**5)) for N, purchases in _RECORD]

next_window = OneOf(
    best_set(SHOP.r, _INDICES, 3),
    "The gateau's index has fallen to 0.31, and the untried brownie takes its place.",
    {
        (0, 1, 2): "That is best under the estimates. An untried cake has ū = 1, not 0.",
        (3, 4, 5): "Those have the highest indices, but the seller wants revenue. Prices matter.",
        (1, 3, 4): "Those have the largest r·ū. The score is (r − β)·ū, as in chapter 2.",
        (2, 3, 4): "Items are numbered from 0, so that is the eclair, the brownie and the scone.",
        (0, 1, 2, 3): "The window has room for only three. Which has the lowest score (r − β)·ū?",
    },
    names=SHOP.names,
)

_WAIT = first_fall(0, log_term(100, 10**6))

benefit_of_the_doubt = Number(
    _WAIT,
    "That is 80L, rounded up, and an item that does sell waits longer still.",
    {
        _WAIT - 1: "Nearly. At that N the term 80L/N is still just above 1.",
        first_fall(0, math.log(10**6)): "L is ln(nT), and you have left out n.",
        640: "L is a natural logarithm, not one to base 10.",
        641: "L is a natural logarithm, not one to base 10.",
    },
)

Sell = Callable[[Sequence[int]], Ints]

# Small, so that a loop in plain Python outlasts the first 80L epochs in a fraction of a second.
# Item 2 joins the window and then gives way to item 3, so that different slips look different.
STALL, CUSTOMERS = Market([1, 0.95, 0.62, 0.61], [0.05, 0.1, 0.05, 0.6], 3), 3000


def assembled(r: Floats, K: int, T: int, sell: Sell, slip: str = "") -> list[list[int]]:
    """MNL-UCB from its parts, or with one of the usual slips."""
    n = len(r)
    shown: list[list[int]] = []
    L = log_term(1 if slip == "L" else n, T)
    N, purchases = np.zeros((2, n))
    while len(shown) < T:
        S = best_set(r, [upper_bound(N[i], purchases[i], L) for i in range(n)], K)
        counts = sell(S)
        length = 1 if slip == "epochs" else counts.sum() + (slip != "buyers")
        N[range(n) if slip == "everyone" else S] += length if slip == "customers" else 1
        purchases[:] = counts + (0 if slip == "forgets" else purchases)
        shown += [S] * length
    return shown[:T]


def _run(algorithm: Callable[..., Any], T: int) -> Any:
    """What the algorithm returns. Every algorithm meets the same customers."""
    rng, epochs = np.random.default_rng(0), iter(range(T + 1))

    def sell(S: Sequence[int]) -> Ints:
        if next(epochs, None) is None:
            raise Fault("You ran more than T epochs, yet each uses up at least one customer.")
        return run_epoch(STALL, _window(S, "You gave sell"), rng)

    return algorithm(STALL.r.copy(), STALL.K, T, sell)


def _window(S: Any, where: str) -> list[int]:
    """In order, so that the order of S does not change who buys what."""
    try:
        return sorted(map(int, _validate.items(S, STALL.n)))
    except ValueError:
        raise Fault(f"{where} {brief(S)}, which is not a set of item numbers.") from None


def _same_windows(got: Any, expected: list[list[int]]) -> bool:
    T = len(expected)
    if not hasattr(got, "__len__") or len(got) != T:
        gave = f"{len(got):,}" if hasattr(got, "__len__") else brief(got)
        raise Fault(f"Return one set for each customer: T is {T:,}, and you gave {gave}.")
    for t, (S, right) in enumerate(zip(got, expected, strict=True), 1):
        if (yours := _window(S, f"Entry {t - 1:,} of your list is")) != right:
            raise Fault(f"You show {yours} to customer {t:,}, where MNL-UCB shows {right}.")
    return True


whole_algorithm = Function(
    assembled,
    f"Your algorithm and MNL-UCB showed the same set to every one of {CUSTOMERS:,} customers.",
    {
        partial(assembled, slip="everyone"): "Add 1 to N only for the items that were on offer.",
        partial(assembled, slip="customers"): "N counts epochs, not customers.",
        partial(assembled, slip="epochs"): (
            "You count each epoch as one customer. It has one for each sale, and one more."
        ),
        partial(assembled, slip="buyers"): (
            "The customer who buys nothing saw the set too. An epoch has counts.sum() + 1 of them."
        ),
        partial(assembled, slip="forgets"): "Add each epoch's sales to the earlier ones.",
        partial(assembled, slip="L"): "L is ln(nT), and you have left out n.",
    },
    cases=[(T,) for T in (*range(1, 9), CUSTOMERS)],  # Some of the short ones end inside an epoch.
    same=_same_windows,
    observe=_run,
    endless="Does the list of sets grow in each pass of the loop?",
    seconds=4,
)
