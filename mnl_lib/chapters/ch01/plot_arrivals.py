"""Customers arrive one at a time, and their average spend settles on R(S)."""

import numpy as np
from matplotlib.axes import Axes

from ... import NO_PURCHASE
from ..._validate import Floats, Ints
from ...ui import Explorer, Pick, Seed, Slider, style
from ..shared.bakery import PAID, SHOP, Window
from ..shared.drawing import log_spaced

MOST = 10_000


def customers(S: Window, T: int, seed: int) -> tuple[Floats, Ints]:
    """The uniform number that the library draws for each customer, and the choice that it makes."""
    return np.random.default_rng(seed).random(T), SHOP.sample(S, T, seed)


def deviation(S: Window) -> float:
    """The standard deviation of what one customer pays."""
    return float(np.sqrt(SHOP.probabilities(S) @ (PAID[[*S, -1]] - SHOP.revenue(S)) ** 2))


def _darts(ax: Axes, S: Window, darts: Floats, choices: Ints) -> None:
    T, p = len(darts), np.roll(SHOP.probabilities(S), 1)
    tops, reach = np.cumsum(p), max(T, 20)
    colours = ["#eeeeee"] + [style.TINT] * len(S)
    look = {"facecolor": colours, "edgecolor": style.BLACK, "linewidth": 0.7}
    style.bars(ax, 0.5 + reach / 2, tops, tops - p, reach, **look)
    size = float(np.clip(40 / np.sqrt(reach), 1, 7))
    ax.plot(np.arange(1, T + 1), darts, **style.ESTIMATE_MARK | {"markersize": size, "mew": 0})
    beside = {"transform": ax.get_yaxis_transform(), "va": "center", "fontsize": 11}
    heights = style.spread(tops - p / 2, 0.07, 0.97)
    for i, share, y in zip((NO_PURCHASE, *S), p, heights, strict=True):
        ax.text(1.02, y, "Walk away" if i == NO_PURCHASE else SHOP.names[i], **beside)
        ax.text(1.47, y, f"{share:.0%}", ha="right", **beside)
        ax.text(1.66, y, f"{np.mean(choices == i):.0%}", ha="right", color=style.BLUE, **beside)
    ax.text(1.47, 1.04, "model", ha="right", **beside)
    ax.text(1.66, 1.04, "seen", ha="right", color=style.BLUE, **beside)
    ax.set(xlim=(0.5, reach + 0.5), ylim=(0, 1), title="A dart for each customer")
    ax.set(xlabel="customer", ylabel="where the dart lands")
    ax.set_xticks([1, reach // 2, reach])


def _draw(left: Axes, right: Axes, S: Window, T: int, seed: int) -> str:
    darts, choices = customers(S, T, seed)
    _darts(left, S, darts, choices)

    R, grid = SHOP.revenue(S), np.geomspace(1, MOST, 60)
    error = 2 * deviation(S) / np.sqrt(grid)
    right.fill_between(grid, R - error, R + error, color=style.PALE, label="± 2 standard errors")
    right.axhline(R, **style.TRUTH, linewidth=1.5, label="R(S)")
    t = log_spaced(T, 300)
    mean = np.cumsum(PAID[choices])[t - 1] / t
    right.plot(t, mean, **style.ESTIMATE, marker="o", markevery=[-1], label="average so far")
    right.set(xscale="log", xlim=(0.9, 1.2 * MOST), xlabel="customers so far")
    right.set(ylim=(-0.02, 1.02), ylabel="revenue per customer", title="The average settles down")
    right.legend(loc="upper right")
    last = "walked away" if choices[-1] == NO_PURCHASE else f"chose the {SHOP.names[choices[-1]]}"
    return (
        f"Customer {T:,} {last.lower()}. The average so far is {mean[-1]:.3f} and R(S) is {R:.3f}."
        f" Two standard errors are {2 * deviation(S) / np.sqrt(T):.3f}."
    )


arrivals = Explorer(
    _draw,
    {
        "S": Pick("Window:", SHOP.names, (1, 2, 5)),
        "T": Slider("customers T", [*range(1, 21), 50, 100, 200, 500, 1000, 2000, 5000, MOST], 100),
        "seed": Seed(),
    },
    alt="Random darts land in bands, one for each cake and one for walking away. Beside them the"
    " average revenue settles on R(S) inside a narrowing funnel.",
    presets={"The first customer": {"T": 1}, "Ten thousand": {"T": MOST}},
    cited=[*({"T": T} for T in range(2, 7)), *({"T": MOST, "seed": seed} for seed in (1, 2))],
    panels=(1, 1.1),
    margins=(0.8, 0.25, 0.65, 0.35, 2.8),
)
