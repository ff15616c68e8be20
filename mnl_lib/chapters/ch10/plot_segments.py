"""Two crowds of visitors, who together are not MNL."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from ... import MixedMarket, _validate, all_assortments, markets, stream
from ..._validate import Floats
from ...ui import Explorer, Frame, Seed, Slider, style
from ..shared.drawing import regret_axes, regret_so_far
from ..shared.races import regret_curve
from .showroom import POLICY, RUNS, in_millions

LUXURY_PRICE, EACH = 15, 6


def two_crowds(loyalty: float, K: int) -> MixedMarket:
    """The six best sellers above 15,000 dollars, and the six below, with a crowd for each group.

    The crowds are equal in size. Each has its utility for the other group cut by `loyalty`.
    """
    cars, rest = markets.cars(), 1 - _validate.number("loyalty", loyalty, 0, 1)
    order = np.argsort(-cars.u, kind="stable")
    luxury = cars.r[order] > LUXURY_PRICE
    kept = np.append(order[luxury][:EACH], order[~luxury][:EACH])
    crowds = [cars.u[kept] * np.repeat(weights, EACH) for weights in ((1, rest), (rest, 1))]
    return MixedMarket(cars.r[kept], crowds, [1, 1], K, [cars.names[i] for i in kept])


@lru_cache(maxsize=64)
def market_and_odds(loyalty: float, K: int) -> tuple[MixedMarket, Floats, Floats]:
    """The market, and each car's least and greatest mean count in an epoch, over all sets."""
    market = two_crowds(loyalty, K)
    sets = list(all_assortments(market.n, K))[1:]
    odds = np.full((len(sets), market.n), np.nan)
    for row, S in zip(odds, sets, strict=True):
        p = market.probabilities(S)
        row[list(S)] = p[:-1] / p[-1]
    return market, np.nanmin(odds, axis=0), np.nanmax(odds, axis=0)


def _odds_panel(ax: Axes, loyalty: float, K: int, offer: tuple[int, ...]) -> None:
    market, low, high = market_and_odds(loyalty, K)
    places, best = np.arange(market.n), list(market.best.items)
    ax.hlines(places, low, high, style.BLACK, lw=3)
    ax.plot([*low, *high], [*places, *places], "|", color=style.BLACK, markersize=8)
    ring = {"facecolors": "none", "edgecolors": style.BLACK, "label": "best set"}
    ax.scatter(np.full(len(best), -0.06), best, 150, **ring)
    ax.scatter(np.full(len(offer), -0.06), offer, 45, style.OFFERED, label="last on show")
    names = [f"{name}  {r:4.1f}" for name, r in zip(market.names, market.r, strict=True)]
    ax.set_yticks(places, names, fontsize=10.5)
    ax.set(xlim=(-0.12, 1.05), ylim=(market.n - 0.4, -0.7), ylabel="car, and its price")
    ax.set(xlabel="mean count in an epoch", title=f"Range over all sets, K = {K}")
    ax.legend(loc="upper right", labelspacing=0.5)


def _draw(left: Axes, right: Axes, loyalty: float, K: int, T: int, seed: int) -> Iterator[Frame]:
    market, plain = (market_and_odds(value, K)[0] for value in (loyalty, 0.0))
    for result, control in stream([(market, POLICY, T), (plain, POLICY, T)], RUNS, seed):
        _odds_panel(left, loyalty, K, result.offer[0])
        name = f"loyalty {loyalty:g}" + ", no proof here" * (loyalty > 0 and K > 1)
        lost, usual = in_millions(result), in_millions(control)
        regret_curve(right, usual, color=style.GREY, linestyle="-", label="MNL visitors")
        regret_curve(right, lost, label=name)
        highest = 1.3 * regret_so_far(lost, usual)
        regret_axes(right, T, highest, "visitors", "regret, millions of dollars")
        right.set_title(POLICY.name)
        right.legend()
        half, beta = np.searchsorted(result.t, result.t[-1] / 2, "right") - 1, market.best.revenue
        late = (result.mean[-1] - result.mean[half]) / max(result.t[-1] - result.t[half], 1)
        caption = (
            f"The true best set earns {1000 * beta:,.0f} dollars a visitor. Over the second half of"
            f" {RUNS} runs she still loses {1000 * late:,.0f} a visitor, or {late / beta:.1%}."
        )
        yield Frame(caption, min(result.progress, control.progress))


segments = Explorer(
    _draw,
    {
        "loyalty": Slider.linear("loyalty", 0, 1, 0.1, 0.8),
        "K": Slider("capacity K", range(1, 7), 4),
        "T": Slider.log("visitors T", 10_000, 10**8, 500_000),
        "seed": Seed(),
    },
    alt="For each of twelve cars, the range of its mean count over all assortments, beside a"
    " regret curve that rises in a straight line while that for MNL visitors goes flat.",
    presets={
        "One crowd": {"loyalty": 0},
        "Mild loyalty": {"loyalty": 0.5},
        "Room for one": {"K": 1},
    },
    height=4.0,
    margins=(1.75, 0.45, 0.65, 0.35, 1.1),
)
