"""Chapter 6's exercise checks."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ... import Market, log_term, markets
from ..._validate import Floats, Ints
from ...ui import Function, Number, OneOf
from ...ui.exercise import Verdict
from .parts import best_set, run_epoch, upper_bound
from .plot_wait import first_fall

_RECORD = zip([8000, 8000, 8000, 0, 0, 0], [800, 3200, 2400, 0, 0, 0], strict=True)
_HOPES = [upper_bound(N, purchases, log_term(6, 10**5)) for N, purchases in _RECORD]

next_window = OneOf(
    best_set(markets.shop().r, _HOPES, 3),
    "The gateau's hope has fallen to 0.31, and the untried brownie takes its place.",
    {
        (0, 1, 2): "That is best under the estimates. An untried cake has ū = 1, not 0.",
        (3, 4, 5): "Those have the highest hopes, but the seller wants revenue. Prices matter.",
        (1, 3, 4): "Those have the largest r·ū. The score is (r − β)·ū, as in chapter 2.",
    },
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
STALL, CUSTOMERS = Market([1, 0.95, 0.9], [0.05, 0.3, 0.6], 2), 2500


def assembled(r: Floats, K: int, T: int, sell: Sell, slip: str = "") -> list[list[int]]:
    """MNL-UCB from its parts, or with one of the usual slips."""
    n, shown = len(r), list[list[int]]()
    L = log_term(1 if slip == "L" else n, T)
    N, purchases = np.zeros((2, n))
    while len(shown) < T:
        S = best_set(r, [upper_bound(N[i], purchases[i], L) for i in range(n)], K)
        counts = sell(S)
        length = 1 if slip == "epochs" else counts.sum() + 1
        N[range(n) if slip == "everyone" else S] += length if slip == "customers" else 1
        purchases += counts
        shown += [S] * length
    return shown[:T]


def _seller(T: int) -> Sell:
    rng, epochs = np.random.default_rng(0), iter(range(T + 1))

    def sell(S: Sequence[int]) -> Ints:
        if next(epochs, None) is None:  # Otherwise a loop that never stops would hang the kernel.
            raise RuntimeError(
                "more than T epochs were run, yet each uses up at least one customer"
            )
        return run_epoch(STALL, sorted(S), rng)  # The order of S must not change who buys what.

    return sell


@lru_cache(maxsize=32)
def _windows(algorithm: Callable[..., Any], T: int) -> list[list[int]]:
    return [sorted(map(int, S)) for S in algorithm(STALL.r, STALL.K, T, _seller(T))]


class _SameWindows(Function):
    """Gives two algorithms the same customers, and names the first on whom they differ."""

    def check(self, attempt: Any) -> Verdict:
        # A new object misses the cache: the reader may have mended a part that `attempt` calls.
        return super().check(partial(attempt) if callable(attempt) else attempt)

    def is_blank(self, attempt: Any) -> bool:
        try:
            return attempt in (..., None) or attempt(STALL.r, STALL.K, 1, _seller(1)) is ...
        except Exception:
            return False  # `fault` reports it.

    def fault(self, attempt: Any, target: Any) -> str | None:
        if not callable(attempt):
            return super().fault(attempt, target)
        for T in (*range(1, 9), CUSTOMERS):  # Some of the short horizons end inside an epoch.
            try:
                got = _windows(attempt, T)
            except Exception as error:
                return (
                    f"With T = {T:,}, running your function and reading its result as a list of"
                    f" sets raised {type(error).__name__}: {error}."
                )
            if len(got) != T:
                return f"Return one set for each customer: T is {T:,}, and you gave {len(got):,}."
            for t, (yours, right) in enumerate(zip(got, _windows(target, T), strict=True), 1):
                if yours != right:
                    return f"You show {yours} to customer {t:,}, where MNL-UCB shows {right}."
        return None


whole_algorithm = _SameWindows(
    assembled,
    f"Your algorithm and MNL-UCB showed the same set to every one of {CUSTOMERS:,} customers.",
    {
        partial(assembled, slip="everyone"): "Add 1 to N only for the items that were on offer.",
        partial(assembled, slip="customers"): "N counts epochs, not customers.",
        partial(assembled, slip="epochs"): (
            "You count each epoch as one customer. It has one for each sale, and one more."
        ),
        partial(assembled, slip="L"): "L is ln(nT), and you have left out n.",
    },
    cases=[],
)
