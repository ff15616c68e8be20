"""The worst regret against n and against K, between the two bounds."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from ... import bounds
from ...ui import Explorer, Frame, Seed, Slider, style
from . import family
from .family import Case

POWERS = [2, 4, 8, 16, 32, 64, 128, 256]


def near_the_peak(n: int, K: int, T: int, seed: int) -> list[Case]:
    """Three markets around the peak of regret against ε, which is seen near 48√(n/T)."""
    middle = max(1, round(-np.log2(48 * np.sqrt(n / T))))
    return [Case(n, K, 2.0**-k, T, seed) for k in (middle - 1, middle, middle + 1)]


def _panel(ax: Axes, x: list[int], worst: np.ndarray, n: np.ndarray | int, T: int) -> None:
    span = [x[0] / 1.45, x[-1] * 1.45]
    family.draw_bounds(ax, span, np.array(span) if np.ndim(n) else n, T)
    ax.plot(x, worst, **style.REGRET, marker="o", label="MNL-UCB, worst ε", zorder=3)
    clear = {"facecolor": "white", "linewidth": 0, "pad": 0.5}  # The √n guide may pass behind.
    number = {"color": style.RED, "ha": "center", "size": 10.5, "bbox": clear, "zorder": 2.5}
    for place, value in zip(x, worst, strict=True):
        if value > 0:
            ax.text(place, 1.5 * value, f"{value:,.0f}", **number)
    ax.set_ylim(bounds.lower_bound(8, T) / 3, 4 * bounds.regret_bound(np.max(n), T))
    ax.set_xticks(x, map(str, x))
    ax.xaxis.minorticks_off()


def _draw(left: Axes, right: Axes, n: int, K: int, T: int, seed: int) -> Iterator[Frame]:
    k = family.capacity(n, K)
    ns = [items for items in POWERS if 4 * k <= items <= n]
    Ks = [room for room in POWERS if room <= n // 4]
    capacity = f"{K} → {k}" if k < K else K
    sizes = [(items, k) for items in ns] + [(n, room) for room in Ks]
    groups = [near_the_peak(*size, T, seed) for size in sizes]
    for done, progress in family.run([case for group in groups for case in group]):
        worst = np.array([family.regrets(done, group).max() for group in groups])
        by_n, by_K = worst[: len(ns)], worst[len(ns) :]
        _panel(left, ns, by_n, np.array(ns), T)
        root = by_n[0] * np.sqrt(np.divide(ns, ns[0]))
        left.plot(ns, root, **style.GUIDE, label="growth like √n")
        left.set(xlabel="items n", title=f"More items (K = {capacity}, T = {style.short(T)})")
        left.legend(loc="right", bbox_to_anchor=(1, 0.32), framealpha=0)
        _panel(right, Ks, by_K, n, T)
        right.set(xlabel="capacity K", title=f"A wider window (n = {n})")
        caption = "Each dot is the worst of three values of ε, one run each."
        if k < K:
            caption += f" K = {K} is lowered to {k}, to keep n ≥ 4K."
        if len(ns) > 1 and np.isfinite(rise := family.slope(ns, by_n)):
            caption += f" From n = {ns[0]} to {n} the slope is {rise:z.2f}; √n would give 0.50."
        yield Frame(caption, progress)


scaling = Explorer(
    _draw,
    {
        "n": Slider("largest n", [16, 32, 64, 128, 256], 64),
        "K": Slider("capacity K", family.CAPACITY.values, 2),
        "T": Slider.log("customers T", 10**4, 10**8, 10**6),
        "seed": Seed(),
    },
    alt="Between the two bounds, the worst regret rises with the number of items more steeply than"
    " a square root, and falls gently as the capacity grows.",
    presets={"Ten million customers": {"T": 10**7}, "Too short to learn": {"T": 10**4}},
    height=4.0,
    margins=(0.85, 0.25, 0.65, 0.35, 0.95),
)
