"""The simulator on the course's own markets."""

import math
import statistics
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

import numba
import numpy as np

import mnl_lib as mnl
from mnl_lib.engine.run import random_bits
from mnl_lib.markets import cars, graded, lower_bound, shop, uniform

from . import Rows, duration, seconds

RNG = np.random.default_rng(0)
simulate = partial(mnl.simulate, progress=False)

# Each market, and the goals for UCB() and Thompson() in draws a customer.
MARKETS = {
    "shop()": (shop(), "", ""),
    "graded(10, 4)": (graded(10, 4), "", ""),
    "graded(100, 10)": (graded(100, 10), "20", ""),
    "cars()": (cars(), "15", ""),
    "lower_bound(16, 4, 0.2)": (lower_bound(16, 4, 0.2), "", ""),
    "lower_bound(100, 10, 0.2)": (lower_bound(100, 10, 0.2), "20", ""),
    "uniform(10, 4)": (uniform(10, 4), "3", ""),
    "uniform(100, 10)": (uniform(100, 10), "3", "60"),
    "uniform(1000, 10)": (uniform(1000, 10), "3", "150"),
}


@numba.njit
def _draw(rng: np.random.Generator, count: int) -> float:
    total = 0.0
    for _ in range(count):
        total += rng.random()
    return total


@cache
def _one_draw() -> float:
    return seconds(partial(_draw, RNG, 10**7)) / 10**7


def _draws(market: mnl.Market, policy: Any, T: int) -> float:
    """The cost of a customer, in draws."""
    return seconds(partial(simulate, market, policy, T), 2) / T / _one_draw()


def ucb() -> Rows:
    T = 2 * 10**6
    for name, (market, goal, _) in MARKETS.items():
        cost, end = _draws(market, mnl.UCB(), T), simulate(market, mnl.UCB(), T)
        changing = end.switches[0, -1] / (T - end.sold.sum())
        rate = f"{1e-6 / cost / _one_draw():.1f} million"
        yield f"`{name}`", f"{cost:.1f}", goal, rate, f"{changing:.0%}"
    yield f"One draw: {duration(_one_draw())}", "1", "", "", ""


def own_radius(N: float, purchases: float, L: float) -> float:
    if N == 0:
        return 1.0
    return min(1.0, purchases / N + math.sqrt(32 * purchases * L) / N + 80 * L / N)


def policies() -> Rows:
    field = mnl.LazyUCB(), mnl.IndexPolicy(own_radius), mnl.KLUCB(), mnl.Thompson()
    for name, (market, _, goal) in MARKETS.items():
        yield f"`{name}`", *(f"{_draws(market, p, 5 * 10**5):.1f}" for p in field), goal


def runs() -> Rows:
    each = seconds(partial(simulate, shop(), mnl.UCB(), 100, 10_000)) / 10_000
    generator = seconds(lambda: np.random.Generator(random_bits(0, 1)))
    cost = f"{duration(each)} a run, {each / generator:.1f} times its `Generator`"
    yield "10,000 runs of `shop()`, T = 100", cost, "4 times"
    for count, T in [(2000, 10**4), (16, 2 * 10**6)]:
        work = partial(simulate, shop(), mnl.UCB(), T, count)
        timed = partial(seconds, repeat=5, clock=time.perf_counter)
        with ThreadPoolExecutor(1) as one:
            gain = timed(partial(work, executor=one)) / timed(work)
        yield f"{count:,} runs of `shop()`, T = {T:,}: all cores against one", f"{gain:.2f}", "1.7"

    market, T = graded(10, 4), 20_000
    bare = partial(_bare_loop, market, T)
    laps = [(_draws(market, mnl.Seller, T), seconds(bare, 1) / T / _one_draw()) for _ in range(3)]
    ratio = statistics.median(ours / bare for ours, bare in laps)
    yield (
        "`Seller` through `simulate` on `graded(10, 4)`, against a bare loop",
        f"{ratio:.2f}",
        "1.5",
    )
    yield "The same, in draws a customer", f"{min(laps)[0]:,.0f}", "2,000"


def _bare_loop(market: mnl.Market, T: int) -> None:
    """A seller's own cost, with the cheapest way to draw choices by hand."""
    seller, u = mnl.Seller(market.r, market.K, T), market.u.tolist()
    for dart in RNG.random(T).tolist():
        S, choice = seller.offer(), mnl.NO_PURCHASE
        dart *= 1 + sum(u[i] for i in S)
        for i in S:
            if (dart := dart - u[i]) < 0:
                choice = i
                break
        seller.observe(choice)


def billion() -> Rows:
    simulate(graded(10, 4), mnl.UCB(), 1)
    for T in (10**6, 10**9):
        tracemalloc.start()
        began = time.process_time()
        result = simulate(graded(10, 4), mnl.UCB(), T)
        took, (_, peak) = time.process_time() - began, tracemalloc.get_traced_memory()
        tracemalloc.stop()
        yield f"{T:,}", duration(took), f"{peak / 1000:.0f} kB", f"{result.mean[-1]:,.0f}"
