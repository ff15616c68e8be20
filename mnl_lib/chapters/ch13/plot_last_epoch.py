"""The epoch that contains customer T, and those before it, under one fixed window."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..._validate import Floats
from ...bounds import log_pmf
from ...ui import Explorer, Slider, style

LENGTHS = HORIZONS = np.arange(1, 21)


def head_start(U: float, T: Any) -> Any:
    """The mean number of customers before customer T in her epoch: buyers, all in a row."""
    return U * (1 - (U / (1 + U)) ** (T - 1))


def laws(U: float, T: int) -> tuple[Floats, Floats]:
    """The chance of each of LENGTHS: for an ordinary epoch, and for the one that contains T."""
    ordinary = np.exp(log_pmf(LENGTHS - 1, U))
    before = np.exp(log_pmf(np.arange(T), U))
    before[-1] = 1 - before[:-1].sum()  # At most T − 1 customers came before her.
    return ordinary, np.convolve(before, ordinary)[: len(LENGTHS)]


def wald_sides(U: float, T: Any) -> tuple[Any, Any]:
    """E Σ U_ℓ and E Σ E_ℓ, over the epochs before the one that contains customer T."""
    return U * (T - 1) / (1 + U), T - 1 - head_start(U, T)


def _draw(left: Axes, right: Axes, n: int, u: float, T: int) -> str:
    U = n * u
    ordinary, last = laws(U, T)
    style.bars(left, LENGTHS - 0.2, ordinary, width=0.4, color="silver", label="any one epoch")
    style.bars(left, LENGTHS + 0.2, last, width=0.4, color=style.BLUE, label="the last epoch")
    left.set(xlim=(0.3, 20.5), ylim=(0, style.ceiling(ordinary[0])), xticks=[1, 5, 10, 15, 20])
    left.set(xlabel="customers in the epoch", ylabel="chance")
    left.set_title(f"Step 15: n = K = {n}, u = {u:g}, T = {T}")
    left.legend(loc="upper right")

    utilities, lengths = wald_sides(U, HORIZONS)
    right.plot(HORIZONS, utilities, **style.ESTIMATE, label="mean of Σ U")
    right.plot(HORIZONS, lengths, **style.UPPER, label="mean of Σ E")
    right.plot(HORIZONS, HORIZONS, **style.THEORY, label="T, which P5 gives")
    right.axvline(T, **style.GUIDE)
    right.set(xlim=(0.5, 20.5), ylim=(0, 20), xticks=[1, 5, 10, 15, 20], xlabel="customers T")
    right.set(ylabel="over the earlier epochs", title="Step 16")
    right.legend()
    utility, length = wald_sides(U, T)
    return (
        f"An epoch has {1 + U:.2f} customers on average, and the last one has"
        f" {1 + U + head_start(U, T):.2f}. Over the earlier epochs, Σ U has mean {utility:.2f}"
        f" and Σ E has mean {length:.2f}. All are exact."
    )


last_epoch = Explorer(
    _draw,
    {
        "n": Slider("items n, all on show", range(1, 7), 4),
        "u": Slider.linear("each utility u", 0.1, 1, 0.1, 1),
        "T": Slider("customers T", HORIZONS[1:].tolist(), 10),
    },
    alt="The epoch that contains the last customer is longer than an ordinary one. Beside it, the"
    " two sides of step 16 cross as T grows, and both stay below T.",
    presets={"The counterexample": {"n": 2, "T": 2}, "Unpopular items": {"u": 0.1}},
    cited=[{"T": 20}],
)
