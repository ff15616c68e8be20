"""Claim S1 as areas: what stands above the level β must fill the hole below it."""

from matplotlib.axes import Axes

from ...ui import Explorer, Pick, Slider, style
from ..shared.bakery import SHOP, Window
from ..shared.blocks import blocks
from .scores import reaches, scores


def _draw(ax: Axes, S: Window, beta: float) -> str:
    r, u = SHOP.r[list(S)], SHOP.u[list(S)]
    centres, above = blocks(ax, SHOP, S, max(3.9, 1.5 * (1 + u.sum()))), r > beta
    each = scores(SHOP, beta)[list(S)]
    spare, lacking = each[above].sum(), each[~above].sum()
    hole = {"facecolor": "#f6d9d2", "edgecolor": style.RED, "linewidth": 0.8}
    look = {"facecolor": style.OFFERED, "edgecolor": style.BLACK, "linewidth": 0.8}
    label = f"above the target: {spare:.3f}"
    style.bars(ax, centres[above], r[above], beta, u[above], **look, label=label)
    label = f"cakes short of it: {abs(lacking):.3f}"
    style.bars(ax, centres[~above], beta, r[~above], u[~above], **hole, hatch="//", label=label)
    style.bars(ax, 0.5, beta, 0, 1, **hole, label=f"the hole, β × 1: {beta:.3f}")
    ax.plot([0, 1 + u.sum()], [beta, beta], color=style.BLUE, label=f"the target β = {beta:g}")
    ax.legend(loc="upper right", fontsize=12)
    enough = reaches(SHOP.revenue(S), beta)
    ax.set_title(f"Does this window earn {beta:g}? {'Yes' if enough else 'No'}")
    return (
        f"There is {spare:.3f} of sand above the target, and the holes need {beta - lacking:.3f}."
        f" The window earns R(S) = {SHOP.revenue(S):.3f}."
    )


level = Explorer(
    _draw,
    {
        "S": Pick("Window:", SHOP.names, (1, 2, 5)),
        "beta": Slider.linear("target β", 0, 1, 0.01, 0.4),
    },
    alt="Cakes as blocks, cut by a level β. The area above the level is compared with the hole"
    " left by customers who walk away.",
    presets={
        "Swap the bun for the brownie": {"S": (1, 2, 3)},
        "An exact fit": {"S": (1, 3), "beta": 0.39},
    },
    panels=(1,),
    height=3.5,
    margins=(0.85, 0.25, 0.65, 0.35, 0),
)
