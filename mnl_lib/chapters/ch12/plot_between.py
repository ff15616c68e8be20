"""The bell curve's exponent, with the variance taken somewhere between μ and x."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ... import bounds, divergence
from ...ui import Explorer, Slider, Toggle, style

RATIOS = np.linspace(0, 4, 800)  # x/μ. It steps over 1, where both sides are 0.
C3 = style.GUIDE | {"linewidth": 2.2}


def guess(x: Any, mu: Any, theta: float = 1 / 3) -> Any:
    w = mu + theta * (x - mu)
    return (x - mu) ** 2 / (2 * w * (1 + w))


def _fraction(theta: float) -> str:
    return "1/3" if theta == 1 / 3 else f"{theta:g}"


def _draw(left: Axes, right: Axes, theta: float, mu: float, c3: bool) -> str:
    x = RATIOS * mu
    d, guessed = divergence(x, mu), guess(x, mu, theta)
    fails = guessed > d
    curves = [("d(x, μ)", d, style.TRUTH), ("the guess", guessed, style.THEORY)]
    for name, y, look in curves + [("C3", bounds.divergence_floor(x, mu), C3)] * c3:
        left.plot(x, y, label=name, **look)
        right.plot(x, y / d, **look)
    shade = {"color": style.RED, "alpha": 0.15, "linewidth": 0, "label": "the guess fails"}
    for ax in (left, right):
        if fails.any():
            ax.fill_between(x, 0, 1, where=fails, transform=ax.get_xaxis_transform(), **shade)
        ax.set(xlim=(0, 4 * mu), xticks=mu * np.arange(5), xlabel="threshold x")
    left.set(ylim=(0, 1.6 * d.max()), ylabel="exponent")
    left.set_title(f"The two sides (μ = {mu:g}, θ = {_fraction(theta)})")
    left.legend(loc="upper center")
    right.set(ylim=(0.3, 1.6), ylabel="as a multiple of d", title="A true bound stays under 1")
    if not fails.any():
        return (
            f"The guess is at most d at every x shown, and at least {min(guessed / d):.0%} of it."
        )
    return (
        f"The guess fails {'above' if x[fails][0] > mu else 'below'} μ = {mu:g}. At its worst here,"
        f" x = {x[np.argmax(guessed / d)]:.2f}, it is {max(guessed / d):.4f} times d."
    )


between = Explorer(
    _draw,
    {
        "theta": Slider(
            "θ", [0, 0.1, 0.2, 0.25, 0.3, 1 / 3, 0.35, 0.4, 0.5, 0.6, 0.7], 0, _fraction
        ),
        "mu": Slider("mean μ", [0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1, 2, 4], 0.6),
        "c3": Toggle("Show C3", False),
    },
    alt="The divergence and a guessed lower bound for it, beside their ratio. A red band marks the"
    " thresholds at which the guess is too large.",
    presets={
        "Halfway": {"theta": 0.5},
        "One third": {"theta": 1 / 3},
        "Beside C3": {"theta": 1 / 3, "c3": True},
        "Break μ ≤ 1": {"theta": 1 / 3, "c3": True, "mu": 2},
    },
    cited=[{"theta": 0.3}, {"theta": 0.35}],
)
