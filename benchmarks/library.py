"""The library's functions, on inputs drawn afresh each time."""

import math
import statistics
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numba
import numpy as np
from reference import reference_regret
from scipy import sparse
from scipy.optimize import linprog

import mnl_lib as mnl
from mnl_lib.engine.simulation import PolicyLike

from . import Rows, seconds

RNG = np.random.default_rng()
SIZES = [(10, 4), (100, 10), (1000, 10)]
T = 5 * 10**6


@numba.njit
def _uniform_draws(rng: np.random.Generator, count: int) -> float:
    total = 0.0
    for _ in range(count):
        total += rng.random()
    return total


@numba.njit
def _beta_draws(rng: np.random.Generator, a: np.ndarray, b: np.ndarray, epochs: int) -> float:
    total = 0.0
    for _ in range(epochs):
        for i in range(len(a)):
            total += rng.beta(a[i], b[i])
    return total


def _fresh(n: int, K: int) -> mnl.Market:
    return mnl.Market(RNG.random(n), RNG.random(n), K)


def _customer(market: mnl.Market, policy: PolicyLike, T: int = T) -> float:
    return seconds(partial(mnl.simulate, market, policy, T, progress=False), 2) / T


def simulator() -> Rows:
    """The cost of a customer under UCB(), one run of 5 million, in draws of Generator.random()."""
    draw = seconds(partial(_uniform_draws, RNG, 10**7)) / 10**7
    yield "one draw", f"{draw * 1e9:.1f} ns"
    for n, K in [*SIZES, (131, 10)]:
        costs = [_customer(_fresh(n, K), mnl.UCB()) / draw for _ in range(7)]
        cost, market = statistics.median(costs), _fresh(n, K)
        spread = f"{cost:.1f} ({min(costs):.1f} to {max(costs):.1f})"
        yield (
            f"uniform ({n}, {K}), median of 7",
            f"{spread}; {1e-6 / cost / draw:.0f} million a second",
        )
        plain = seconds(partial(reference_regret, market.r, market.u, K, 2000, RNG), 1) / 2000
        yield "  the plain reference simulator, T = 2,000", f"{plain / draw / cost:,.0f} times that"
        name, hard = "the cars", mnl.markets.cars(K)
        if n != hard.n:
            name = "the lower-bound family, ε = 0.2"
            hard = mnl.markets.lower_bound(n, K, 0.2, int(RNG.integers(2**32)))
        end, easy = (mnl.simulate(m, mnl.UCB(), T, progress=False) for m in (hard, market))
        epochs, usual = T - end.sold.sum(), T - easy.sold.sum()
        yield f"  {name}", f"{_customer(hard, mnl.UCB()) / draw / cost:.1f} times that"
        switching = f"{end.switches[0, -1] / epochs:.0%} of them on a new set"
        yield "    its epochs", f"{epochs / usual:.1f} times as many; {switching}"


def _own_radius(N: float, purchases: float, L: float) -> float:
    if N == 0:
        return 1.0
    return min(1.0, purchases / N + math.sqrt(20 * purchases * L) / N + 50 * L / N)


def policies() -> Rows:
    """Each policy against UCB() on the same market; Thompson against its own Beta draws."""
    for n, K in SIZES:
        market = _fresh(n, K)
        ucb = _customer(market, mnl.UCB())
        for policy in (mnl.LazyUCB(), mnl.IndexPolicy(_own_radius, "own radius"), mnl.KLUCB()):
            yield f"{policy.name} ({n}, {K})", f"{_customer(market, policy) / ucb:.2f}"
        short = T * 10 // n
        end = mnl.simulate(market, mnl.Thompson(), short, progress=False)
        draws = partial(_beta_draws, RNG, 1.0 + end.N[0], 1.0 + end.sold[0], short - end.sold.sum())
        ratio = _customer(market, mnl.Thompson(), short) * short / seconds(draws, 2)
        yield f"Thompson ({n}, {K})", f"{ratio:.2f}"
    market = _fresh(20, 4)
    ratio = _customer(market, mnl.NaiveUCB()) / _customer(market, mnl.UCB())
    yield "Naive UCB (20, 4), 6,195 arms", f"{ratio:.2f}"


def cores() -> Rows:
    """Many runs on every core, against one core."""
    for runs, horizon in [(16, T), (400, 10**5), (2000, 10**4)]:
        work = partial(mnl.simulate, _fresh(100, 10), mnl.UCB(), horizon, runs, progress=False)
        with ThreadPoolExecutor(1) as one:
            gain = seconds(partial(work, executor=one)) / seconds(work)
        yield f"{runs} runs of {horizon:,}", f"{gain:.2f} times faster"


def optimiser() -> Rows:
    """best_assortment, validation included, against SciPy's HiGHS on the ready-built LP."""
    for n, K in SIZES:
        r, u = RNG.random((2, n))
        rows = sparse.block_array(
            [[-np.ones((n, 1)), sparse.eye_array(n)], [[[-K]], np.ones((1, n))]]
        )
        lp = partial(linprog, -np.r_[0, r * u], rows, np.zeros(n + 1), [np.r_[1, u]], [1])
        ours = seconds(partial(mnl.best_assortment, r, u, K), number=200)
        yield f"({n}, {K})", f"{seconds(lp, 9) / ours:.0f} times faster; {ours * 1e6:.1f} µs"
    for n in (10**4, 10**5, 10**6):
        r, u = RNG.random((2, n))
        times = [seconds(partial(mnl.best_assortment, r, u, K)) for K in (10, n // 100, n // 3, n)]
        yield (
            f"n = {n:,}; K = 10, n/100, n/3, n",
            ", ".join(f"{t / n * 1e9:.0f}" for t in times) + " ns an item",
        )


def functions() -> Rows:
    """The other functions, small and large, in milliseconds."""
    for n, count in [(10, 10**3), (300, 10**5)]:
        market = _fresh(n, 5)
        r, u, S = market.r, market.u, range(5)
        works: dict[str, Callable[[], object]] = {
            "bisection": partial(mnl.bisection, r, u, 5),
            "best_candidate": partial(mnl.best_candidate, r, u, 5),
            f"sample, {count:,} customers": partial(market.sample, S, count),
            f"sample_epochs, {count:,}": partial(mnl.sample_epochs, market, S, count),
            f"record, T = {count:,}": partial(mnl.record, market, mnl.UCB(), count),
            f"simulate, T = {count:,}": partial(mnl.simulate, market, mnl.UCB(), count),
        }
        for name, work in works.items():
            yield f"n = {n}: {name}", f"{seconds(work) * 1e3:.2f}"
