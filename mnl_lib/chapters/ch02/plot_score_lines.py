"""The score lines under a moving β, the top K lit, and the crossing at β*."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from ... import Market, markets
from ..._validate import Floats, Ints
from ...assortment import Step
from ...ui import Explorer, Slider, style
from .scores import ask, reaches, scores

MOST = 30
BETAS = np.linspace(0, 1, 201)
DARK = "#00664a"  # The offered green, dark enough for type.


@lru_cache(maxsize=64)
def kitchen(n: int, K: int) -> Market:
    """The bakery's six cakes, followed by made-up recipes that are known by their numbers."""
    shop = markets.shop()
    r, product = np.random.default_rng(0).uniform((0.25, 0.05), (1, 0.45), (MOST, 2)).T
    names = [*shop.names, *(f"no. {i}" for i in range(shop.n, n))]
    return Market([*shop.r, *r][:n], [*shop.u, *np.minimum(1, product / r)][:n], K, names)


@lru_cache(maxsize=64)
def lit_scores(n: int, K: int) -> Floats:
    """Each item's score at each of BETAS, where it is in the top-K set, and NaN elsewhere."""
    market, lit = kitchen(n, K), np.zeros((len(BETAS), n), bool)
    for row, beta in zip(lit, BETAS, strict=True):
        row[list(ask(market, beta).items)] = True
    return np.where(lit, scores(market, BETAS), np.nan)


@lru_cache(maxsize=64)
def seats(n: int, K: int) -> Ints:
    """The item in each of the K places at each of BETAS, or -1 for an empty place.

    A newcomer takes the place of the item that it ousts. Their scores are equal just then, so the
    places stack into unbroken bands.
    """
    lit, rows, row = ~np.isnan(lit_scores(n, K)), [], [-1] * K
    order = np.argsort(-scores(kitchen(n, K), 0), kind="stable")
    for now in lit:
        arriving = iter([i for i in order if now[i] and i not in row])
        row = [i if i >= 0 and now[i] else next(arriving, -1) for i in row]
        rows.append(row)
    return np.array(rows)


def _bands(ax: Axes, market: Market, beta: float, top: float) -> None:
    """F(β) as a stack of the chosen scores, with the slice at this β picked out."""
    items = seats(market.n, market.K)
    height = np.where(items >= 0, np.take_along_axis(scores(market, BETAS), items, 1), 0)
    upper = height.cumsum(axis=1)
    lower, here = upper - height, round(beta / BETAS[1])
    outlines, colours, crossing = [], [], round(market.best.revenue / BETAS[1])
    for place, column in enumerate(items.T):
        starts = [0, *(np.flatnonzero(np.diff(column)) + 1)]
        for a, b in pairwise([*starts, len(BETAS) - 1]):
            x, high, low = BETAS[a : b + 1], upper[a : b + 1, place], lower[a : b + 1, place]
            outlines.append(np.column_stack([np.r_[x, x[::-1]], np.r_[high, low[::-1]]]))
            colours.append(style.TINT if a <= here < b else "#e8e8e8")
            name = market.names[column[a]]
            half = 5 * len(name) // 2  # Half the name's length, in steps of β.
            middle = (crossing if a < crossing < a + 2 * half + 4 else a) + 4 + half
            if middle + half <= b and height[middle, place] > 0.05 * top:
                y = (upper + lower)[middle, place] / 2
                slope = (upper + lower)[middle + 1, place] / 2 - y
                turn = {"rotation": np.degrees(np.arctan2(slope, BETAS[1])), "fontsize": 10.5}
                look = {"ha": "center", "va": "center", "transform_rotates_text": True}
                ax.text(BETAS[middle], y, name, **turn, **look)
    ax.add_collection(PolyCollection(outlines, facecolor=colours, edgecolor="white", linewidth=1.2))
    look = {"facecolor": style.OFFERED, "edgecolor": "white", "linewidth": 1.2, "zorder": 2.5}
    style.bars(ax, beta, upper[here], lower[here], 0.035, **look)


