"""Where the customers go when the window changes."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from ..._validate import Floats
from ...ui import Explorer, Pick, style
from ..shared.bakery import PAID, SHOP, Window
from ..shared.drawing import outline

NAMES = (*SHOP.names, "Walk away")
GAP = 0.025


def chances(S: Window) -> Floats:
    """The share of every cake, shown or not, and last that of walking away."""
    p = np.zeros(SHOP.n + 1)
    p[[*S, SHOP.n]] = SHOP.probabilities(S)
    return p


def flows(before: Window, after: Window) -> Floats:
    """Entry (i, j) is the share who choose i before and j after, each keeping one ranking.

    Take a customer's favourite from both windows together. Where it is on show she takes it, and
    where it is not she chooses from that window by the usual formula.
    """
    p, q, both = chances(before), chances(after), chances(tuple({*before, *after}))
    stay = np.diag(both * (p > 0) * (q > 0))
    return stay + np.outer(both * (q == 0), q) + np.outer(p, both * (p == 0))


def _column(ax: Axes, x: float, S: Window, other: Window) -> Floats:
    """One window's shares, stacked from the top. Returns the upper edge of each."""
    p, shown, side = chances(S), [*S, SHOP.n], 1 if x else -1
    tops = np.cumsum(p + GAP * (p > 0)) - p - GAP * (1 + len(S) / 2)
    colours = [style.OFFERED] * len(S) + [style.GREY]
    style.bars(ax, x + side * 0.02, tops[shown], (tops + p)[shown], 0.04, color=colours)
    for i, y in zip(shown, style.spread((tops + p / 2)[shown], 0.075), strict=True):
        look = {"ha": "left" if x else "right", "weight": "bold" if i in {*S} - {*other} else None}
        ax.text(x + side * 0.055, y, f"{NAMES[i]} {p[i]:.1%}", va="center", **look)
    heading = f"{'After' if x else 'Before'}: {SHOP.revenue(S):.3f} a customer"
    ax.text(x, -0.13, heading, ha="center", weight="bold", fontsize=12.5)
    return tops


def _draw(ax: Axes, before: Window, after: Window) -> str:
    start, end = _column(ax, 0, before, after), _column(ax, 1, after, before)
    flow, x = flows(before, after), np.linspace(0, 1, 30)
    ease = x * x * (3 - 2 * x)
    leaves = start[:, None] + flow.cumsum(axis=1) - flow
    lands = end + flow.cumsum(axis=0) - flow
    ribbons = []
    for i, j in np.argwhere(flow > 0):
        y = leaves[i, j] + (lands[i, j] - leaves[i, j]) * ease
        ribbons.append((np.sign(PAID[j] - PAID[i]), outline(x, y, y + flow[i, j])))
    for sign, colour, hatch, label in (
        (0, style.PALE, None, "choose as before"),
        (1, style.SKY, None, "spend more"),
        (-1, style.RED, "..", "spend less"),
    ):
        look = {"facecolor": colour, "edgecolor": "white", "linewidth": 0, "hatch": hatch}
        outlines = [ribbon for change, ribbon in ribbons if change == sign]
        ax.add_collection(PolyCollection(outlines, alpha=0.75, label=label, **look))
    ax.legend(loc="lower center", ncols=3)
    ax.set(xlim=(-0.36, 1.36), ylim=(1.2, -0.2))
    ax.set_axis_off()
    change = flow * (PAID - PAID[:, None])
    return (
        f"{flow[change > 0].sum():.1%} of customers spend more, which adds"
        f" {change[change > 0].sum():.3f} to the average. {flow[change < 0].sum():.1%} spend less,"
        f" which takes away {abs(change[change < 0].sum()):.3f}."
        + (f" (The real window holds only {SHOP.K}.)" * (max(len(before), len(after)) > SHOP.K))
    )


shares = Explorer(
    _draw,
    {"before": Pick("Before:", SHOP.names, (1, 2)), "after": Pick("After:", SHOP.names, (1, 2, 5))},
    alt="Ribbons carry the customers from their choices at one window to their choices at another."
    " The bun draws from the tart, the eclair and those who walked away.",
    presets={
        "Add the brownie instead": {"after": (1, 2, 3)},
        "Add the bun to the gateau": {"before": (0,), "after": (0, 5)},
        "The scone sells out": {"before": (1, 3, 4), "after": (1, 3)},
    },
    panels=(1,),
    height=3.9,
    margins=(0.1, 0.1, 0.05, 0.05, 0),
)
