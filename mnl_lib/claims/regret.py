"""Checks of the regret theorem, step by step: P1 to P7."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from .. import bounds, markets
from ..assortment import best_assortment
from ..bounds import good_so_far, optimistic_revenue, over_offer, utilities
from ..engine.simulation import simulate
from ..engine.trace import Trace
from ..epochs import estimate, log_term, radius
from ..indices import ucb_index
from ..market import NO_PURCHASE, Market
from ..policies import UCB, Greedy
from .concentration import band_points, grid
from .evidence import Evidence, Method, compare
from .exact import Epoch, Exact, Items
from .ledger import checks
from .pathwise import everywhere, on_epochs
from .setting import Setting, leading


def _radii(trace: Trace) -> Any:
    """Σ CI over each epoch's offer."""
    N = np.maximum(trace.N, 1)
    return over_offer(trace, radius(trace.u_hat, N, trace.L, *trace.policy.constants))


def _excess(trace: Trace) -> Any:
    """Σ (ū − u) over each epoch's offer."""
    return over_offer(trace, trace.index - utilities(trace.market))


def _good_and_tried(trace: Trace) -> Any:
    return good_so_far(trace) & (over_offer(trace, trace.N == 0) == 0)


def _top_score(trace: Trace) -> tuple[Any, Any]:
    """The top-K score at β = R̄(S), and β. By S2, they are equal exactly if S maximises R̄."""
    beta = optimistic_revenue(trace)
    scores = np.maximum((trace.market.r - beta[:, None]) * trace.index, 0)
    return np.sort(scores, axis=1)[:, -trace.market.K :].sum(axis=1), beta


@checks("P1", "The estimate û, with no radius added, is optimistic too.", greedy=True)
def optimism(setting: Setting, greedy: bool = False) -> Iterator[Evidence]:
    traces = setting.traces(Greedy() if greedy else None)
    yield on_epochs("u, against ū", traces, lambda t: (utilities(t.market), t.index), "≤")
    yield on_epochs("top-K score, against R̄(S)", traces, _top_score, "=", everywhere)
    yield on_epochs(
        "R̄(S), against β∗", traces, lambda t: (optimistic_revenue(t), t.market.best.revenue), "≥"
    )


@checks("P2", "The factor 2 in front of the radii can be 0.1.", factor=0.1)
def epoch_revenue(setting: Setting, factor: float = 2) -> Iterator[Evidence]:
    def length(trace: Trace) -> Any:
        return 1 + over_offer(trace, utilities(trace.market))

    def identity(trace: Trace) -> tuple[Any, Any]:
        earned = over_offer(trace, trace.market.r * utilities(trace.market))
        return length(trace) * trace.revenues, earned

    def sides(trace: Trace) -> tuple[Any, Any]:
        hoped = length(trace) * optimistic_revenue(trace)
        return length(trace) * trace.revenues, hoped - factor * _radii(trace)

    yield on_epochs("(1+U)R, against Σ ru", setting.traces(), identity, "=", everywhere)
    yield on_epochs("(1+U)R, against its floor", setting.traces(), sides, "≥", _good_and_tried)


@checks("P3", "An epoch's regret is at most a tenth of Σ(ū − u).", factor=0.1)
def epoch_regret(setting: Setting, factor: float = 1) -> Iterator[Evidence]:
    traces, D = setting.traces(), bounds.epoch_regret
    yield on_epochs(
        "R(S), against β∗", traces, lambda t: (t.revenues, t.market.best.revenue), "≤", everywhere
    )
    yield on_epochs("D, against K", traces, lambda t: (D(t), t.market.K), "≤", everywhere)
    yield on_epochs("D, against Σ(ū − u)", traces, lambda t: (D(t), factor * _excess(t)), "≤")
    yield on_epochs(
        "Σ(ū − u), against 2ΣCI",
        traces,
        lambda t: (_excess(t), 2 * _radii(t)),
        "≤",
        _good_and_tried,
    )


@checks("P4", "The constant B = 119 can be 60.", B=60)
def width(setting: Setting, B: float = bounds.B) -> Iterator[Evidence]:
    u, u_hat, z = band_points(setting.means)
    root = (np.sqrt(u_hat) - np.sqrt(u)) / np.sqrt(z)
    yield compare("(√û − √u)/√z", Method.GRID, root, "≤", 4, "points")
    excess = u_hat + radius(u_hat, 1, z, *setting.policy.constants) - u
    used = excess / bounds.width(u, 1, z, B=B)
    yield compare("û + CI − u, over the width", Method.GRID, used, "≤", 1, "points")

    def sides(trace: Trace) -> tuple[Any, Any]:
        u = utilities(trace.market)
        return trace.index - u, bounds.width(u, trace.N, trace.L, B=B)

    yield on_epochs("ū − u, against the width", setting.traces(), sides, "≤")


