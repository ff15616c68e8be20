"""Regret against ε at one horizon: the hardest market is neither the subtlest nor the starkest."""

from collections.abc import Iterator
from math import comb

import numpy as np
from matplotlib.axes import Axes

from ... import Result
from ...ui import Explorer, Frame, Seed, Slider, style
from . import family
from .family import Case, fraction

EPSILONS = [2.0**-k for k in range(8, -1, -1)]


def blind_loss(n: int, K: int, epsilon: float) -> float:
    """The mean of β* − R(S) over all sets S of K items."""
    market = family.market(n, K, epsilon)
    order = np.argsort(-market.u)  # Sliding a window along this drops one hidden item at a time.
    total = sum(
        comb(K, j) * comb(n - K, j) * market.revenue(order[j : j + K]) for j in range(K + 1)
    )
    return market.best.revenue - total / comb(n, K)


def shares(result: Result) -> np.ndarray:
    """For each item: the share of the epochs that offered it. Every offer here has K items."""
    return result.market.K * result.N[0] / result.N[0].sum()


def _draw(
    left: Axes, right: Axes, epsilon: float, n: int, K: int, T: int, seed: int
) -> Iterator[Frame]:
    k = family.capacity(n, K)
    cases = [Case(n, k, e, T, seed) for e in EPSILONS]
    chosen, blind = Case(n, k, epsilon, T, seed), [T * blind_loss(n, k, e) for e in EPSILONS]
    for done, progress in family.run([chosen, *cases[::-1]]):
        regret = family.regrets(done, cases)
        left.plot(EPSILONS, blind, **style.GUIDE, label="a blind guess")
        left.plot(EPSILONS, regret, **style.REGRET, marker="o", label="MNL-UCB")
        left.set(xscale="log", xlim=(EPSILONS[0] / 1.3, 1.3), xlabel="advantage ε of a hidden item")
        left.set_xticks(EPSILONS[::2], map(fraction, EPSILONS[::2]))
        left.minorticks_off()
        left.set(ylim=(0, style.ceiling(1.15 * np.nanmax([blind[0], *regret]))), ylabel="regret")
        left.set_title(f"{family.sizes(n, K)}, T = {style.short(T)}")
        left.legend()
        right.set(xlim=(-0.6, n - 0.4), ylim=(0, 1.2), yticks=[0, 0.25, 0.5, 0.75, 1])
        right.set(xlabel="item", ylabel="share of epochs on show", xticks=range(0, n, n // 4))
        right.set_title(f"What was shown at ε = {fraction(epsilon)}")
        caption = f"Running {len(cases)} markets."
        if chosen in done:
            result, hidden = done[chosen], list(done[chosen].market.best.items)
            share = shares(result)
            left.scatter(epsilon, result.mean[-1], 220, "none", edgecolors=style.BLACK, zorder=5)
            style.bars(right, range(n), share, color="#bbbbbb", label="ordinary")
            style.bars(right, hidden, share[hidden], color=style.BLACK, label="hidden in W")
            right.legend(ncols=2)
            worst = fraction(EPSILONS[np.nanargmax(regret)])
            caption = (
                f"One run for each ε. At ε = {fraction(epsilon)} the regret is"
                f" {result.mean[-1]:,.0f}, and hidden items fill {share[hidden].mean():.0%} of the"
                f" window, against {k / n:.0%} by chance."
                f" The worst ε{' so far' * (progress < 1)} is {worst}."
            )
        else:
            style.note(right, "Running…")
        yield Frame(caption, progress)


hardest = Explorer(
    _draw,
    {
        "epsilon": Slider("advantage ε", EPSILONS, 1 / 4, fraction),
        "n": family.ITEMS,
        "K": family.CAPACITY,
        "T": Slider.log("customers T", 1000, 10**8, 10**6),
        "seed": Seed(),
    },
    alt="Regret against ε rises along the line of a blind guess, peaks and falls, beside bars of"
    " how often the hidden and the ordinary items were shown.",
    presets={
        "Easy to find": {"epsilon": 1},
        "Not worth finding": {"epsilon": 1 / 256},
        "Ten times the customers": {"T": 10**7, "epsilon": 1 / 16},
    },
)
