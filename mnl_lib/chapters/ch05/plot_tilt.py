"""Chernoff's method, with θ in the reader's hand."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ... import bounds
from ...ui import Explorer, Slider, style
from .chances import LN10, MU, chance, chance_axis

THETAS = np.linspace(0, 0.7, 141)
WIDEST = 2.5


def tilted_mean(theta: Any, mu: float) -> Any:
    """Weighting a geometric law by exp(θk) gives another geometric law, with this mean."""
    return mu * np.exp(theta) / (1 + mu - mu * np.exp(theta))


def log_markov_bound(theta: Any, x: float, mu: float, m: int) -> Any:
    """ln E exp(θm(x̄ − x)), which bounds ln Pr[x̄ ≥ x] for every θ ≥ 0."""
    return -m * (theta * x + np.log1p(-mu * np.expm1(theta)))


def _draw(cover: Axes, law: Axes, best: Axes, theta: float, x: float, m: int) -> str:
    grid = np.linspace(0, WIDEST, 251)
    weights = np.exp(np.minimum(theta * m * (grid - x), 3))
    cover.fill_between([x, WIDEST], 1, color=style.BLACK, alpha=0.12, linewidth=0)
    cover.plot([0, x, x, WIDEST], [0, 0, 1, 1], **style.TRUTH, label="1 if x̄ ≥ x")
    cover.plot(grid, weights, **style.THEORY, label="exp(θm(x̄ − x))")
    cover.set(xlim=(0, 2), ylim=(-0.05, 4), yticks=range(4), xlabel="average x̄", ylabel="weight")
    cover.set_title(f"Cover the step (θ = {theta:g})")
    cover.legend(framealpha=1, mode="expand", borderaxespad=0)

    k, centre = np.arange(int(WIDEST * m) + 2), tilted_mean(theta, MU)
    true, tilted = (np.exp(bounds.log_pmf(k, mean, m)) for mean in (MU, centre))
    colours = np.where(k >= round(m * x, 9), style.BLACK, "#bbbbbb")
    style.bars(law, k / m, true, width=1 / m, facecolors=colours, label="true law")
    law.plot(k / m, tilted, **style.THEORY, label="tilted law")
    law.axvline(x, **style.GUIDE, ymax=0.76)
    law.set(xlim=(0, WIDEST), ylim=(0, 0.56 / np.sqrt(m)), xticks=range(3))
    law.set(xlabel="average x̄", ylabel="probability")
    law.set_title(f"Tilt the law (m = {m})")
    law.legend(loc="upper right")

    exact, bound = bounds.log_upper_tail(x, MU, m), log_markov_bound(theta, x, MU, m)
    least = bounds.log_chernoff_bound(x, MU, m)
    best.plot(THETAS, log_markov_bound(THETAS, x, MU, m), **style.THEORY, label="bound")
    best.axhline(exact, **style.TRUTH, label="exact tail")
    best.plot(theta, bound, "o", color=style.PURPLE, markersize=10)
    chance_axis(best, min(exact - 0.5, -2 * LN10), max(bound, LN10), room=0.28)
    best.set(xlim=(-0.02, THETAS[-1]), xlabel="θ", ylabel="chance that x̄ ≥ x")
    best.set_title(f"Choose θ (x = {x:g})")
    best.legend()
    return (
        f"μ = {MU:g}. At θ = {theta:g} the tilted law has mean {centre:.2f}, and the bound is"
        f" {chance(bound)}. The best θ gives {chance(least)}. The exact tail is {chance(exact)}."
    )


tilt = Explorer(
    _draw,
    {
        "theta": Slider.linear("tilt θ", 0, 0.6, 0.01, 0.15),
        "x": Slider.linear("threshold x", 0.7, 1.5, 0.1, 1.0),
        "m": Slider("epochs m", [5, 10, 15, 20, 30, 40, 50, 70, 100], 30),
    },
    alt="An exponential lying above a step, the law of an average beside its tilted copy, and the"
    " resulting bound as a U-shaped function of θ above the exact tail.",
    presets={"No tilt": {"theta": 0}, "Best tilt": {"theta": 0.29}, "Too far": {"theta": 0.55}},
    panels=(1, 1.1, 1),
    margins=(0.6, 0.15, 0.65, 0.35, 0.9),
)