@checks("P5", "The sums can also take in the unfinished last epoch.", unfinished=True)
def customers_to_epochs(setting: Setting, unfinished: bool = False) -> Iterator[Evidence]:
    market, T = setting.market or Market([1, 0.875, 0.75], [0.25, 1, 0.5], 2), 6
    shop = Exact(leading(market, 3, min(market.K, 2)))

    def policy(past: list[Epoch]) -> Items:
        """MNL-UCB with a radius so small that it adapts within six customers."""
        records = [
            (sum(i in e.S for e in past), sum(e.bought.count(i) for e in past))
            for i in range(shop.n)
        ]
        upper = [ucb_index(*record, log_term(shop.n, T), 0.05, 0.05) for record in records]
        return best_assortment(shop.market.r, upper, shop.K).items

    paths = shop.paths(T, policy)
    regret = by_epoch = customers = Fraction(0)
    for chance, epochs in paths:
        for epoch in epochs:
            gap, length = shop.best - shop.R[epoch.S], 1 + shop.U(epoch.S)
            regret += chance * epoch.length * gap
            if epoch.completed or unfinished:
                by_epoch += chance * length * gap
                customers += chance * length
    for what, left, right in (("E ΣD, against Reg", by_epoch, regret), ("E Σ(1+U)", customers, T)):
        yield compare(what, Method.FRACTIONS, left, "=", right, "paths")._replace(tested=len(paths))


@checks("P6", "The widths add up without the term BnL(1 + ln T).", log_term_kept=False)
def the_sum(setting: Setting, log_term_kept: bool = True) -> Iterator[Evidence]:
    @cache
    def rungs(trace: Trace) -> bounds.Ladder:
        ladder = bounds.ladder(trace)
        if log_term_kept:
            return ladder
        return ladder._replace(by_item=bounds.ladder(trace, (bounds.A, 0)).by_item)

    for what, sides in (
        ("ΣD, against the widths", lambda t: (rungs(t).expected, rungs(t).widths)),
        ("widths, against sum by item", lambda t: (rungs(t).widths, rungs(t).by_item)),
        ("that, against Cauchy–Schwarz", lambda t: (rungs(t).by_item, rungs(t).cauchy_schwarz)),
    ):
        yield on_epochs(what, setting.traces(), sides, "≤")


@checks("P7", "The constants 20 and 119 can be 0.2 and 1.", constants=(0.1, 1))
def theorem(setting: Setting, constants: tuple[float, ...] = ()) -> Iterator[Evidence]:
    n, T = grid([1, 2, 10, 1_000], np.geomspace(2, 1e12, 40).round())
    proved = bounds.regret_bound(n, T, bounds.A, bounds.B)
    ratio = proved / bounds.regret_bound(n, T, *constants)
    yield compare("what P6 gives, over the bound", Method.GRID, ratio, "≤", 1, "points")

    market, horizon = setting.market or markets.graded(10, 4), 10**6
    result = simulate(
        market, setting.policy, horizon, 4, setting.seed, allow_large_u=True, progress=False
    )
    bound = bounds.regret_bound(market.n, horizon, *constants)
    yield compare("regret at T = 10⁶", Method.SAMPLED, result.regret[:, -1], "≤", bound, "runs")


@checks("X6")
def given_the_good_event(setting: Setting) -> Iterator[Evidence]:
    def inside(m: int, total: int) -> bool:
        low, high = bounds.band(1, m, log_term(1, 2))
        return low <= estimate(m, total) <= high

    good = [(x, y) for x in range(40) for y in range(40) if inside(1, x) and inside(2, x + y)]
    chance = {(x, y): Fraction(1, 2 ** (x + y + 2)) for x, y in good}
    mean = sum(x * p for (x, _), p in chance.items()) / sum(chance.values())
    yield compare("u − mean count, given G", Method.FRACTIONS, 1 - mean, "=", Fraction(29, 65533))
    yield compare("against no bias", Method.FRACTIONS, 1 - mean, ">", 0)


@checks("X7")
def every_assortment(setting: Setting) -> Iterator[Evidence]:
    truth, hope = Market([1, 0], [1, 0], 2), Market([1, 0], [1, 1], 2)
    hoped, earned = hope.revenue([0, 1]), truth.revenue([0, 1])
    found = [hoped, earned, truth.best.revenue]
    yield compare("R̄(S), R(S) and β∗", Method.EXACT, found, "=", [1 / 3, 1 / 2, 1 / 2], "values")
    yield compare("R̄(S), against R(S)", Method.EXACT, hoped, "<", earned)


@checks("X8")
def last_epoch(setting: Setting) -> Iterator[Evidence]:
    shop = Exact(Market([1, 1], [1, 1], 2))
    rest = 1 / shop.chances((0, 1))[NO_PURCHASE]  # An unfinished epoch has no memory.
    mean = sum(p * (e[-1].length + (not e[-1].completed) * rest) for p, e in shop.paths(T=2))
    yield compare("mean length of the last epoch", Method.FRACTIONS, mean, "=", Fraction(11, 3))
    yield compare("against K + 1", Method.FRACTIONS, mean, ">", shop.K + 1)


@checks("X9")
def wald(setting: Setting) -> Iterator[Evidence]:
    shop = Exact(Market([1, 1], [1, 1], 2))
    earlier = [(p, epoch) for p, epochs in shop.paths(T=2) for epoch in epochs[:-1]]
    left = sum(p * shop.U(epoch.S) for p, epoch in earlier)
    right = sum(p * epoch.length for p, epoch in earlier)
    quoted = [Fraction(2, 3), Fraction(1, 3)]
    yield compare("the two sides", Method.FRACTIONS, [left, right], "=", quoted, "values")
    yield compare("left, against right", Method.FRACTIONS, left, ">", right)


@checks("X10")
def one_item(setting: Setting) -> Iterator[Evidence]:
    regret = [
        simulate(Market([1], [0.5], 1), UCB(), T, seed=setting.seed, progress=False).mean[-1]
        for T in (10**2, 10**4, 10**6)
    ]
    yield compare("regret with n = 1, up to T = 10⁶", Method.PATHWISE, regret, "=", 0, "runs")
