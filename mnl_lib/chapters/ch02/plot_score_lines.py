"""The score lines under a moving β, the top K lit, and the crossing at β*."""

import math
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator

from ... import Market, MixedMarket
from ..._validate import Floats, Ints
from ...assortment import Step
from ...ui import Explorer, Slider, style
from ..shared.bakery import SHOP
from ..shared.drawing import outline
from ..shared.own_market import drawable, item_names, width
from .scores import WIDE_MARGINS, capacities, diagonal, reaches, scores, top_k

RECIPES, MOST_ITEMS, MOST_NAMES = 30, 200, 12
DARK = "#00664a"  # The offered green, dark enough for type.


@lru_cache(maxsize=32)
def recipes(n: int) -> Market:
    """The bakery's six cakes, followed by made-up recipes that are known by their numbers."""
    r, product = np.random.default_rng(0).uniform((0.25, 0.05), (1, 0.45), (RECIPES, 2)).T
    names = [*SHOP.names, *(f"no. {i}" for i in range(SHOP.n, n))]
    return Market([*SHOP.r, *r][:n], [*SHOP.u, *np.minimum(1, product / r)][:n], SHOP.K, names)


class Stack(NamedTuple):
    """The top-K sets along the β axis. Each array has a row for each β."""

    market: Market
    betas: Floats
    items: Ints  # The item in each of the K places, or -1 for an empty place.
    heights: Floats  # Its score.


@lru_cache(maxsize=64)
def stack_scores(given: Market, K: int, end: float, steps: int) -> Stack:
    """A newcomer takes the place of the item that it pushes out.

    Their scores are equal just then, so the places stack into unbroken bands.
    """
    market, betas = Market(given.r, given.u, K, given.names), np.linspace(0, end, steps + 1)
    rows, at_zero = [[-1] * market.K], scores(market, 0)
    for beta in betas:
        lit = set(top_k(market, beta).items)
        arriving = iter(sorted(lit - set(rows[-1]), key=lambda i: (-at_zero[i], i)))
        rows.append([i if i in lit else next(arriving, -1) for i in rows[-1]])
    items = np.array(rows[1:])
    heights = np.take_along_axis(scores(market, betas), items, 1) * (items >= 0)
    return Stack(market, betas, items, heights)


def _ticks(end: float) -> list[float]:
    """Round numbers from 0 to `end`, and fewer of them if they are long."""
    most = 4 if 0.1 <= end <= 5000 else 3
    ticks = MaxNLocator(most, steps=[1, 2, 2.5, 5]).tick_values(0, end)
    return [tick for tick in ticks if tick <= 1.001 * end]


def _lines(ax: Axes, stack: Stack, step: Step) -> None:
    market, end, S = stack.market, stack.betas[-1], list(step.items)
    (first, now, last), best = scores(market, [0, step.beta, end]), market.best.revenue
    top = 1.1 * first.max() or end
    bottom, lit = -0.22 * top, np.isin(range(market.n), S)
    ax.axhspan(bottom, 0, color="#f2f2f2", zorder=0)
    ax.axhline(0, color=style.BLACK, linewidth=0.8)
    stripes = np.where(stack.items >= 0, stack.heights, np.nan)
    ax.plot(stack.betas, stripes, color=style.TINT, linewidth=7, solid_capstyle="butt", zorder=1)
    lines = np.column_stack([first, last])
    style.lines(ax, [0, end], lines[~lit], color="#999999", linewidth=1)
    style.lines(ax, [0, end], lines[lit], color=style.OFFERED, linewidth=2.4)
    ax.axvline(step.beta, color=style.BLUE, linewidth=1.5)
    ax.plot([best, best], [bottom, 0.89 * top], **style.GUIDE)
    ax.text(best + 0.01 * end, 0.91 * top, "β*", weight="bold")
    for heights, look in (
        (now[~lit & (now > bottom)], {"mfc": "white", "mec": style.GREY, "ms": 6}),
        (now[lit], {"mfc": style.OFFERED, "mec": style.BLACK, "ms": 8}),
    ):
        ax.plot([step.beta] * len(heights), heights, "o", zorder=4, **look)
    names = [style.label(name) for name in market.names]
    shown = range(market.n) if market.n <= 10 else sorted(S, key=lambda i: -now[i])[:MOST_NAMES]
    places = style.spread(first[list(shown)], 0.062 * top, 0.96 * top)
    for i, y in zip(shown, places + max(0, 0.8 * bottom - places.min(initial=0)), strict=True):
        words = {"color": DARK, "weight": "bold"} if lit[i] else {"color": style.GREY}
        ax.text(-0.03 * end, y, names[i], ha="right", va="center", size=11, **words)
    inches = 0.12 + 0.115 * max(map(width, names))
    room = inches / (ax.bbox.width / ax.figure.dpi - inches)  # For the names, left of β = 0.
    ax.set(xticks=_ticks(end), yticks=_ticks(top), xlabel="target β", ylabel="score (r − β)u")
    ax.set(xlim=(-room * end, 1.02 * end), ylim=(bottom, top))


