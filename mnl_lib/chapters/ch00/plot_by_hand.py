"""The reader runs the shop, a day at a time, against hidden utilities."""

import numpy as np
from matplotlib.axes import Axes

from ...ui import Diary, Explorer, Seed, Toggle, style
from ..shared.bakery import SHOP, Window
from ..shared.own_market import item_names

DAYS, CUSTOMERS = 12, 50


def sales(days: tuple[Window, ...], seed: int) -> tuple[np.ndarray, np.ndarray]:
    """For each day and item: how many customers saw it, and how many bought it."""
    rng = np.random.default_rng(seed)
    saw, bought = np.zeros((2, len(days), SHOP.n))
    for day, S in enumerate(days):
        saw[day, list(S)] = CUSTOMERS
        bought[day] = np.bincount(SHOP.sample(S, CUSTOMERS, rng) + 1, minlength=SHOP.n + 1)[1:]
    return saw, bought


def _draw(left: Axes, right: Axes, days: tuple[Window, ...], reveal: bool, seed: int) -> str:
    saw, bought = sales(days, seed)
    seen, sold, earned = saw.sum(axis=0), bought.sum(axis=0), bought @ SHOP.r
    rate = sold / np.maximum(seen, 1)
    style.bars(left, range(SHOP.n), rate, color=style.BLUE, width=0.6)
    for i in range(SHOP.n):
        text = f"{sold[i]:.0f} of\n{seen[i]:.0f}" if seen[i] else "?"
        left.text(i, rate[i] + 0.015, text, ha="center", fontsize=10.5)
    left.set_xticks(range(SHOP.n), [f"{a}\n{r:g}" for a, r in zip(SHOP.names, SHOP.r, strict=True)])
    left.tick_params("x", labelsize=10.5)
    left.set(xlim=(-0.6, 5.6), ylim=(0, 0.8), ylabel="share who bought it")
    left.set(title="How each cake sold when shown", xlabel="cake, and its price")

    day = np.arange(1, len(days) + 1)
    style.bars(right, day, earned, color=style.BLUE, width=0.6, label="what you earned")
    for d, S in zip(day, days, strict=True):
        letters = "\n".join(SHOP.names[i][:2] for i in S)
        right.text(d, 0.6, letters, ha="center", color="white", fontsize=9)
    right.set(xlim=(0.4, DAYS + 0.6), ylim=(0, 42), xticks=range(1, DAYS + 1))
    right.set(title="Each day's revenue", xlabel=f"day ({CUSTOMERS} customers)", ylabel="revenue")
    if not days:
        style.note(right, "No day played yet")
    caption = f"{len(days)} of {DAYS} days played. You have earned {earned.sum():.1f}."
    if not (reveal or len(days) >= DAYS):
        return f"{caption} Choose up to {SHOP.K} cakes and open the shop."

    best = CUSTOMERS * SHOP.best.revenue
    expected = np.array([CUSTOMERS * SHOP.revenue(S) for S in days])
    right.axhline(best, **style.TRUTH, linewidth=1.5, label="best window, on average")
    style.bars(right, day, best, expected, 0.3, color=style.RED, label="regret of your window")
    right.legend(fontsize=10)
    names = item_names(SHOP, SHOP.best.items)
    return (
        f"{caption} The best window is {names}, worth {best:.1f} a day on average."
        f" Your regret is {(best - expected).sum():.1f}."
    )


by_hand = Explorer(
    _draw,
    {
        "days": Diary("Window:", SHOP.names, SHOP.K, DAYS, [(0, 1, 2)]),
        "reveal": Toggle("Reveal", False),
        "seed": Seed(),
    },
    alt="Bars of how often each cake sold when shown, beside bars of each day's revenue.",
    presets={
        "Empty diary": {"days": ()},
        "Most expensive every day": {"days": ((0, 1, 2),) * DAYS},
        "Best sellers every day": {"days": ((3, 4, 5),) * DAYS},
    },
    cited=[{"reveal": True}, {"days": ((0, 1, 2),) * DAYS, "seed": 1}],
    panels=(1, 1.1),
    margins=(0.75, 0.15, 0.8, 0.35, 0.8),
    height=3.9,
)
