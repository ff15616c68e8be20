"""The library's other functions, and how their cost grows."""

import itertools
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linprog

import mnl_lib as mnl
from mnl_lib import bounds, claims
from mnl_lib.markets import graded, shop, uniform

from . import Rows, duration, seconds
from .simulator import RNG, own_radius, simulate

Work = Callable[[], object]


def optimiser() -> Rows:
    for n, K in [(10, 4), (100, 10), (1000, 10)]:
        r, u = RNG.random((2, n))
        rows = sparse.block_array(
            [[-np.ones((n, 1)), sparse.eye_array(n)], [[[-K]], np.ones((1, n))]]
        )
        lp = partial(linprog, -np.r_[0, r * u], rows, np.zeros(n + 1), [np.r_[1, u]], [1])
        ours = seconds(partial(mnl.best_assortment, r, u, K))
        yield f"({n}, {K})", duration(ours), f"{seconds(lp) / ours:.0f}", "200"


def _optimise(method: Callable[..., Any], part: float, n: int) -> Work:
    return partial(method, *RNG.random((2, n)), max(10, int(part * n)))


def _fit(n: int, customers: int, table: bool = False) -> Work:
    """Every customer sees a random set of about five items."""
    u = RNG.uniform(0.2, 1, n)
    offers = [list(set(row)) for row in RNG.integers(n, size=(customers, 5)).tolist()]
    clocks = RNG.exponential(size=(customers, 6))  # The choice is the first clock to ring.
    choices = [
        [mnl.NO_PURCHASE, *S][np.argmin(clock[: len(S) + 1] / np.append(1, u[S]))]
        for S, clock in zip(offers, clocks, strict=True)
    ]
    shown = pd.DataFrame([[i in S for i in range(n)] for S in offers]) if table else offers
    return lambda: mnl.fit_utilities(shown, choices).stderr


def _ledger(n: int = 10, T: int = 10**4) -> Work:
    return partial(claims.check, "F2", "P1", "P3", market=graded(n, 4), T=T)


# What is timed, its smaller size, the power of the size that the job needs, and how to prepare it.
GROWTH: list[tuple[str, int, float, Callable[[int], Work]]] = [
    ("`best_assortment`, K = 10: items", 10**5, 1, partial(_optimise, mnl.best_assortment, 0)),
    ("`best_assortment`, K = n/3: items", 10**5, 1, partial(_optimise, mnl.best_assortment, 1 / 3)),
    ("`bisection`: items", 10**4, 1, partial(_optimise, mnl.bisection, 0)),
    ("`best_candidate`: items", 30, 3, partial(_optimise, mnl.best_candidate, 0)),
    ("`sample`: customers", 10**5, 1, lambda T: partial(shop().sample, [0, 1, 2], T)),
    ("`sample_epochs`: epochs", 10**5, 1, lambda m: partial(mnl.sample_epochs, shop(), [0, 1], m)),
    ("`UCB()` on `graded(n, 10)`, T = 10⁶: items", 100, 1,
     lambda n: partial(simulate, graded(n, 10), mnl.UCB(), 10**6)),
    ("`UCB()` on `uniform(n, 10)`, T = 10⁶: items", 10**4, 1,
     lambda n: partial(simulate, uniform(n, 10), mnl.UCB(), 10**6)),
    ("`NaiveUCB()` on `shop()`: customers", 10**5, 1,
     lambda T: partial(simulate, shop(), mnl.NaiveUCB(), T)),
    ("`record` on `shop()`: customers", 10**5, 1,
     lambda T: partial(mnl.record, shop(), mnl.UCB(), T)),
    ("`Trace.to_frame`: customers", 10**5, 1, lambda T: mnl.record(shop(), mnl.UCB(), T).to_frame),
    ("`Result.to_frame`: runs", 1000, 1, lambda m: simulate(shop(), mnl.UCB(), 1000, m).to_frame),
    ("Fit with standard errors, 20 items in lists: customers", 10**4, 1, partial(_fit, 20)),
    ("The same from a table: customers", 10**4, 1, partial(_fit, 20, table=True)),
    ("The same, 30,000 customers in lists: items", 100, 3, partial(_fit, customers=30_000)),
    ("Claims F2, P1 and P3 on `graded(10, 4)`: customers", 10**4, 1, lambda T: _ledger(T=T)),
    ("The same on `graded(n, 4)`, T = 10⁴: items", 10, 1, _ledger),
    ("`every_epoch`: customers", 2000, 1,
     lambda T: partial(claims.every_epoch, lambda trace: trace.index, "<=", 1, T=T)),
    ("`miss_probability`: epochs", 10**4, 1.5,
     lambda T: partial(bounds.miss_probability, mnl.UCB(8, 4), 0.6, 6, T)),
]  # fmt: skip


def growth() -> Rows:
    for name, size, power, prepare in GROWTH:
        small, large = seconds(prepare(size), 2), seconds(prepare(10 * size), 1)
        yield (
            name,
            f"{size:,}",
            duration(small),
            duration(large),
            f"{large / small:.1f}",
            f"{10**power:.0f}",
        )


def _three_variables() -> object:
    def mean(x: float, y: float, z: float) -> float:
        return (x + y + z) / 3

    ranges: dict[str, Any] = dict.fromkeys("xyz", (0, 10))
    return claims.conjecture(lambda x, y, z: (x * y * z) ** (1 / 3), "<=", mean, **ranges)


def waits() -> Rows:
    edits = itertools.count()

    def edited() -> object:
        c = 1 + next(edits) / 1000
        return simulate(shop(), lambda N, sold, L: min(1, (sold + c * math.sqrt(L)) / (N + 1)), 100)

    miss = partial(bounds.miss_probability, u=0.6, n=6, T=10**5)
    works: list[tuple[str, Work, str]] = [
        ("`simulate`, with 100 customers", partial(simulate, shop(), mnl.UCB(), 100), ""),
        ("The same with a reader's function, just edited", edited, ""),
        ("The same, unchanged", partial(simulate, shop(), own_radius, 100), ""),
        ("`miss_probability` of `UCB()`, u = 0.6, T = 10⁵", partial(miss, mnl.UCB()), "5 s"),
        ("The same for a reader's function", partial(miss, own_radius), "5 s"),
        ("A conjecture in three variables", _three_variables, "1 s"),
    ]
    for name, work, goal in works:
        yield name, duration(seconds(work, 1)), goal
