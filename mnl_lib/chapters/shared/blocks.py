"""Two ways of drawing a window: as blocks of revenue, and as a column of customers."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from ... import Market
from ..._validate import Floats
from ...ui import style


def blocks(ax: Axes, market: Market, S: Sequence[int], width: float) -> Floats:
    """Walking away, then each item as a block u wide and r high. Returns the items' centres."""
    u, r = market.u[list(S)], market.r[list(S)]
    inches = ax.bbox.width / ax.figure.dpi / width  # For each unit of weight.
    centres = 1 + np.cumsum(u) - u / 2
    style.bars(ax, centres, r, 0, u, facecolor=style.TINT, edgecolor=style.BLACK, linewidth=0.8)
    style.bars(ax, 0.5, 0, -0.03, 1, color=style.GREY)
    ax.text(0.5, 0.03, "Walk away" if inches > 0.9 else "Walk\naway", ha="center", fontsize=11)
    for i, x in zip(S, centres, strict=True):
        narrow = market.u[i] * inches < 0.1 * len(market.names[i])
        sliver = market.u[i] * inches < 0.16
        y, turn = (market.r[i] + 0.02, 0) if sliver else (0.03, 90 * narrow)
        side = "left" if sliver and i == S[-1] else "center"  # Clear of its neighbour.
        ax.text(x, y, market.names[i], ha=side, va="bottom", rotation=turn, fontsize=11)
    ax.set(xlim=(0, width), ylim=(-0.03, 1.12), yticks=[0, 0.25, 0.5, 0.75, 1])
    ax.set(xlabel="weights, laid end to end", ylabel="price")
    return centres


def column(ax: Axes, x: float, shares: Floats, texts: Sequence[str], width: float = 0.8) -> None:
    """Customers stacked by their choice: our item in blue, then its rivals, then no purchase."""
    top, colours = np.cumsum(shares), [style.BLUE, *[style.PALE] * (len(shares) - 2), "white"]
    look = {"facecolor": colours, "edgecolor": style.GREY, "linewidth": 1}
    style.bars(ax, x, top, top - shares, width, **look)
    for j in np.flatnonzero(shares > 0.055).tolist():
        words = {"color": style.BLACK if j else "white", "ha": "center", "va": "center"}
        text = f"{texts[j]}{shares[j].round(9):.0%}"  # 0.6/1.6 falls a hair short of 37.5%.
        ax.text(x, top[j] - shares[j] / 2, text, fontsize=11, **words)
    ax.set(ylim=(0, 1.005), ylabel="share of customers")
