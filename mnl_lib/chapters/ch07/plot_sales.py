"""P6: square roots of parts that add up to at most T."""

import numpy as np
from matplotlib.axes import Axes

from ... import UCB, simulate
from ..._validate import Floats
from ...ui import Explorer, Seed, style
from ..shared.bakery import SIZES, bakery


def expected_sales(n: int, K: int, T: int, seed: int) -> Floats:
    """u_i·N_i for each item, at the end of one run."""
    market = bakery(n, K)
    return market.u * simulate(market, UCB(), T, seed=seed, checkpoints=[], progress=False).N[0]


def _arcs(ax: Axes, parts: Floats, **look: object) -> tuple[Floats, Floats]:
    """Draw y = √x over each part, end to end. Returns where the arcs end."""
    x, y, s = np.cumsum(parts), np.cumsum(np.sqrt(parts)), np.linspace(0, 1, 25)
    across = x[:, None] - np.outer(parts, 1 - s**2)
    up = y[:, None] - np.outer(np.sqrt(parts), 1 - s)
    ax.plot(across.ravel(), up.ravel(), marker="o", markevery=(len(s) - 1, len(s)), ms=5, **look)
    return x, y


def _draw(ax: Axes, n: int, K: int, T: int, seed: int) -> str:
    sales = expected_sales(n, K, T, seed)
    order, limit = np.argsort(-sales, kind="stable"), np.sqrt(n * T)
    _, even = _arcs(ax, np.full(n, sales.mean()), **style.THEORY, label="shared equally")
    x, y = _arcs(ax, sales[order], **style.ESTIMATE, label="as shared in this run")
    for place, i in enumerate(order):
        if sales[i] > 0.1 * T:
            where = x[place], y[place] - 0.35 * np.sqrt(sales[i])
            ax.text(*where, bakery(n, K).names[i], ha="right", va="top", size=11, color=style.BLUE)
    t = T * np.linspace(0, 1, 60) ** 2
    ax.plot(t, np.sqrt(n * t), **style.GUIDE, label="√(n × sales)")
    ax.plot(T, limit, **style.TRUE_MARK)
    ax.text(T, 1.04 * limit, "√(nT)", ha="center")
    ax.set(xlim=(0, 1.05 * T), ylim=(0, 1.15 * limit), ylabel="sum of the √(uN)")
    ax.set(xlabel="expected sales uN, cake after cake")
    ax.set_title(f"One arc for each cake ({style.sizes(n, K)}, T = {T:,})")
    ax.legend(loc="lower right")
    return (
        f"The expected sales add up to {x[-1]:,.0f}. Their square roots add up to {y[-1]:,.0f};"
        f" equal shares would give {even[-1]:,.0f}; and √(nT) = {limit:,.0f}."
    )


arcade = Explorer(
    _draw,
    {**SIZES, "seed": Seed()},
    alt="Square-root arcs laid end to end, one for each cake, finish below the same number of"
    " equal arcs, which finish below the square root of nT.",
    presets={"Twelve recipes": {"n": 12}, "And room for them all": {"n": 12, "K": 12}},
    panels=(1,),
)
