"""Bisection and Newton's method look for the crossing, one decision test at a time."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ... import Market, bisection_steps, markets, newton_steps
from ..._validate import Floats
from ...assortment import Step
from ...ui import Choice, Explorer, Slider, style
from .scores import ask, total

TESTS = 10
MARKETS = {
    "131 cars": markets.cars,
    "6 cakes": markets.shop,
    "1,000 random items": lambda K: markets.uniform(1000, K),
}


class Race(NamedTuple):
    market: Market
    halving: list[Step]
    newton: list[Step]
    betas: Floats
    F: Floats


@lru_cache(maxsize=64)
def race(name: str, K: int) -> Race:
    """Both searches, with prices in units of the dearest so that bisection starts on [0, 1]."""
    given = MARKETS[name](K)
    r, u = given.r / given.r.max(), given.u
    market = Market(r, u, K)
    betas = np.linspace(0, min(1, np.ceil(13 * market.best.revenue) / 10), 80)
    F = np.array([ask(market, beta).score for beta in betas])
    return Race(market, bisection_steps(r, u, K, 2.0**-TESTS), newton_steps(r, u, K), betas, F)


def bracket(steps: list[Step]) -> tuple[float, float]:
    """The interval that these tests leave for β*."""
    low = max((step.beta for step in steps if step.feasible), default=0.0)
    return low, min((step.beta for step in steps if not step.feasible), default=1.0)


def _halving(ax: Axes, steps: list[Step], best: float) -> None:
    rows = np.arange(1, len(steps) + 1)
    low, high = np.transpose([bracket(steps[:k]) for k in range(len(steps))])
    style.bars(ax, (low + high) / 2, rows - 0.3, rows + 0.3, high - low, color=style.PALE)
    low, high = np.transpose([bracket(steps[:k]) for k in rows])
    style.bars(ax, (low + high) / 2, rows - 0.3, rows + 0.3, high - low, color=style.SKY)
    ax.axvline(best, **style.GUIDE, label="β*")
    for feasible, marker, colour, label in (
        (True, ">", style.OFFERED, "feasible: go up"),
        (False, "<", style.RED, "too high: go down"),
    ):
        tried = [(s.beta, k) for k, s in enumerate(steps, 1) if s.feasible == feasible]
        ax.plot(*np.reshape(tried, (-1, 2)).T, marker, color=colour, markersize=8, label=label)
    ax.set(xlim=(0, 1), ylim=(TESTS + 0.6, 0.4), yticks=range(1, TESTS + 1))
    ax.set(xlabel="target β", ylabel="test")
    ax.legend(loc="lower right" if best < 0.5 else "lower left", handlelength=1, borderaxespad=0)


def _newton(ax: Axes, run: Race, steps: list[Step]) -> None:
    end, top, best = (
        run.betas[-1],
        max(1.12 * run.F[0], 1.5 * run.betas[-1]),
        run.market.best.revenue,
    )
    ax.plot(run.betas, run.F, **style.TRUTH, label="F(β)")
    ax.plot([0, end], [0, end], color=style.RED, linestyle="--", linewidth=1.8, label="needed: β")
    line = total(run.market, steps[-1].items, [0, end])
    ax.plot(
        [0, end], line, color=style.TINT, linewidth=7, zorder=1, label="total of the latest set"
    )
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
        step, text = steps[group[0] - 1], ", ".join(map(str, group))
        look = {"color": style.BLUE, "weight": "bold", "bbox": style.BACKING}
        ax.text(step.beta, step.score + 0.05 * top, text, **look)
    ax.plot([best, best], [0, best], **style.GUIDE)
    ax.set(xlim=(-0.02 * end, end), ylim=(0, top), xlabel="target β", ylabel="total score")
    ax.legend(loc="upper right", handlelength=1.2, borderaxespad=0)


def _draw(left: Axes, right: Axes, market: str, tests: int, K: int) -> str:
    run = race(market, K)
    halving, newton, best = run.halving[:tests], run.newton[:tests], run.market.best.revenue
    _halving(left, halving, best)
    _newton(right, run, newton)
    done = len(newton) == len(run.newton)
    left.set_title(f"Bisection ({style.sizes(run.market.n, K)})")
    right.set_title(f"Newton's method: {'stops at' if done else 'after'} test {len(newton)}")
    low, high = bracket(halving)
    reached = " → ".join(f"{beta:.5f}" for beta in (0, *(step.revenue for step in newton)))
    return f"Bisection has β* between {low:.4f} and {high:.4f}. Newton: {reached}" + (
        ". No rise, so this is β* exactly." if done else ", still rising."
    )


search = Explorer(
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
    panels=(1, 1.25),
    height=3.9,
    margins=(0.7, 0.25, 0.65, 0.35, 0.95),
)
