"""P5: the customer who ends an epoch pays for all of it."""

import numpy as np
from matplotlib.axes import Axes

from ... import NO_PURCHASE
from ..._validate import Floats
from ...ui import Explorer, Seed, Slider, Toggle, style
from ..shared.bakery import SHOP

RUNS = 4000


def payments(K: int, T: int, unfinished: bool, seed: int) -> tuple[Floats, float]:
    """Σ(1 + U) after each customer, with the first K cakes on show: a row a run. And 1 + U."""
    ends = SHOP.sample(range(K), RUNS * T, seed).reshape(RUNS, T) == NO_PURCHASE
    length = 1 / SHOP.probabilities(range(K))[-1]
    return length * (ends.cumsum(axis=1) + unfinished * ~ends), length


def _draw(left: Axes, right: Axes, K: int, T: int, unfinished: bool, seed: int) -> str:
    paid, length = payments(K, T, unfinished, seed)
    t, totals, top = np.arange(T + 1), paid[:, -1], 2 * T + 5
    left.plot(t, t, **style.TRUTH, label="everyone pays 1")
    left.step(t, np.r_[0, paid[0]], where="post", **style.ESTIMATE, label="one run, by epochs")
    left.plot(T, totals[0], **style.ESTIMATE_MARK, clip_on=False)
    left.set(xlim=(0, 1.04 * T), ylim=(0, top), xticks=[0, T // 2, T], xlabel="customers so far")
    left.set(ylabel="paid so far", title=f"Each epoch pays 1 + U = {length:.1f} (K = {K})")
    left.legend()

    values, counts = np.unique(totals, return_counts=True)
    style.bars(right, values, counts / RUNS, width=0.8 * length, color=style.BLUE, alpha=0.4)
    right.axvline(T, **style.TRUTH, label=f"T = {T}")
    right.axvline(totals.mean(), color=style.BLUE, linestyle=(0, (2, 2)), lw=4, label="mean")
    right.set(xlim=(-0.6 * length, top), ylim=(0, style.ceiling(1.2 * counts.max() / RUNS)))
    right.set(xlabel="paid in all", ylabel="share of runs")
    right.set_title(f"{RUNS:,} runs, {'all' if unfinished else 'completed'} epochs")
    right.legend(loc="upper right")
    return (
        f"The run on the left pays {totals[0]:.1f} for its {T} customers. The mean of {RUNS:,} runs"
        f" is {totals.mean():.2f}, with standard error {totals.std(ddof=1) / RUNS**0.5:.2f}."
    )


till = Explorer(
    _draw,
    {
        "K": Slider("cakes on show K", range(1, 7), 5),
        "T": Slider("customers T", [2, 4, 6, 10, 20, 50, 100, 200], 20),
        "unfinished": Toggle("charge an unfinished epoch too", False),
        "seed": Seed(),
    },
    alt="A staircase that rises by one plus U whenever an epoch ends wanders around the diagonal."
    " Beside it, a histogram of its final height has its mean at T.",
    presets={"Two customers": {"T": 2}, "Charge the last epoch": {"unfinished": True}},
    cited=[{"seed": seed} for seed in (1, 2, 3)],
)
