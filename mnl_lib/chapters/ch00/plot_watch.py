"""MNL-UCB at work, on a made-up market and on the real cars."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from ... import UCB, Result, best_assortment, markets, stream
from ...ui import Explorer, Frame, Seed, Slider, style
from ..shared.drawing import every_car, regret_axes, regret_so_far
from ..shared.races import regret_curve


def _regret_panel(ax: Axes, result: Result, K: int, unit: str = "") -> None:
    market = result.market
    first = market.best.revenue - market.revenue(first_offer(result))
    regret_curve(ax, result)
    ax.plot([0, result.T], [0, first * result.T], **style.GUIDE, label="never learning")
    regret_axes(ax, result.T, 1.3 * regret_so_far(result), ylabel=f"regret{unit}")
    ax.set_title(f"Revenue lost ({style.sizes(market.n, K)})")
    ax.legend(loc="upper left" if first * result.T < ax.get_ylim()[1] else "lower right")


def _watch(left: Axes, right: Axes, n: int, K: int, T: int, seed: int) -> Iterator[Frame]:
    market = markets.graded(n, K)
    for (result,) in stream([(market, UCB(), T)], seed=seed):
        _regret_panel(left, result, K)
        offer, size = list(result.offer[0]), {"markersize": 7 if n <= 30 else 4 if n <= 70 else 2.5}
        style.bars(right, offer, 1.04, width=1, color=style.OFFERED, alpha=0.2, label="on show")
        right.plot(result.index[0], **style.UPPER_MARK | size, label="index ū")
        right.plot(market.u, **style.TRUE_MARK | size, label="true u")
        style.item_axis(right, market.names)
        right.set(ylim=(0, 1.25), yticks=[0, 0.25, 0.5, 0.75, 1], ylabel="utility")
        right.set(xlabel="item, most expensive first", title="What the seller believes by the end")
        right.legend(ncols=3)
        yield Frame(_caption(result), result.progress)


def _showroom(left: Axes, right: Axes, K: int, T: int, seed: int) -> Iterator[Frame]:
    market = markets.cars(K)
    for (result,) in stream([(market, UCB(), T)], seed=seed):
        _regret_panel(left, result, K, ", thousands of dollars")
        every_car(right, market, result.offer[0], "last on show")
        right.set_title("The 131 cars of 1990")
        right.legend(loc="upper right")
        yield Frame(_caption(result, "visitors", " thousand dollars"), result.progress)


def first_offer(result: Result) -> tuple[int, ...]:
    """MNL-UCB opens with the set that would be best if every utility were 1."""
    market = result.market
    return best_assortment(market.r, np.ones(market.n), market.K).items


def _caption(result: Result, who: str = "customers", unit: str = "") -> str:
    market, offer = result.market, result.offer[0]
    t, regret = result.t.max(initial=1), regret_so_far(result)
    right = len(set(offer) & set(market.best.items))
    return (
        f"One run. After {t:,} {who} the regret is {regret:,.0f}{unit}, which is"
        f" {regret / (t * market.best.revenue):.2%} of what the best set would have earned."
        f" The last set on show has {right} of the best set's {len(market.best.items)} and earns"
        f" {market.revenue(offer) / market.best.revenue:.1%} of the optimum."
    )


watch = Explorer(
    _watch,
    {
        "n": Slider("items n", [*range(1, 21), 25, 30, 40, 50, 70, 100, 150, 200], 10),
        "K": Slider("capacity K", range(1, 21), 4),
        "T": Slider.log("customers T", 100, 10**9, 200_000),
        "seed": Seed(),
    },
    alt="A regret curve that bends away from a straight line, beside each item's index,"
    " which has come down towards its true utility.",
    presets={
        "Too short to learn": {"T": 2000},
        "Ten million customers": {"T": 10**7},
        "A hundred items": {"n": 100, "K": 10, "T": 10**7},
    },
)

showroom = Explorer(
    _showroom,
    {
        "K": Slider("capacity K", range(1, 31), 10),
        "T": Slider.log("visitors T", 1000, 10**8, 2 * 10**6),
        "seed": Seed(),
    },
    alt="Regret on the car market, beside a scatter of price against utility in which the cars on"
    " show are compared with the best set.",
    presets={"Early days": {"T": 10_000}, "The long run": {"T": 5 * 10**7}},
)
