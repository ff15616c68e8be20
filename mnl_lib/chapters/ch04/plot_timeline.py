"""Epochs, customer by customer, and the tally of counts that they leave."""

import numpy as np
from matplotlib.axes import Axes

from ... import NO_PURCHASE, estimate
from ..._validate import Ints
from ...ui import Explorer, Seed, Slider, Toggle, style
from ..shared.bakery import BROWNIE, SHOP
from .rivals import ALL_RIVALS, pick_rivals, window

CUSTOMERS = 36
TALLEST = 5  # The tally's last column holds this count and all above it.
COUNT_ROW, BROWNIE_ROW = -1.15, 1  # Refusals are in row 0.


def customers(rivals: tuple[int, ...], t: int, seed: int) -> Ints:
    """The first t choices. Moving t only uncovers more of the same sample."""
    return SHOP.sample(window(rivals), CUSTOMERS, seed)[:t]


def counts(choices: Ints) -> Ints:
    """The brownies sold in each epoch. The last entry is for the unfinished one."""
    epoch = np.cumsum(choices == NO_PURCHASE)
    return np.bincount(epoch[choices == BROWNIE], minlength=epoch[-1] + 1)


def _lanes(ax: Axes, choices: Ints, S: list[int], ignore: bool) -> None:
    """A lane for each choice, and a shaded box for each epoch."""
    t = np.arange(1, len(choices) + 1)
    step = min(1, 2.4 / max(len(S) - 1, 1))
    lanes = {NO_PURCHASE: 0.0} | {
        i: BROWNIE_ROW + j * step + 0.2 * (j > 0) for j, i in enumerate(S)
    }
    y, top = np.array([lanes[i] for i in choices]), 4.1
    refused, ours = choices == NO_PURCHASE, choices == BROWNIE
    rival = ~refused & ~ours
    edges = np.append(0, t[refused]) + 0.5
    middle, length = (edges[:-1] + edges[1:]) / 2, np.diff(edges)
    shades = [("#e4eef5", "#f6f1e4")[j % 2] for j in range(len(middle))]
    style.bars(ax, middle, top, -1.7, length, facecolor=shades, edgecolor="white", linewidth=2)
    ax.axhline(-0.6, color=style.GREY, linewidth=0.8)

    seen = ~rival if ignore else np.ones(len(t), bool)
    path = np.c_[t, y][seen]
    path = np.insert(path, np.flatnonzero(refused[seen]) + 1, np.nan, axis=0)
    ax.plot(*path.T, color=style.GREY, linewidth=1)
    ax.plot(t[rival], y[rival], "s", color=style.GREY, markersize=8, alpha=0.15 if ignore else 1)
    ax.plot(t[ours], y[ours], "o", color=style.BLUE, markersize=11)
    ax.plot(t[refused], y[refused], "X", color=style.BLACK, markersize=11, markeredgewidth=0)

    *finished, so_far = counts(choices)
    words: style.Look = {"ha": "center", "va": "center", "fontsize": 13}
    for x, count in zip(middle, finished, strict=True):
        ax.text(x, COUNT_ROW, str(count), color=style.BLUE, weight="bold", **words)
    if not refused[-1]:
        begun, now = edges[-1], t[-1] + 0.5
        dashed = {"facecolor": "none", "edgecolor": style.GREY, "linewidth": 1, "linestyle": "--"}
        style.bars(ax, (begun + now) / 2, top - 0.04, -0.6, now - begun, **dashed)
        ax.text(begun + 0.2, COUNT_ROW, f"{so_far}…", color=style.GREY, **words | {"ha": "left"})
    names = ["brownies\nin the epoch", "walks away", *(SHOP.names[i] for i in S)]
    ax.set_yticks([COUNT_ROW, *lanes.values()], names)
    ax.set(xlim=(0.3, CUSTOMERS + 1.6), ylim=(-1.7, top), xticks=[1, 10, 20, 30], xlabel="customer")
    ax.set_title("Only brownies and refusals matter" if ignore else "Each refusal ends an epoch")


def _tally(ax: Axes, finished: Ints) -> None:
    """One brick for each finished epoch, the newest outlined."""
    column = np.minimum(finished, TALLEST)
    level = np.array([np.sum(column[: j + 1] == c) for j, c in enumerate(column)])
    style.bars(ax, column, level, level - 1, facecolor=style.BLUE, edgecolor="white", linewidth=1.5)
    newest: style.Look = {"facecolor": style.SKY, "edgecolor": style.BLACK, "linewidth": 1.5}
    style.bars(ax, column[-1:], level[-1:], level[-1:] - 1, **newest)
    ax.set_xticks(range(TALLEST + 1), [*map(str, range(TALLEST)), f"{TALLEST}+"])
    top = next(top for top in (12, 24, CUSTOMERS) if top >= level.max(initial=0))
    ax.set(xlim=(-0.6, TALLEST + 0.6), ylim=(0, top), yticks=range(0, top + 1, top // 4))
    ax.set(xlabel="brownies", ylabel="epochs", title="The tally")


def _draw(left: Axes, right: Axes, rivals: tuple[int, ...], t: int, ignore: bool, seed: int) -> str:
    choices = customers(rivals, t, seed)
    finished = counts(choices)[:-1]
    _lanes(left, choices, window(rivals), ignore)
    _tally(right, finished)
    choice = choices[-1]
    last = "walks away" if choice == NO_PURCHASE else f"buys the {SHOP.names[choice].lower()}"
    N, sold = len(finished), finished.sum()
    if not N:
        style.note(right, "No epoch\nhas ended")
        return f"Customer {t} {last}. The first epoch has not ended, so there is no estimate yet."
    return (
        f"Customer {t} {last}. Brownies per finished epoch: {sold}/{N} = {estimate(N, sold):.2f}."
        f" The brownie's true utility is {SHOP.u[BROWNIE]:g}."
    )


timeline = Explorer(
    _draw,
    {
        "rivals": pick_rivals((3, 4)),
        "t": Slider("customers so far", range(1, CUSTOMERS + 1), CUSTOMERS),
        "ignore": Toggle("Ignore the rivals' buyers", False),
        "seed": Seed(),
    },
    alt="Customers along a timeline, with a lane for each cake and one for walking away. Each"
    " refusal closes a shaded epoch, whose count of brownies becomes a brick in a histogram.",
    presets={
        "First customer": {"t": 1},
        "Brownie alone": {"rivals": ()},
        "All five rivals": {"rivals": ALL_RIVALS},
    },
    cited=[*({"t": t} for t in range(2, 9)), {"rivals": ALL_RIVALS, "ignore": True}],
    panels=(4, 1),
    margins=(1.25, 0.15, 0.65, 0.35, 0.75),
)
