"""The exact chance that the index ever falls below u, for every radius (a, b)."""

import math
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from ... import UCB, bounds, log_term
from ..._validate import Floats
from ...ui import Explorer, Slider, style

A = [0, 0.5, 1, 2, 3, 4, 6, 8, 16, 32]
B = [0, 0.5, 1, 2, 3, 4, 8, 20, 40, 80]
SMALLEST = 1e-290  # A chance that is positive must not be shown as 0.
TOO_LIKELY = "#e8907c"


def missed_by(a: float, b: float, u: float, n: int, T: int) -> Floats:
    """The miss probability after each epoch. û + √(aûz) + bz < u is a quadratic in √û."""
    m = np.arange(1, T + 1)
    z = log_term(n, T) / m
    root = (np.sqrt(a * z + 4 * np.maximum(u - b * z, 0)) - np.sqrt(a * z)) / 2
    return bounds.ever_outside(u, m * root**2 * (1 - 1e-12))  # A tie is not a miss.


@lru_cache(maxsize=256)
def chances(u: float, n: int, T: int) -> Floats:
    """A row for each b, and a column for each a."""
    grid = np.array([[missed_by(a, b, u, n, T)[-1] for a in A] for b in B])
    possible = np.array(B)[:, None] * log_term(n, T) / T < u
    return np.maximum(grid, SMALLEST * possible)


def allowance(n: int, T: int) -> float:
    """One item's share of the 2/(nT) in C9."""
    return 2 / (n**2 * T)


def _rounded(p: float) -> str:
    if p <= SMALLEST:
        return "≈ 0" if p else "0"
    return f"{p:.2f}" if p >= 0.005 else style.power(round(math.log10(p)))


def _map(ax: Axes, a: float, b: float, u: float, n: int, T: int) -> None:
    grid = chances(u, n, T)
    colours = np.where((grid > allowance(n, T))[..., None], to_rgb(TOO_LIKELY), to_rgb(style.TINT))
    edges = np.arange(len(A) + 1) - 0.5
    ax.pcolormesh(edges, edges, colours, edgecolors="white", linewidth=1)
    for (row, column), p in np.ndenumerate(grid):
        ax.text(column, row, _rounded(p), ha="center", va="center_baseline", size=10.5)
    x, y, far = A.index(8) - 0.5, B.index(4) - 0.5, edges[-1]
    ax.plot([x, x, far], [far, y, y], **style.THEORY | {"linewidth": 3})
    box = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]) / 2
    ax.plot(A.index(a) + box[0], B.index(b) + box[1], **style.TRUTH, clip_on=False)
    ax.set_xticks(range(len(A)), [f"{value:g}" for value in A])
    ax.set_yticks(range(len(B)), [f"{value:g}" for value in B])
    ax.set(xlim=(-0.5, far), ylim=(-0.5, far), xlabel="a, in √(a·û·z)", ylabel="b, in b·z")
    ax.set_title(f"Miss probability (u = {u:g}, n = {n}, T = {T:,})")


def _draw(left: Axes, right: Axes, a: float, b: float, u: float, n: int, T: int) -> str:
    _map(left, a, b, u, n, T)
    missed, allowed = missed_by(a, b, u, n, T), allowance(n, T)
    right.axhline(allowed, color=style.RED, linestyle=":")
    right.text(1.15, allowed * 1.8, "allowance", color=style.RED, bbox=style.BACKING)
    if (p := float(chances(u, n, T)[B.index(b), A.index(a)])) < 1e-16:
        style.note(right, "below this scale" if p else "no miss is possible")
    else:
        right.plot(np.arange(1, T + 1), np.maximum(missed, 1e-20), **style.TRUTH)
    right.set(xscale="log", yscale="log", xlim=(1, T), ylim=(1e-16, 3), xlabel="epochs m")
    right.set(yticks=[1e-15, 1e-10, 1e-5, 1], ylabel="chance of a miss by then")
    right.set_title(f"The radius ({a:g}, {b:g})")
    return (
        f"With the radius ({a:g}, {b:g}), the index ever falls below u = {u:g} with probability"
        f" {'less than ' * (p == SMALLEST)}{style.number(p)}. That is"
        f" {'over' if p > allowed else 'within'} the allowance of {style.number(allowed)}."
        f" The regret theorem {'covers' if UCB(a, b).proved else 'does not cover'} this radius."
    )


plane = Explorer(
    _draw,
    {
        "a": Slider("a", A, 8),
        "b": Slider("b", B, 4),
        "u": Slider("utility u", [0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1], 0.6),
        "n": Slider("items n", [2, 6, 20, 100], 6),
        "T": Slider("customers T", [100, 300, 1000, 3000], 1000),
    },
    alt="A grid of radii, each with its exact miss probability. Only small radii exceed the"
    " allowance, and the proved ones are far inside it. Beside the grid, the chance of a miss"
    " jumps up and then grows slowly with the epochs.",
    presets={
        "Half of that": {"a": 4, "b": 2},
        "A quarter": {"a": 2, "b": 1},
        "Half, for the scone": {"a": 4, "b": 2, "u": 1},
        "No second term": {"a": 32, "b": 0},
        "The course's radius": {"a": 32, "b": 80},
    },
    cited=[{"a": 4, "b": 3, "u": 1}],
    panels=(2.1, 1),
    height=4.4,
    margins=(0.8, 0.3, 0.65, 0.35, 1.1),
)
