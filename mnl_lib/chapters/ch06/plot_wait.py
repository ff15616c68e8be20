"""Why an index stays at 1 for so long."""

from bisect import bisect_left

import numpy as np
from matplotlib.axes import Axes

from ... import UCB, log_term, radius
from ...indices import ucb_index
from ...ui import Explorer, Slider, style
from ..shared.bakery import RADIUS

LONGEST = 10**6


def first_fall(u_hat: float, L: float, constants: tuple[float, float] = (32, 80)) -> int:
    """The first N at which an item with this estimate has an index below 1."""
    epochs = range(10**9)
    return bisect_left(epochs, True, key=lambda N: ucb_index(N, u_hat * N, L, *constants) < 1)


def _draw(ax: Axes, u_hat: float, n: int, T: int, constants: tuple[float, float]) -> str:
    (a, b), L = constants, log_term(n, T)
    fall = first_fall(u_hat, L, constants)
    N = np.sort(np.append(np.geomspace(1, LONGEST, 200), fall))
    root, whole = u_hat + radius(u_hat, N, L, a, 0), u_hat + radius(u_hat, N, L, a, b)
    look = {"color": style.ORANGE, "linewidth": 0}
    index = [ucb_index(m, u_hat * m, L, a, b) for m in N]
    ax.plot(N, index, **style.UPPER | {"color": "#a86f00"}, linewidth=3, label="index ū, at most 1")
    ax.fill_between(N, root, whole, **look, alpha=0.18, label=f"second term, {b}z")
    ax.fill_between(N, u_hat, root, **look, alpha=0.45, label=f"first term, √({a}ûz)")
    ax.axhline(u_hat, **style.ESTIMATE, label="estimate û")
    if b:
        ax.axvline(b * L, **style.GUIDE)
        ax.text(b * L * 1.08, 1.5, f"{b}L = {b * L:,.0f}", size=11)
    ax.plot(fall, index[np.searchsorted(N, fall)], "o", color=style.BLACK, clip_on=False)
    ax.set(xscale="log", xlim=(1, LONGEST), ylim=(-0.02, 1.65))
    ax.set(xlabel="epochs N that have offered the item", ylabel="utility")
    ax.set_title(f"One item's index, n = {n:,}, T = {style.short(T)}: {UCB(a, b).label}")
    ax.legend(loc="upper right")
    late = f" That is more epochs than {T:,} customers can fill." if fall > T else ""
    return (
        f"L = {L:.1f}. With û = {u_hat:g}, the index first drops below 1 at N = {fall:,}"
        f" (the black dot).{late}"
    )


wait = Explorer(
    _draw,
    {
        "u_hat": Slider.linear("estimate û", 0, 0.9, 0.05, 0.1),
        "n": Slider("items n", [1, 2, 3, 6, 10, 20, 50, 100, 200, 500, 1000], 6),
        "T": Slider.log("customers T", 100, 10**9, 100_000),
        "constants": RADIUS,
    },
    alt="An item's index against its number of epochs. It lies flat at 1 for over a thousand"
    " epochs, and then falls towards the estimate as the two terms of the radius shrink.",
    presets={
        "Never sold": {"u_hat": 0},
        "A short season": {"T": 500},
        "A billion customers": {"T": 10**9},
        "Radius (8, 4)": {"constants": (8, 4)},
    },
    cited=[{"u_hat": 0.6}],
    panels=(1,),
)
