"""What the showroom's pictures share: the market, its scatter and the unit of money."""

from collections.abc import Iterable
from dataclasses import replace

from matplotlib.axes import Axes

from ... import UCB, Market, Result, markets
from ...ui import style

POLICY, RUNS = UCB(8, 4), 4


def showroom(K: int, top: float) -> Market:
    """The cars, with utilities scaled so that the best seller's is `top`."""
    cars = markets.cars(K)
    return Market(cars.r, top * cars.u, K, cars.names)


def in_millions(result: Result) -> Result:
    """Prices are in thousands of dollars, but regret reads better in millions."""
    return replace(result, regret=result.regret / 1000)


def every_car(ax: Axes, market: Market, shown: Iterable[int], label: str) -> None:
    """Every car, with rings on the best set and green dots on another."""
    r, u, best, other = market.r, market.u, list(market.best.items), list(shown)
    ax.scatter(r, u, 14, style.GREY, linewidths=0)
    ax.scatter(r[best], u[best], 130, facecolors="none", edgecolors=style.BLACK, label="best set")
    ax.scatter(r[other], u[other], 40, style.OFFERED, label=label)
    ax.set(yscale="log", xlim=(0, 60), ylim=(u.max() / 700, u.max() * 2))
    ax.set(xlabel="price, thousands of dollars", ylabel="utility u")
