"""Small chores that many pictures have."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes

from ... import Market, Result
from ..._validate import Floats, Ints
from ...ui import style


def log_spaced(last: int, most: int) -> Ints:
    """At most so many whole numbers from 1 to `last`, evenly spread on a logarithmic axis."""
    return np.unique(np.geomspace(1, last, most).round().astype(np.int64))


def outline(x: Floats, one_edge: Floats, other_edge: Floats) -> Floats:
    """The corners of the band between two curves, for a PolyCollection."""
    return np.column_stack([np.r_[x, x[::-1]], np.r_[one_edge, other_edge[::-1]]])


def regret_so_far(*results: Result) -> float:
    """The highest mean regret among results, which may have only just begun."""
    return float(max(result.mean.max(initial=0) for result in results))


def time_axis(ax: Axes, T: int, label: str = "customers so far") -> None:
    ax.set(xlim=(0, T), xticks=[0, T / 2, T], xlabel=label)


def regret_axes(
    ax: Axes, T: int, highest: float, who: str = "customers", ylabel: str = "regret"
) -> None:
    """Axes for curves that rise to `highest`. They hold still through small changes."""
    top = min(style.ceiling(highest), 1.5 * style.ceiling(highest / 1.5))
    time_axis(ax, T, f"{who} so far")
    ax.set(ylim=(-0.01 * top, top), ylabel=ylabel)


def every_car(ax: Axes, market: Market, shown: Iterable[int], label: str) -> None:
    """Every car, with rings on the best set and green dots on another."""
    r, u, best, other = market.r, market.u, list(market.best.items), list(shown)
    ax.scatter(r, u, 14, style.GREY, linewidths=0)
    ax.scatter(r[best], u[best], 130, facecolors="none", edgecolors=style.BLACK, label="best set")
    ax.scatter(r[other], u[other], 40, style.OFFERED, label=label)
    ax.set(yscale="log", xlim=(0, 60), ylim=(u.max() / 700, u.max() * 2))
    ax.set(xlabel="price, thousands of dollars", ylabel="utility u")
