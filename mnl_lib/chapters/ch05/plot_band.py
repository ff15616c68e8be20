"""Running averages inside the band (**): at its proved width, and narrowed until they escape."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from ... import UCB, bounds, estimate, log_term, radius
from ..._validate import Floats, Ints
from ...indices import ucb_index
from ...ui import Explorer, Seed, Slider, style
from ..shared.drawing import log_spaced
from .chances import LN10, MU, chance, chance_axis

PATHS, WALKS = 30, 100
ITEMS = Slider("items n", [2, 3, 4, 6, 10, 20, 50, 100, 1000], 6)
WASH = {"color": style.ORANGE, "alpha": 0.16, "linewidth": 0}


def purchases(u: float, sizes: Ints, paths: int, seed: int) -> Ints:
    """Each path's total count after each number of epochs, drawn a stretch at a time."""
    rng, stretches = np.random.default_rng(seed), np.diff(sizes, prepend=0)
    return rng.negative_binomial(stretches, 1 / (1 + u), (paths, len(sizes))).cumsum(axis=1)


def _band(left: Axes, right: Axes, u: float, n: int, T: int, seed: int) -> str:
    L = log_term(n, T)
    wait = UCB().b * L
    earliest = min(int(wait) + 1, T)  # Drawn too, so that the caption agrees with 80L.
    m = np.union1d(log_spaced(T, 160), [earliest])
    sold = purchases(u, m, PATHS, seed)
    u_hat, (low, high) = estimate(m, sold), bounds.band(u, m, L)
    left.fill_between(m, low, high, **WASH, label="the band (∗∗)")
    style.lines(left, m, [low, high], **style.UPPER, linewidth=1.8)
    style.lines(left, m, u_hat, color=style.BLUE, alpha=0.45, lw=0.8, label=f"{PATHS} paths of û")
    left.set(xlabel="sample size m", title=f"Knowing u (n = {n}, T = {style.short(T)})")

    seen = u_hat[0]
    CI = radius(seen, m, L)
    u_bar = np.array([ucb_index(N, total, L) for N, total in zip(m, sold[0], strict=True)])
    right.fill_between(m, seen - CI, seen + CI, **WASH, label="û ± CI")
    right.plot(m, u_bar, **style.UPPER, linewidth=2.6, label="index ū", zorder=4)
    right.plot(m, seen, **style.ESTIMATE, linewidth=1.6, label="û")
    right.axvline(wait, **style.GUIDE, ymax=0.85)
    right.text(min(wait, T) / 1.3, 1.5, f"80L = {wait:,.0f}", ha="right", size=11)
    right.set(xlabel="epochs N that offered the item", title="What the seller sees: one path")
    for ax in (left, right):
        ax.axhline(u, **style.TRUTH, linewidth=1.3, label="true u")
        ax.set(xscale="log", xlim=(1, T), ylim=(-0.05, 1.9), ylabel="utility")
        ax.legend(ncols=4, mode="expand", borderaxespad=0, framealpha=1, fontsize=10.5)

    inside = ((low <= u_hat) & (u_hat <= high)).all(axis=1).sum()
    below = m[u_bar < 1]
    moves = f"first drops below 1 near N = {below[0]:,}" if len(below) else "never drops below 1"
    return (
        f"L = {L:.1f}. {inside} of {PATHS} paths are inside the band at every size drawn."
        f" On the right, the index {moves}, and ends at {u_bar[-1]:.3f}."
    )


@lru_cache(256)
def log_misses(n: int, T: int, c: float) -> tuple[Floats, Floats, Floats]:
    """For m = 1, …, T: ln of the chance of a miss at m, of one by m, and of the union bound."""
    L = log_term(n, T)
    one = bounds.log_outside_band(MU, np.arange(1, T + 1), L, c)
    return one, np.log(bounds.ever_outside_band(MU, T, L, c)), np.logaddexp.accumulate(one)


def _every_m(left: Axes, right: Axes, c: float, n: int, T: int, seed: int) -> str:
    m = np.arange(1, T + 1)
    u_hat = estimate(m, purchases(MU, m, WALKS, seed))
    low, high = bounds.band(MU, m, log_term(n, T), c)
    outside = (u_hat < low) | (u_hat > high)
    escapes, first = outside.any(axis=1), outside.argmax(axis=1)
    surplus, edges = m * (u_hat - MU), m * (np.array([low, high]) - MU)
    drawn = np.unique(np.linspace(0, T - 1, 100).astype(int))
    left.fill_between(m[drawn], *edges[:, drawn], **WASH)
    for rows, colour, alpha in ((~escapes, style.BLUE, 0.25), (escapes, style.RED, 0.7)):
        style.lines(left, m[drawn], surplus[rows][:, drawn], color=colour, alpha=alpha, lw=0.8)
    style.lines(left, m[drawn], edges[:, drawn], **style.UPPER, linewidth=1.8)
    exits = m[first[escapes]], surplus[escapes, first[escapes]]
    left.scatter(*exits, 40, style.RED, edgecolors="white", zorder=5, label="first step outside")
    reach = max(4 * np.sqrt(T), 1.3 * edges.max())
    left.set(xlim=(0, T), ylim=(-reach, reach), xlabel="sample size m", ylabel="purchases − m·u")
    left.set_title(f"c = {c:g}, n = {n}: {'narrower than' if c < 16 else 'the band'} (∗∗)")
    left.legend()

    one, ever, union = log_misses(n, T, c)
    right.plot(m, union, **style.THEORY, label="union bound")
    right.plot(m, ever, color=style.RED, linewidth=3, label="at some size up to m")
    right.plot(m, one, **style.TRUTH, linewidth=1, label="at size m")
    chance_axis(right, 2 * ever[-1] - 2 * LN10, max(union[-1], 0))
    right.set(xlim=(0, T), xlabel="sample size m", ylabel="exact chance")
    right.set_title(f"Outside the band (u = {MU:g})")
    right.legend(loc="lower right")
    return (
        f"{escapes.sum()} of {WALKS} paths leave the band. The chance of a miss is at most"
        f" {chance(one.max())} at any one size, and {chance(ever[-1])} at some size up to {T:,}."
        f" The union bound says {chance(union[-1])}."
    )


band = Explorer(
    _band,
    {
        "u": Slider.linear("utility u", 0, 1, 0.05, MU),
        "n": ITEMS,
        "T": Slider.log("customers T", 100, 10**8, 10**5),
        "seed": Seed(),
    },
    alt="Thirty running averages well inside a narrowing band, beside one of them with its"
    " index, which stays at 1 for thousands of epochs before it comes down.",
    presets={
        "A cake that nobody buys": {"u": 0},
        "A short season": {"T": 500},
        "A hundred million": {"T": 10**8},
    },
    height=3.9,
    margins=(0.75, 0.3, 0.65, 0.35, 0.9),
)

every_m = Explorer(
    _every_m,
    {
        "c": Slider("c, in place of 16", [0.25, 0.5, 1, 2, 4, 8, 16], 1),
        "n": ITEMS,
        "T": Slider.log("customers T", 10, 1000, 500),
        "seed": Seed(),
    },
    alt="A hundred random walks in a narrowed band, a few of which step outside, beside the exact"
    " chances of a miss at one sample size and at any sample size, under the union bound.",
    presets={"Narrower still": {"c": 0.5}, "The proved band": {"c": 16}},
    height=3.9,
    margins=(1.0, 0.3, 0.65, 0.35, 1.1),
)