def _bands(ax: Axes, stack: Stack, beta: float, top: float) -> None:
    """F(β) as a stack of the lit scores, with the slice at this β picked out."""
    market, betas, items, heights = stack
    upper, end, best = heights.cumsum(axis=1), betas[-1], market.best.revenue
    lower, here = upper - heights, round(beta / betas[1])
    outlines, colours = [], []
    for place, column in enumerate(items.T):
        for a, b in pairwise([0, *(np.flatnonzero(np.diff(column)) + 1), len(betas) - 1]):
            x, high, low = betas[a : b + 1], upper[a : b + 1, place], lower[a : b + 1, place]
            outlines.append(outline(x, high, low))
            colours.append(style.TINT if a <= here < b else "#e8e8e8")
            name = style.label(market.names[column[a]])
            length = (0.025 * width(name) + 0.02) * end
            start = best if x[0] < best < x[0] + length else x[0]  # Clear of the dotted line.
            k = round((start + length / 2 + 0.01 * end - x[0]) / betas[1])
            if start + length <= x[-1] and k < b - a and high[k] - low[k] > 0.05 * top:
                y = (high + low) / 2
                turn = np.degrees(np.arctan2(y[k + 1] - y[k], betas[1]))
                words = {"ha": "center", "va": "center", "transform_rotates_text": True}
                ax.text(x[k], y[k], name, rotation=turn, fontsize=10.5, **words)
    edges = {"edgecolor": "white", "linewidth": min(1.2, 15 / market.K)}
    ax.add_collection(PolyCollection(outlines, facecolor=colours, **edges))
    look = {"facecolor": style.OFFERED, "zorder": 2.5, **edges}
    style.bars(ax, beta, upper[here], lower[here], 0.035 * end, **look)


def _crossing(ax: Axes, stack: Stack, step: Step) -> None:
    beta, best, end = step.beta, stack.market.best.revenue, stack.betas[-1]
    F = stack.heights.sum(axis=1)
    top = max(1.35 * end, 1.07 * F[0])
    ax.plot(stack.betas, F, **style.TRUTH, zorder=3, label="best total score F(β)")
    diagonal(ax, end)
    _bands(ax, stack, beta, top)
    ax.axvline(beta, ymax=0.08 + max(step.score, beta) / (1.09 * top), color=style.BLUE, lw=1.5)
    ax.plot([beta - 0.03 * end, beta + 0.03 * end], [beta, beta], color=style.RED, lw=3, zorder=4)
    ax.plot([best, best], [0, best + 0.25 * top], **style.GUIDE)
    ax.plot([best], [best], **style.TRUE_MARK | {"markersize": 9, "zorder": 5, "mec": "white"})
    x = np.clip(best - 0.05 * end, 0, 0.6 * end)
    y = min(best + 0.26 * top, 0.8 * top)
    ax.text(x, y, f"β* = {style.number(best)}", weight="bold", bbox=style.BACKING, zorder=6)
    for a, b, colour, word in (0, best, "#d5e9f7", "feasible"), (best, end, "#f6d9d2", "too high"):
        style.bars(ax, (a + b) / 2, 0, -0.09 * top, b - a, color=colour, zorder=2.2)
        if b - a > 0.17 * end:
            ax.text((a + b) / 2, -0.047 * top, word, ha="center", va="center", fontsize=11)
    ax.set(xticks=_ticks(end), xlim=(-0.03 * end, 1.03 * end), ylim=(-0.09 * top, top))
    ax.legend(loc="upper right")


