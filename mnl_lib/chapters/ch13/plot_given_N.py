"""Knowing N changes the law of û. The seller drops a cake after its first epoch with no sale."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..._validate import Floats
from ...bounds import log_pmf
from ...ui import Explorer, Slider, style

SIZES = np.arange(1, 21)
WIDEST = 3.2


def laws(u: float, m: int) -> tuple[Floats, Floats]:
    """Pr[the m counts add up to k], for k = 0, 1, …: with m fixed, and given that N = m."""
    k = np.arange(int(WIDEST * m) + 1)
    # Given N = m, the last count is 0, and each of the others is 1 more than a geometric count.
    extra = k[: len(k) - (m - 1)]
    given = np.exp(log_pmf(extra, u, m - 1)) if m > 1 else extra == 0
    return np.exp(log_pmf(k, u, m)), np.r_[np.zeros(m - 1), given]


def mean_given(u: float, m: Any) -> Any:
    return (1 + u) * (m - 1) / m


def overall_mean(u: float) -> float:
    """E û, from E[1/N] = ln(1 + u)/u."""
    return float((1 + u) * (1 - np.log1p(u) / u))


def _draw(left: Axes, right: Axes, u: float, m: int) -> str:
    fixed, given = laws(u, m)
    x, width = np.arange(len(fixed)) / m, min(0.4 / m, 0.08)
    style.bars(left, x - width / 2, fixed, width=width, color="silver", label=f"m = {m}, fixed")
    style.bars(left, x + width / 2, given, width=width, color=style.BLUE, label=f"given N = {m}")
    left.axvline(u, **style.TRUTH, linewidth=1.2)
    top = 1.45 * min(1, style.ceiling(max(fixed.max(), given.max())))
    left.set(xlim=(-0.15, WIDEST), ylim=(0, top), xlabel="the estimate û", ylabel="chance")
    left.set_title(f"The law of û, for u = {u:g}")
    left.legend(loc="upper right")

    right.plot(SIZES, mean_given(u, SIZES), **style.ESTIMATE, label="given N = m")
    right.plot(m, mean_given(u, m), **style.ESTIMATE_MARK, clip_on=False)
    right.axhline(u, **style.TRUTH, label="m fixed: the truth u")
    right.set(xlim=(0.5, 20.5), ylim=(0, 2.7), xticks=[1, 5, 10, 15, 20], xlabel="epochs m")
    right.set(ylabel="mean of û", title="Its mean")
    right.legend()
    return (
        f"With m fixed, û has mean {u:g}. Given N = {m}, its mean is {mean_given(u, m):.2f}."
        f" Averaged over every N, it is {overall_mean(u):.2f}. All three are exact."
    )


given_N = Explorer(
    _draw,
    {"u": Slider.linear("utility u", 0.1, 1, 0.1, 0.6), "m": Slider("epochs m", SIZES.tolist(), 8)},
    alt="Two laws of the estimate. With a fixed number of epochs it sits on the true utility."
    " Given that the seller stopped after that number, it sits far to the right.",
    presets={"Dropped at once": {"m": 1}, "A long lucky run": {"u": 0.2, "m": 20}},
)
