"""Which cars to show, against three ways of ranking them."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from ... import Market, best_assortment
from ..._validate import Floats
from ...ui import Choice, Explorer, Slider, style
from ..shared.drawing import every_car
from .showroom import showroom

CAPACITIES = [*range(1, 21), *range(22, 50, 2), 50, 60, 70, 80, 100, 131]
RANKINGS: dict[str, style.Look] = {
    "price": {"color": style.ORANGE, "linestyle": "--"},
    "popularity": {"color": style.SKY, "linestyle": "-."},
    "price × popularity": {"color": style.BLUE, "linestyle": (0, (1, 1))},
}
PUBLIC = 0.005  # About the best seller's utility in the whole population.


def ranked(market: Market, ranking: str) -> list[int]:
    """Every car, best first by this ranking."""
    key = dict(zip(RANKINGS, (market.r, market.u, market.r * market.u), strict=True))[ranking]
    return np.argsort(-key, kind="stable").tolist()


@lru_cache(maxsize=16)
def shares_of_optimum(top: float) -> dict[str, Floats]:
    """For each ranking and capacity: the revenue of its first K cars, over β*."""
    market = showroom(1, top)
    best = np.array([best_assortment(market.r, market.u, K).revenue for K in CAPACITIES])
    orders = {name: ranked(market, name) for name in RANKINGS}
    return {
        name: np.array([market.revenue(order[:K]) for K in CAPACITIES]) / best
        for name, order in orders.items()
    }


def _draw(left: Axes, right: Axes, K: int, top: float, ranking: str) -> str:
    market, shares, place = showroom(K, top), shares_of_optimum(top), CAPACITIES.index(K)
    for name, share in shares.items():
        left.plot(CAPACITIES, 100 * share, **RANKINGS[name], label=name)
    left.axhline(100, **style.TRUTH, linewidth=1)
    left.plot([K, K], [0, 100], **style.GUIDE)
    left.plot(K, 100 * shares[ranking][place], "o", color=style.OFFERED, markersize=8)
    left.set(xscale="log", xlim=(0.95, 140), ylim=(0, 120), yticks=range(0, 101, 25))
    left.minorticks_off()
    left.set_xticks([1, 3, 10, 30, 100], ["1", "3", "10", "30", "100"])
    left.set(xlabel="capacity K", ylabel="% of the best set's revenue")
    left.set_title("The first K cars of a ranking")
    left.legend(ncols=3, fontsize=10.5)

    beta, best = market.best.revenue, list(market.best.items)
    every_car(right, market, ranked(market, ranking)[:K], "ranking's choice")
    # A full showroom admits scores down to its lowest; one with room admits any positive score.
    bar = ((market.r - beta) * market.u)[best].min() if len(best) == K else 1e-9
    low, high = right.get_ylim()
    u = np.geomspace(low, high, 80)
    right.plot(beta + bar / u, u, **style.TRUTH, linewidth=1, label="cut-off score")
    right.set_title(f"K = {K}, by {ranking}")
    right.legend(loc="upper right")
    scores = ", ".join(f"by {name} {share[place]:.0%}" for name, share in shares.items())
    return (
        f"The best set has {len(best)} of the {market.n} cars and earns"
        f" {1000 * beta:,.0f} dollars a visitor. The rankings earn this much of that: {scores}."
    )


shelf = Explorer(
    _draw,
    {
        "K": Slider("capacity K", CAPACITIES, 10),
        "top": Slider.log("best seller's u", PUBLIC, 1, 1),
        "ranking": Choice("rank by", list(RANKINGS), "price × popularity"),
    },
    alt="The share of the optimal revenue that three rankings earn as the capacity grows, beside"
    " a scatter of the cars in which a curve separates the best set from the rest.",
    presets={
        "Room for everything": {"K": 131, "ranking": "price"},
        "Room for forty": {"K": 40, "ranking": "price"},
        "The general public": {"top": PUBLIC},
    },
    panels=(1.25, 1),
    margins=(0.85, 0.25, 0.65, 0.35, 1.1),
)
