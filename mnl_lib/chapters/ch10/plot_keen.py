"""Visitors so keen that utilities exceed the index's cap of 1."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from ... import Market, best_assortment, stream
from ...ui import Explorer, Frame, Seed, Slider, style
from ..shared.drawing import every_car, regret_axes, regret_so_far
from ..shared.races import regret_curve
from .showroom import POLICY, RUNS, in_millions, showroom

TOPS = [1, 1.5, 2, 3, 4, 5, 6, 7, 8, 10, 15, 20]


def capped_choice(market: Market) -> tuple[int, ...]:
    """The set that looks best to a seller who knows min(1, u) exactly."""
    return best_assortment(market.r, np.minimum(1, market.u), market.K).items


def _draw(left: Axes, right: Axes, top: float, K: int, T: int, seed: int) -> Iterator[Frame]:
    market = showroom(K, top)
    settled = capped_choice(market)
    gap = max(market.best.revenue - market.revenue(settled), 0)
    over = sum(market.u[list(market.best.items)] > 1)
    caption = (
        f"Cars with u above 1: {sum(market.u > 1)} in all, and {over} in the best set. Even with"
        f" perfect estimates, the cap costs {1000 * gap:,.0f} dollars a visitor, or"
        f" {gap / market.best.revenue:.1%} of the best set's revenue."
    )
    for (result,) in stream([(market, POLICY, T)], RUNS, seed, allow_large_u=True):
        every_car(left, market, settled, "best if capped")
        left.axhline(1, **style.UPPER, linewidth=1.5)
        left.text(60, 0.92, "the cap", ha="right", va="top", fontsize=11)
        left.set_ylim(top / 700, 5 * top)
        left.set_title(f"Best seller's u = {top:g}, K = {K}")
        left.legend(loc="upper right", fontsize=10.5)
        name = POLICY.name + ", no proof here" * (top > 1)
        lost, floor = in_millions(result), gap * T / 1000
        regret_curve(right, lost, label=name)
        right.plot([0, T], [0, floor], **style.GUIDE, label="the cost of the cap alone")
        highest = 1.3 * max(regret_so_far(lost), floor)
        regret_axes(right, T, highest, "visitors", "regret, millions of dollars")
        right.set_title("Does the curve go flat?")
        right.legend()
        yield Frame(caption, result.progress)


keen = Explorer(
    _draw,
    {
        "top": Slider("best seller's u", TOPS, 5),
        "K": Slider("capacity K", range(1, 21), 3),
        "T": Slider.log("visitors T", 10_000, 10**8, 500_000),
        "seed": Seed(),
    },
    alt="The cars, many of them above a line at utility 1, beside a regret curve that ends"
    " parallel to a rising straight line.",
    presets={
        "One car": {"top": 7, "K": 1},
        "Twice as keen": {"top": 2},
        "Ten times": {"top": 10},
    },
    cited=[{"K": 10}, *({"top": top} for top in TOPS)],
    margins=(0.95, 0.45, 0.65, 0.35, 1.1),
)
