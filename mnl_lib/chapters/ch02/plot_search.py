"""Bisection and Newton's method look for the crossing, one decision test at a time."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ... import Market, MixedMarket, bisection_steps, markets, newton_steps
from ..._validate import Floats
from ...assortment import Step
from ...ui import Choice, Explorer, Slider, style
from ..shared.bakery import SHOP
from ..shared.own_market import drawable
from .scores import WIDE_MARGINS, capacities, diagonal, top_k, total_score

TESTS, MOST_ITEMS = 10, 100_000
MARKETS = {  # With prices in units of the highest, so that bisection starts on [0, 1].
    name: Market(market.r / market.r.max(), market.u, market.K)
    for name, market in {
        "131 cars": markets.cars(),
        "6 cakes": SHOP,
        "1,000 random items": markets.uniform(1000, 10),
    }.items()
}


class Searches(NamedTuple):
    market: Market
    bisection: list[Step]
    newton: list[Step]
    betas: Floats
    F: Floats


@lru_cache(maxsize=64)
def searches(given: Market, K: int) -> Searches:
    r, u = given.r, given.u
    market = Market(r, u, K)
    betas = np.linspace(0, min(1.1 * r.max(), 1.6 * market.best.revenue) or r.max() or 1, 80)
    F = np.array([top_k(market, beta).score for beta in betas])
    return Searches(market, bisection_steps(r, u, K, 2.0**-TESTS), newton_steps(r, u, K), betas, F)


def bracket(steps: list[Step], highest: float) -> tuple[float, float]:
    """The part of the interval from 0 to the highest price that these tests leave for β*."""
    low = max((step.beta for step in steps if step.feasible), default=0.0)
    return low, min((step.beta for step in steps if not step.feasible), default=highest)


def _bisection(ax: Axes, market: Market, steps: list[Step]) -> None:
    rows, best, end = np.arange(1, len(steps) + 1), market.best.revenue, market.r.max() or 1
    for made, colour in (rows - 1, style.PALE), (rows, style.SKY):
        low, high = np.transpose([bracket(steps[:k], market.r.max()) for k in made])
        style.bars(ax, (low + high) / 2, rows - 0.3, rows + 0.3, high - low, color=colour)
    ax.axvline(best, **style.GUIDE, label="β*")
    for feasible, marker, colour, label in (
        (True, ">", style.OFFERED, "feasible: go up"),
        (False, "<", style.RED, "too high: go down"),
    ):
        tried = [(s.beta, k) for k, s in enumerate(steps, 1) if s.feasible == feasible]
        ax.plot(*np.reshape(tried, (-1, 2)).T, marker, color=colour, markersize=8, label=label)
    ax.set(xlim=(-0.02 * end, 1.02 * end), ylim=(TESTS + 0.6, 0.4), yticks=range(1, TESTS + 1))
    ax.set(xlabel="target β", ylabel="test")
    ax.legend(loc="lower right" if best < end / 2 else "lower left")


def _newton(ax: Axes, run: Searches, steps: list[Step]) -> None:
    end, best = run.betas[-1], run.market.best.revenue
    top = max(1.12 * run.F[0], 1.5 * end)
    ax.plot(run.betas, run.F, **style.TRUTH, label="F(β)")
    diagonal(ax, end)
    line = total_score(run.market, steps[-1].items, [0, end])
    ax.plot([0, end], line, color=style.TINT, lw=7, zorder=1, label="total of the latest set")
    path = [point for s in steps for point in ((s.beta, s.score), (s.revenue, s.revenue))]
    ax.plot(*np.transpose(path), color=style.BLUE, linewidth=1.8, label="slide down, step up")
    ax.plot(*np.transpose(path[::2]), **style.ESTIMATE_MARK)
    ax.plot(*path[-1], "o", mfc="white", mec=style.BLUE, mew=2, markersize=8, zorder=4)
    groups: list[list[int]] = []
    for k, step in enumerate(steps):  # Tests too close to tell apart share a label.
        if not k or step.beta - steps[k - 1].beta > 0.06 * end:
            groups.append([])
        groups[-1].append(k + 1)
    for group in groups:
        step, text = steps[group[0] - 1], "–".join(map(str, sorted({group[0], group[-1]})))
        look = {"color": style.BLUE, "weight": "bold", "bbox": style.BACKING}
        ax.text(step.beta, step.score + 0.05 * top, text, **look)
    ax.plot([best, best], [0, best], **style.GUIDE)
    ax.set(xlim=(-0.02 * end, end), ylim=(0, top))
    ax.legend(loc="upper right")


def _draw(left: Axes, right: Axes, market: Market | str, tests: int, K: int) -> str:
    run = searches(MARKETS[market] if isinstance(market, str) else market, K)
    bisection, newton = run.bisection[:tests], run.newton[:tests]
    _bisection(left, run.market, bisection)
    _newton(right, run, newton)
    done = len(newton) == len(run.newton)
    left.set_title(f"Bisection ({style.sizes(run.market.n, K)})")
    right.set_title(f"Newton's method: {'stops at' if done else 'after'} test {len(newton)}")
    low, high = (style.number(end, 4) for end in bracket(bisection, run.market.r.max()))
    reached = " → ".join(["0", *(style.number(step.revenue, 5) for step in newton)])
    ending = ". No rise, so this is β* exactly." if done else ", still rising."
    return f"Bisection has β* between {low} and {high}. Newton: {reached}{ending}"


def _for_market(given: MixedMarket) -> Explorer:
    market = drawable(given, MOST_ITEMS)
    return replace(
        search,
        draw=partial(_draw, market=market),
        controls={"tests": search.controls["tests"], "K": capacities(market)},
        presets={name: search.presets[name] for name in ("The first test", "To the end")},
        cited=(),
        margins=WIDE_MARGINS,
    )


search: Explorer = Explorer(
    _draw,
    {
        "market": Choice("market", list(MARKETS)),
        "tests": Slider("tests made", range(1, TESTS + 1), 3),
        "K": Slider("capacity K", range(1, 21), 10),
    },
    alt="Bisection's interval halves with each test, while Newton's method slides down tangents"
    " of the best total score to the diagonal and reaches the crossing in a few steps.",
    presets={
        "The first test": {"tests": 1},
        "To the end": {"tests": TESTS},
        "The bakery": {"market": "6 cakes", "K": 3, "tests": TESTS},
        "A thousand items": {"market": "1,000 random items", "tests": TESTS},
    },
    cited=[{"tests": tests} for tests in (2, 4, 5)],
    for_market=_for_market,
    panels=(1, 1.25),
    height=3.9,
    margins=(0.7, 0.25, 0.65, 0.35, 0.95),
)
