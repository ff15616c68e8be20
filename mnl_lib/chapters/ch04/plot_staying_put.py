"""Rivals change an item's share and the length of an epoch, but not the law of its count."""

import numpy as np
from matplotlib.axes import Axes

from ... import Market, sample_epochs
from ..._validate import Floats, Ints
from ...ui import Explorer, Seed, Slider, style
from ..shared.bakery import BROWNIE, SHOP
from ..shared.blocks import column
from .rivals import ALL_RIVALS, geometric, pick_rivals, window


def with_brownie(u: float) -> Market:
    """The bakery, with another utility for the brownie."""
    return Market(SHOP.r, np.where(np.arange(SHOP.n) == BROWNIE, u, SHOP.u), SHOP.n)


def _shares(ax: Axes, alone: Floats, now: Floats) -> None:
    for x, p in enumerate([alone, now]):
        parts = np.array([p[0], p[1:-1].sum(), p[-1]])
        names = np.where(parts > 0.12, ["brownie\n", "rivals\n", "nothing\n"], "")
        column(ax, x, parts, list(names), 0.92)
    ax.set_xticks([0, 1], ["brownie\nalone", "this\nwindow"])
    ax.set(xlim=(-0.55, 1.5), yticks=[])


def _histogram(ax: Axes, sample: Ints, first: int, bins: int, u: float, colour: str) -> None:
    """The sample's frequencies, against the exact law when the brownie is alone."""
    k = np.arange(bins)
    seen = np.bincount(sample - first, minlength=bins)[:bins] / len(sample)
    style.bars(ax, k + first, seen, color=colour, label=f"this window: mean {sample.mean():.2f}")
    mark = style.TRUE_MARK | {"markeredgecolor": "white", "markersize": 8, "clip_on": False}
    ax.plot(k + first, geometric(k, u), **mark, label=f"alone, exact: mean {u + first:.2f}")
    ax.set(xlim=(first - 0.6, first + bins - 0.4), xticks=k + first, ylabel="share of epochs")
    ax.set_ylim(0, 0.9 if max(seen[0], geometric(0, u)) < 0.72 else 1.25)
    ax.set_yticks([y for y in (0, 0.25, 0.5, 0.75, 1) if y < ax.get_ylim()[1]])
    ax.legend(loc="upper right")


def _draw(
    left: Axes, middle: Axes, right: Axes, rivals: tuple[int, ...], u: float, epochs: int, seed: int
) -> str:
    shop, S = with_brownie(u), window(rivals)
    X, p = sample_epochs(shop, S, epochs, seed), shop.probabilities(S)
    _shares(left, shop.probabilities([BROWNIE]), p)
    left.set_title("The share shrinks" if rivals else "The share")
    _histogram(middle, X.sum(axis=1) + 1, 1, 9, u, "#999999")
    middle.set_title("Epochs get longer" if rivals else "The epoch's length")
    middle.set_xlabel("customers in the epoch")
    _histogram(right, X[:, 0], 0, 7, u, style.BLUE)
    right.set_title("The count stays put" if rivals else "The brownie's count")
    right.set_xlabel("brownies in the epoch")
    length = 1 / p[-1]
    return (
        f"{epochs:,} epochs. Exactly: a share of {p[0]:.3f} × a mean length of {length:.2f}"
        f" = {p[0] * length:.2f} brownies an epoch. In this sample: {X[:, 0].mean():.3f}."
    )


staying_put = Explorer(
    _draw,
    {
        "rivals": pick_rivals((3, 4)),
        "u": Slider.linear("brownie's utility", 0.1, 1, 0.1, 0.6),
        "epochs": Slider.log("epochs", 10, 50_000, 5000),
        "seed": Seed(),
    },
    alt="With rivals in the window the brownie's share shrinks and epochs lengthen, but the"
    " histogram of brownies per epoch still matches the law for the brownie alone.",
    presets={
        "Brownie alone": {"rivals": ()},
        "All five rivals": {"rivals": ALL_RIVALS},
        "A better brownie": {"u": 1},
    },
    panels=(1, 1.6, 1.6),
    margins=(0.4, 0.15, 0.65, 0.35, 0.85),
)
