"""A regret curve for each ε. None grows like √T, but their upper edge does."""

from collections.abc import Iterator

import matplotlib
import numpy as np
from matplotlib.axes import Axes

from ... import UCB, bounds
from ..._validate import Floats
from ...ui import Choice, Explorer, Frame, Seed, Slider, style
from . import family
from .family import Case, fraction

HORIZON = Slider.log("customers T", 10**4, 10**9, 5 * 10**6)
HORIZONS = [1000, 2000, 5000, *HORIZON.values]
TENFOLD = 3  # Steps along HORIZONS.
EDGE = {"color": style.RED, "linewidth": 7, "alpha": 0.55, "solid_capstyle": "round", "zorder": 1.5}


def grid(n: int, K: int, T: int, policy: UCB, seed: int) -> list[list[Case]]:
    """A row for each ε and a column for each horizon. The last ε is too small to be found by T."""
    halvings = max(4, int(np.log2(np.sqrt(T / n) / 8)))
    horizons = [t for t in HORIZONS if t <= T]
    return [[Case(n, K, 2.0**-k, t, seed, policy) for t in horizons] for k in range(halvings + 1)]


def _colour(row: int, rows: int) -> tuple[float, ...]:
    return matplotlib.colormaps["viridis"](0.82 * row / (rows - 1))


def _between_bounds(ax: Axes, n: int, t: Floats, regret: Floats, edge: Floats) -> None:
    family.draw_bounds(ax, list(t), n, t)
    for row, curve in enumerate(regret):
        ax.plot(t, curve, color=_colour(row, len(regret)), linewidth=1.4)
    ax.plot(t, edge, **EDGE, label="worst ε")
    if (known := np.flatnonzero(edge > 0)).size:
        root = edge[known[-1]] * np.sqrt(t / t[known[-1]])
        ax.plot(t, root, color=style.BLACK, linestyle=":", linewidth=1.6, label="slope ½")
    ax.set_ylim(1, 4 * bounds.regret_bound(n, t[-1]))
    under = {"bbox_to_anchor": (t[0], bounds.regret_bound(n, t[0])), "bbox_transform": ax.transData}
    ax.legend(framealpha=0, **under)


def _rescaled(ax: Axes, n: int, t: Floats, regret: Floats, edge: Floats) -> None:
    """Divided by √(nT), a √T law is level, and each market is a hump."""
    humps = regret / np.sqrt(n * t)
    top = 1.25 * max(np.ceil(2 * np.nanmax(humps, initial=0)) / 2, 1)
    ax.plot(t, edge / np.sqrt(n * t), **EDGE)
    for row, hump in enumerate(humps):
        ax.plot(t, hump, color=_colour(row, len(humps)), linewidth=1.8, marker="o", markersize=3)
    last = np.flatnonzero(edge >= 0).max(initial=0)
    for row, height in enumerate(style.spread(humps[:, last], 0.052 * top)):
        if np.isfinite(height):
            colour = np.multiply(0.8, _colour(row, len(humps))[:3])
            label = f"  ε = {fraction(2.0**-row)}"
            ax.text(t[last], height, label, color=colour, va="center", size=11)
    for start in range(0, len(t) - 2, TENFOLD):
        span = slice(start, start + TENFOLD + 1)
        if np.isfinite(rise := family.slope(list(t[span]), edge[span])):
            ends = t[span][[0, -1]] * [1.12, 1 / 1.12]
            ax.plot(ends, [0.9 * top] * 2, color=style.RED, linewidth=1)
            middle = np.sqrt(ends.prod())
            ax.text(middle, 0.92 * top, f"{rise:z.2f}", color=style.RED, ha="center", size=11.5)
    ax.text(t[-1], 0.92 * top, "  slope", color=style.RED, size=11.5)
    ax.set(xscale="log", xlim=(t[0], t[-1]), ylim=(0, top), ylabel="regret / √(nT)")


def _draw(
    left: Axes, right: Axes, n: int, K: int, T: int, policy: UCB, seed: int
) -> Iterator[Frame]:
    rows = grid(n, family.capacity(n, K), T, policy, seed)
    t = np.array([case.T for case in rows[0]], float)
    for done, progress in family.run([case for row in rows for case in row]):
        regret = np.array([family.regrets(done, row) for row in rows])
        edge = regret.max(axis=0)
        regret[:, np.isnan(edge)] = np.nan  # A horizon appears once all its markets are done.
        _between_bounds(left, n, t, regret, edge)
        _rescaled(right, n, t, regret, edge)
        left.set(xlabel="horizon T", title=f"{policy.label}, {family.sizes(n, K)}")
        right.set(xlabel="horizon T (each dot is one run)", title="The same, divided by √(nT)")
        caption = "Running the shortest horizons."
        if (known := np.flatnonzero(edge >= 0)).size:
            j = known[-1]
            caption = (
                f"At T = {style.short(t[j])} the worst of {len(rows)} markets has"
                f" ε = {fraction(rows[regret[:, j].argmax()][0].epsilon)} and regret"
                f" {edge[j]:,.0f}. The lower bound is {bounds.lower_bound(n, t[j]):,.0f}, and the"
                f" upper bound is {bounds.regret_bound(n, t[j]):,.0f}."
            )
        yield Frame(caption, progress)


envelope = Explorer(
    _draw,
    {
        "n": family.ITEMS,
        "K": family.CAPACITY,
        "T": HORIZON,
        "policy": Choice("radius", {"(32, 80)": UCB(), "(8, 4), proved in chapter 9": UCB(8, 4)}),
        "seed": Seed(),
    },
    alt="Regret curves for many ε rise and flatten one after another. Their upper edge follows a"
    " line of slope one half between the two bounds, and is nearly level once divided by √(nT).",
    presets={
        "Stop early": {"T": 10_000},
        "More items": {"n": 64, "T": 10**6},
        "On to fifty million": {"T": 5 * 10**7},
        "A smaller radius": {"policy": UCB(8, 4)},
    },
    height=4.2,
    margins=(0.8, 0.95, 0.65, 0.35, 0.8),
)
