"""Regret as an area, for a baker who tries every window and then keeps the winner."""

import numpy as np
from matplotlib.axes import Axes

from ... import all_assortments
from ..._validate import Floats
from ...ui import Explorer, Seed, Slider, style
from ..shared.bakery import PAID, SHOP
from ..shared.drawing import time_axis
from ..shared.own_market import item_names

WINDOWS = sorted(list(all_assortments(SHOP.n, SHOP.K))[1:], key=SHOP.revenue)
REVENUES = np.array([SHOP.revenue(S) for S in WINDOWS])


def winner(m: int, seed: int) -> int:
    """The place in WINDOWS of the one that earns most from m customers."""
    rng = np.random.default_rng(seed)
    earned = np.array([PAID[SHOP.sample(S, m, rng)].sum() for S in WINDOWS]).round(6)
    return int(rng.choice(np.flatnonzero(earned == earned.max())))


def revenue_over_time(m: int, T: int, seed: int) -> tuple[Floats, Floats]:
    """The times at which the window changes, from 0 to T, and R(S) between them."""
    times = np.append(m * np.arange(len(WINDOWS) + 1), T).clip(max=T)
    return times, np.append(REVENUES, REVENUES[winner(m, seed)])


def _draw(left: Axes, right: Axes, m: int, T: int, seed: int) -> str:
    times, revenue = revenue_over_time(m, T, seed)
    best = SHOP.best.revenue
    regret = np.append(0, np.cumsum(np.diff(times) * (best - revenue)))
    x, y = np.repeat(times, 2)[1:-1], np.repeat(revenue, 2)
    left.axhline(best, **style.TRUTH, label="β*, the best window")
    left.plot([*x[x < T], T], y[: (x < T).sum() + 1], color=style.GREEN, label="R(S) on show")
    left.fill_between(x, y, best, color=style.RED, alpha=0.35, linewidth=0, label="regret")
    left.set(ylim=(0, 0.5), ylabel="mean revenue")
    left.set_title(f"{len(WINDOWS)} trials of {m:,}, then the winner")
    left.legend(loc="lower right")

    right.plot(times, regret, **style.REGRET)
    right.plot(times[-2], regret[-2], "o", color=style.RED, clip_on=False)
    right.set_ylim(0, style.ceiling(0.12 * T if regret[-1] < 0.2 * T else T / 2))
    right.set(ylabel="regret", title="The red area so far")
    time_axis(left, T, "customer")
    time_axis(right, T)
    if times[-2] == T:
        return f"The customers run out during the trials. The regret is {regret[-1]:,.0f}."
    names = item_names(SHOP, WINDOWS[winner(m, seed)])
    return (
        f"The {len(WINDOWS)} trials end at the dot, and cost {regret[-2]:,.0f}. She keeps {names},"
        f" which costs a further {regret[-1] - regret[-2]:,.0f}."
    )


area = Explorer(
    _draw,
    {
        "m": Slider.log("customers a trial m", 1, 2000, 50),
        "T": Slider.log("customers T", 100, 10**6, 10_000),
        "seed": Seed(),
    },
    alt="A staircase of revenues under the line of the best revenue, with the area between them"
    " shaded, beside the growth of that area.",
    presets={"Hasty": {"m": 5}, "Thorough": {"m": 200}},
)
