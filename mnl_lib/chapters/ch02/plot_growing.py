"""The best set at each capacity, and how three rules of thumb compare with it."""

import numpy as np
from matplotlib.axes import Axes

from ... import Market, markets
from ..._validate import Floats
from ...ui import Choice, Explorer, Slider, style
from ..shared.own_market import item_names


def cheeses(K: int) -> Market:
    """Four items whose best sets are not nested."""
    names = ["Stilton", "Brie", "Feta", "Cheddar"]
    return Market([9.5, 9, 7, 4.5], [0.2, 0.6, 0.3, 5.2], K, names)


MARKETS = {"cheese stall": cheeses, "bakery": markets.shop}
MOST = 6


def by_ranking(market: Market, key: Floats) -> float:
    """The most that can be earned by showing the first k ≤ K items of a ranking."""
    order = np.argsort(-key, kind="stable")
    return max(market.revenue(order[:k]) for k in range(market.K + 1))


def _grid(ax: Axes, name: str, K: int) -> None:
    market, optima = MARKETS[name](K), [MARKETS[name](k).best for k in range(1, K + 1)]
    inside = np.array([np.isin(range(market.n), best.items) for best in optima])
    column, row = np.nonzero(inside)
    colours = [style.OFFERED if k == K - 1 else style.TINT for k in column]
    style.bars(ax, column + 1, row - 0.42, row + 0.42, 0.88, color=colours)
    for k, i in np.argwhere(inside[:-1] & ~inside[1:]):
        ax.text(k + 2, i, "out", ha="center", va="center", color=style.RED, weight="bold")
    for k, best in enumerate(optima, 1):
        ax.text(k, -0.62, f"{best.revenue:.3f}", ha="center", fontsize=10.5)
    ax.text(0.4, -0.62, "β*", ha="right", fontsize=11)
    labels = zip(market.names, market.r, market.u, strict=True)
    ax.set_yticks(range(market.n), [f"{name}  r = {r:g}, u = {u:g}" for name, r, u in labels])
    ax.tick_params("y", labelsize=11, length=0)
    ax.set(xlim=(0.45, MOST + 0.55), ylim=(market.n - 0.45, -1), xticks=range(1, MOST + 1))
    ax.set(xlabel="capacity", title=f"The best set ({style.sizes(market.n, K)})")


def _draw(left: Axes, right: Axes, market: str, K: int) -> str:
    _grid(left, market, K)
    shop = MARKETS[market](K)
    earned = np.array([by_ranking(shop, key) for key in (shop.r, shop.u, shop.r * shop.u)])
    lost = 100 * np.maximum(0, 1 - earned / shop.best.revenue)
    top = style.ceiling(1.15 * max(lost.max(), 8))
    style.bars(right, range(3), lost, width=0.6, color=style.RED)
    for x, loss in enumerate(lost):
        right.text(x, loss + 0.02 * top, f"{loss:.1f}%", ha="center")
    right.set_xticks(range(3), ["r", "u", "r × u"])
    right.set(xlim=(-0.6, 2.6), ylim=(0, top))
    right.set(xlabel="items ranked by", ylabel="revenue lost, %", title="What a ranking loses")
    names = item_names(shop, shop.best.items)
    return f"With room for {K}, the best set is {names}, and it earns {shop.best.revenue:.3f}."


growing = Explorer(
    _draw,
    {"market": Choice("market", list(MARKETS)), "K": Slider("capacity K", range(1, MOST + 1), 3)},
    alt="A grid of the best set at each capacity, in which the cheddar is chosen first and later"
    " dropped, beside bars of the revenue lost by three simple rankings.",
    presets={
        "Room for two": {"K": 2},
        "Room for four": {"K": 4},
        "The bakery's window": {"market": "bakery", "K": 3},
        "The bakery, no limit": {"market": "bakery", "K": 6},
    },
    cited=[{"K": 1}],
    panels=(1.55, 1),
    height=3.5,
    margins=(2.25, 0.2, 0.65, 0.35, 1.0),
)