def _draw(
    left: Axes, right: Axes, beta: float, K: int, market: Market, end: float, steps: int
) -> str:
    stack = stack_scores(market, K, end, steps)
    step = top_k(stack.market, beta)
    _lines(left, stack, step)
    _crossing(right, stack, step)
    enough = reaches(step.revenue, beta)
    digits = 5 if math.isclose(step.revenue, beta, rel_tol=5e-3) else 3  # To tell them apart.
    score, earned, target = (style.number(x, digits) for x in (step.score, step.revenue, beta))
    sign, word = ("≥", "yes") if enough else ("<", "no")
    left.set_title(f"Take the top scores ({style.sizes(market.n, K)})")
    right.set_title(f"Add up: {score} {sign} {target}, so {word}")
    verdict = "meets the target" if enough else "falls short. So does every set"
    lit = item_names(market, step.items)
    return f"Lit at β = {target}: {lit}. This set earns {earned}, which {verdict}."


def _draw_recipes(left: Axes, right: Axes, beta: float, K: int, n: int) -> str:
    return _draw(left, right, beta, K, recipes(n), 1, 200)


def _for_market(given: MixedMarket) -> Explorer:
    market = drawable(given, MOST_ITEMS)
    # The axis stops at the highest price, or sooner if that would squeeze β* against 0.
    highest = Market(market.r, market.u, market.n).best.revenue
    reach = min(market.r.max(), 4 * highest) or market.r.max() or 1
    step = style.ceiling(reach / 100)
    targets = [float(f"{k * step:.9g}") for k in range(math.ceil(round(reach / step, 6)) + 1)]
    opening = targets[round(0.9 * market.best.revenue / step)]
    return replace(
        score_lines,
        draw=partial(_draw, market=market, end=targets[-1], steps=2 * (len(targets) - 1)),
        controls={"beta": Slider("target β", targets, opening), "K": capacities(market)},
        alt="Each item's score line, with the top K lit at the target β. Beside them their total"
        " is stacked against the diagonal, which the best total crosses at β*.",
        presets={},
        cited=(),
        margins=WIDE_MARGINS,
    )


_THIRTY = {"n": RECIPES, "K": 5, "beta": 0.59}

score_lines: Explorer = Explorer(
    _draw_recipes,
    {
        "beta": Slider.linear("target β", 0, 1, 0.01, 0.4),
        "K": Slider("capacity K", range(1, 9), 3),
        "n": Slider("recipes n", range(6, RECIPES + 1), 6),
    },
    alt="Six falling score lines with the top three lit at the target β. Beside them their total"
    " is stacked against the diagonal, which the best total crosses at β*.",
    presets={
        "Ask for nothing": {"beta": 0.0},
        "At the crossing": {"beta": 0.44},
        "Ask too much": {"beta": 0.75},
        "Thirty recipes": _THIRTY,
    },
    cited=[*({"beta": b} for b in (0.37, 0.38, 0.45)), *(_THIRTY | {"K": K} for K in (6, 7, 8))],
    for_market=_for_market,
    height=4.2,
    margins=(0.75, 0.15, 0.65, 0.35, 0.8),
)