def _lines(ax: Axes, market: Market, step: Step, lit: Floats) -> None:
    beta, S = step.beta, list(step.items)
    now, chosen = scores(market, beta), np.isin(range(market.n), S)
    ax.axhspan(-0.12, 0, color="#f2f2f2", zorder=0)
    ax.axhline(0, color=style.BLACK, linewidth=0.8)
    trail = np.vstack([lit, np.full(market.n, np.nan)]).T.ravel()
    ax.plot(
        np.tile([*BETAS, np.nan], market.n),
        trail,
        color=style.TINT,
        lw=7,
        solid_capstyle="butt",
        zorder=1,
    )
    start, end = scores(market, [0, 1])
    lines = np.array([[(0, a), (1, b)] for a, b in zip(start, end, strict=True)])
    ax.add_collection(LineCollection(list(lines[~chosen]), color="#999999", linewidth=1))
    ax.add_collection(LineCollection(list(lines[chosen]), color=style.OFFERED, linewidth=2.4))
    ax.axvline(beta, color=style.BLUE, linewidth=1.5)
    ax.plot([market.best.revenue] * 2, [-0.12, 0.49], **style.GUIDE)
    ax.text(market.best.revenue + 0.01, 0.5, "β*", weight="bold")
    dot = {"linestyle": "", "marker": "o", "zorder": 4}
    ax.plot([beta] * (market.n - len(S)), now[~chosen], **dot, mfc="white", mec=style.GREY, ms=6)
    ax.plot([beta] * len(S), now[chosen], **dot, mfc=style.OFFERED, mec=style.BLACK, ms=8)
    named = list(range(market.n)) if market.n <= 10 else S
    for i, y in zip(named, style.spread(start[named], 0.034, 0.53), strict=True):
        look = {"color": DARK, "weight": "bold"} if chosen[i] else {"color": style.GREY}
        ax.text(-0.03, y, market.names[i], ha="right", va="center", fontsize=11, **look)
    ax.set(xlim=(-0.29, 1.02), ylim=(-0.12, 0.55), xticks=[0, 0.25, 0.5, 0.75, 1])
    ax.set(yticks=[0, 0.2, 0.4], xlabel="target β", ylabel="score (r − β)u")


def _crossing(ax: Axes, market: Market, step: Step, lit: Floats) -> None:
    beta, best, F = step.beta, market.best.revenue, np.nansum(lit, axis=1)
    top = max(1.35, 1.07 * F[0])
    ax.plot(BETAS, F, **style.TRUTH, zorder=3, label="best total score F(β)")
    ax.plot([0, 1], [0, 1], color=style.RED, linestyle="--", linewidth=1.8, label="needed: β")

    _bands(ax, market, beta, top)
    ax.axvline(beta, ymax=0.08 + max(step.score, beta) / (1.09 * top), color=style.BLUE, lw=1.5)
    ax.plot([beta - 0.03, beta + 0.03], [beta, beta], color=style.RED, linewidth=3, zorder=4)
    ax.plot([best, best], [0, best + 0.25 * top], **style.GUIDE)
    ax.plot([best], [best], **style.TRUE_MARK | {"markersize": 9, "zorder": 5, "mec": "white"})
    ax.text(best - 0.05, best + 0.26 * top, f"β* = {best:.3f}", weight="bold")
    for low, high, colour, word in (
        (0, best, "#d5e9f7", "feasible"),
        (best, 1, "#f6d9d2", "too high"),
    ):
        style.bars(ax, (low + high) / 2, 0, -0.09 * top, high - low, color=colour, zorder=2.2)
        ax.text((low + high) / 2, -0.047 * top, word, ha="center", va="center", fontsize=11)
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.09 * top, top), xticks=[0, 0.25, 0.5, 0.75, 1])
    sign, word = ("≥", "yes") if reaches(step.score, beta) else ("<", "no")
    ax.set(title=f"Add them up: {step.score:.3f} {sign} {beta:g}, so {word}")
    ax.set(xlabel="target β", ylabel="total score")
    ax.legend(loc="upper right", borderaxespad=0, handlelength=1.5)


def _draw(left: Axes, right: Axes, beta: float, K: int, n: int) -> str:
    market, lit = kitchen(n, K), lit_scores(n, K)
    step = ask(market, beta)
    _lines(left, market, step, lit)
    left.set_title(f"Take the top scores ({style.sizes(n, K)})")
    _crossing(right, market, step, lit)
    names = ", ".join(market.names[i] for i in step.items) or "nothing"
    verdict = "meets the target" if reaches(step.score, beta) else "falls short. So does every set"
    return f"Lit at β = {beta:g}: {names}. This set earns {step.revenue:.3f}, which {verdict}."


score_lines = Explorer(
    _draw,
    {
        "beta": Slider.linear("target β", 0, 1, 0.01, 0.4),
        "K": Slider("capacity K", range(1, 9), 3),
        "n": Slider("recipes n", range(6, MOST + 1), 6),
    },
    alt="Six falling score lines with the top three lit at the target β. Beside them their total"
    " is stacked against the diagonal, which the best total crosses at β*.",
    presets={
        "Ask for nothing": {"beta": 0.0},
        "At the crossing": {"beta": 0.44},
        "Ask too much": {"beta": 0.75},
        "Thirty recipes": {"n": MOST, "K": 5, "beta": 0.59},
    },
    height=4.2,
    margins=(0.75, 0.15, 0.65, 0.35, 0.8),
)
