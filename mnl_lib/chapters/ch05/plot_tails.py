"""The exact tail of an average, under each successive bound."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from ... import bounds
from ...ui import Explorer, Slider, Toggle, style
from .chances import LN10, chance, chance_axis

DECADES, LARGEST = 24, 500
RATIOS = np.linspace(0, 3, 151)
SIZES = np.unique(np.append(np.arange(1, 10), np.arange(10, LARGEST + 1, 10)))


def log_exact(x: Any, mu: float, m: Any) -> Any:
    """The tail beyond x, on whichever side of μ it lies."""
    x, m = np.broadcast_arrays(x, m)
    above, result = x >= mu, np.empty(x.shape)
    result[above] = bounds.log_upper_tail(x[above], mu, m[above])
    result[~above] = bounds.log_lower_tail(x[~above], mu, m[~above])
    return result[()]


def _standard_errors(x: Any, mu: float, m: Any) -> Any:
    return np.abs(x - mu) / np.sqrt(mu * (1 + mu) / m)


def log_chebyshev(x: Any, mu: float, m: Any) -> Any:
    return -2 * np.log(np.maximum(_standard_errors(x, mu, m), 1))


def log_bell_curve(x: Any, mu: float, m: Any) -> Any:
    return special.log_ndtr(-_standard_errors(x, mu, m))


class Curve(NamedTuple):
    name: str
    log_chance: Callable[[Any, float, Any], Any]
    look: style.Look


CHEBYSHEV = Curve("Chebyshev", log_chebyshev, style.GUIDE | {"linewidth": 2.2})
BELL = Curve("bell curve", log_bell_curve, {"color": style.GREEN, "linestyle": "-."})
CHAIN = [  # Loosest first. Paler is looser.
    Curve("C4, C5: the 1/8", bounds.log_simple_bound, {"color": "#d98cc3", "dashes": (6, 1.5)}),
    Curve("C3: no logs", bounds.log_quadratic_bound, style.THEORY),
    Curve("C1, C2: Chernoff", bounds.log_chernoff_bound, {"color": "#6b2158", "dashes": (2, 1)}),
    Curve("exact tail", log_exact, style.TRUTH),
]


def _panel(ax: Axes, at: Any, here: float, curves: list[Curve], *case: Any) -> None:
    heights = {curve.name: curve.log_chance(*case) for curve in curves}
    exact = heights[CHAIN[-1].name]
    for bound in CHAIN[:-1]:  # The washes add up, so each step's loss is one shade.
        height = heights[bound.name]
        ax.fill_between(at, exact, height, color=style.PURPLE, alpha=0.11, linewidth=0)
    for curve in curves:
        ax.plot(at, heights[curve.name], **curve.look)
    ax.axvline(here, color=style.GREY, linewidth=0.8, zorder=1)


def _draw(left: Axes, right: Axes, key: Axes, mu: float, lam: float, m: int, bell: bool) -> str:
    x, curves = lam * mu, [CHEBYSHEV, *CHAIN, *[BELL] * bell]
    _panel(left, RATIOS, lam, curves, RATIOS * mu, mu, m)
    left.set(xlim=(0, 3), xlabel="threshold λ, in multiples of μ")
    left.set(ylabel="chance that x̄ is beyond λμ", title=f"Further out (μ = {mu:g}, m = {m})")
    _panel(right, SIZES, m, curves, x, mu, SIZES)
    right.set(xlim=(0, LARGEST), xlabel="sample size m", title=f"More epochs (λ = {lam:g})")

    values = [float(curve.log_chance(x, mu, m)) for curve in curves]
    exact, colours = values[len(CHAIN)], [curve.look["color"] for curve in curves]
    for ax, here in ((left, lam), (right, m)):
        look = {"edgecolors": "white", "zorder": 5, "clip_on": False}
        ax.scatter([here] * len(values), values, 48, colours, **look)
        chance_axis(ax, min(-DECADES * LN10, 1.02 * min(values)))
    right.tick_params(labelleft=False)
    for row, (curve, value) in enumerate(zip(curves, values, strict=True)):
        fails = value < exact - 1e-9
        key.plot([0, 0.17], [row, row], **curve.look)
        text = f"{curve.name}\n{chance(value)}{', too low' * fails}"
        key.text(0.21, row, text, va="center", size=11, color=style.RED if fails else style.BLACK)
    key.set(xlim=(0, 1), ylim=(5.7, -0.6), title="At the dots")
    key.set_axis_off()
    return (
        f"With m = {m}, the chance of an average of {x:.3g} or {'more' if lam >= 1 else 'less'} is"
        f" {chance(exact)}. Chernoff's bound is {chance(values[3])}; the bound with 1/8 is"
        f" {chance(values[1])}.{' C3 to C5 do not apply, since μ > 1.' * (mu > 1)}"
    )


tails = Explorer(
    _draw,
    {
        "mu": Slider("mean μ", [0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1, 1.5, 2, 3, 4], 0.6),
        "lam": Slider.linear("threshold λ", 0, 3, 0.1, 2.0),
        "m": Slider("epochs m", [1, 2, 5, 10, 20, 30, 50, 70, *range(100, LARGEST + 1, 50)], 200),
        "bell": Toggle("Bell curve", True),
    },
    alt="On a logarithmic scale, the exact tail lies under three nested exponential bounds, against"
    " the threshold and against the sample size. Chebyshev's bound is far above, and the bell curve"
    " falls below the truth.",
    presets={
        "Underestimates": {"lam": 0.4},
        "No sales at all": {"mu": 0.1, "lam": 0},
        "Break μ ≤ 1": {"mu": 4, "m": 100, "bell": False},
    },
    panels=(1.35, 1, 0.76),
    height=4.2,
    margins=(1.0, 0.05, 0.65, 0.35, 0.4),
)
