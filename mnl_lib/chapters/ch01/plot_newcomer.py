"""One more item, with any price and utility: revenue is a level, pulled towards its price."""

import numpy as np
from matplotlib.axes import Axes

from ... import Market
from ...ui import Explorer, Pick, Slider, style
from ..shared.bakery import SHOP, Window
from ..shared.blocks import blocks

UTILITIES = np.linspace(0, 2, 21)
OTHER_PRICES = (0, 0.25, 0.5, 0.75, 1)


def with_newcomer(r: float, u: float) -> Market:
    return Market([*SHOP.r, r], [*SHOP.u, u], SHOP.K, [*SHOP.names, "New"])


def curves(S: Window, prices: tuple[float, ...]) -> np.ndarray:
    """Revenue with the newcomer: a row for each price, and a column for each of UTILITIES."""
    r, u = np.meshgrid(prices, UTILITIES, indexing="ij")
    market = Market([*SHOP.r, *r.flat], [*SHOP.u, *u.flat], SHOP.K)
    return np.reshape([market.revenue([*S, SHOP.n + j]) for j in range(r.size)], r.shape)


def _draw(left: Axes, right: Axes, S: Window, r: float, u: float) -> str:
    market, more = with_newcomer(r, u), (*S, SHOP.n)
    old, new = market.revenue(S), market.revenue(more)
    same = np.isclose(old, new)
    colour = style.GREY if same else style.BLUE if new > old else style.RED
    end = 1 + SHOP.u[list(S)].sum()
    centres = blocks(left, market, more, np.ceil(end + UTILITIES[-1]))
    style.bars(left, centres[-1], r, old, u, color=colour, alpha=0.45)
    left.plot([0, end + u], [old, old], **style.GUIDE, label=f"level before, {old:.3f}")
    left.plot([0, end + u], [new, new], color=colour, label=f"level after, {new:.3f}")
    left.set_ylim(top=1.25)
    left.legend(ncols=2)
    left.set_title("Revenue is the blocks, levelled out")

    *others, chosen = curves(S, (*OTHER_PRICES, r))
    right.plot(UTILITIES, np.transpose(others), color=style.PALE, linewidth=1.5)
    for price, curve in zip(OTHER_PRICES, others, strict=True):
        if abs(curve[-1] - chosen[-1]) > 0.045:
            right.text(2.08, curve[-1], f"r = {price:g}", va="center", color=style.GREY, size=10.5)
    right.axhline(old, **style.GUIDE)
    right.plot(UTILITIES, chosen, color=colour)
    right.plot([u], [new], "o", color=colour, markersize=9, clip_on=False)
    right.text(2.08, chosen[-1], f"r = {r:g}", va="center", color=colour, weight="bold", size=11)
    right.set(xlim=(0, 2), ylim=(0, 0.8), title="Only the price decides")
    right.set(xlabel="the newcomer's utility u", ylabel="revenue with the newcomer")
    return (
        f"The newcomer sells to {market.probabilities(more)[-2]:.0%} of customers at a price of"
        f" {r:g}. Revenue {style.change(old, new)}."
    )


newcomer = Explorer(
    _draw,
    {
        "S": Pick("Already on show:", SHOP.names, (1, 2)),
        "r": Slider.linear("its price r", 0, 1, 0.01, 0.3),
        "u": Slider.linear("its utility u", 0.05, 2, 0.05, 0.9),
    },
    alt="Cakes as blocks whose levelled height is the revenue, beside curves of revenue against a"
    " newcomer's utility, which rise if its price is above the old level and fall if below.",
    presets={
        "A bun that everyone loves": {"u": 2.0},
        "Expensive and unloved": {"r": 1.0, "u": 0.1},
        "On the level": {"S": (1, 3), "r": 0.39},
    },
    cited=[{"r": 0.35}, {"r": 0.36}],
    panels=(1.35, 1),
    margins=(0.85, 0.95, 0.65, 0.35, 0.9),
)
