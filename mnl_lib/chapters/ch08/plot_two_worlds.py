"""How well m customers can tell whether one item is hidden, exactly and by Pinsker's bound."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from ... import Market
from ..._validate import Floats
from ...ui import Explorer, Slider, style
from ..shared.drawing import log_spaced
from . import family

SIZES = log_spaced(10**6, 120)


def laws(K: int, epsilon: float) -> tuple[Floats, Floats]:
    """One choice from the window W: with its item 0 made ordinary, and with it hidden."""
    hidden = np.full(K, (1 + epsilon) / K)
    without, with_it = (Market(np.ones(K), u, K) for u in ([1 / K, *hidden[1:]], hidden))
    return without.probabilities(range(K)), with_it.probabilities(range(K))


def best_gap(p: float, q: float, m: Any) -> Any:
    """The largest Q(A) − P(A) after m customers, if item 0 sells with chance p or q > p.

    The likelihood ratio depends only on item 0's sales, so the best A is "more than `cut` sales".
    """
    cut = np.floor(m * np.log((1 - p) / (1 - q)) / (special.logit(q) - special.logit(p)))
    return special.bdtr(cut, m, p) - special.bdtr(cut, m, q)


def pinsker(K: int, epsilon: float, m: Any) -> Any:
    """√(KL/2), where the chain rule and L2 give KL ≤ mε²/(2K)."""
    return np.sqrt(m * epsilon**2 / (4 * K))


def _binomial(k: Floats, m: int, p: float) -> Floats:
    ways = -np.log(m + 1) - special.betaln(k + 1, m - k + 1)
    return np.exp(ways + k * np.log(p) + (m - k) * np.log1p(-p))


def _draw(left: Axes, right: Axes, epsilon: float, K: int, m: int) -> str:
    P, Q = laws(K, epsilon)
    p, q = P[0], Q[0]
    spread = 4 * np.sqrt(m * q * (1 - q))
    k = np.unique(np.linspace(max(m * p - spread, 0), min(m * q + spread, m), 400).round())
    without, with_it = _binomial(k, m, p), _binomial(k, m, q)
    common = np.minimum(without, with_it)
    left.fill_between(k, common, color=style.PALE, linewidth=0)
    left.fill_between(k, common, with_it, color=style.SKY, linewidth=0, label="the gap")
    left.plot(k, without, color=style.GREY, linestyle="--", label="P: ordinary")
    left.plot(k, with_it, **style.TRUTH, label="Q: hidden")
    left.set(xlim=(k[0], k[-1]), ylim=(0, 1.4 * without.max()), ylabel="probability")
    left.set(xlabel=f"sales of the item to {m:,} customers")
    left.set_title(f"Two worlds (ε = {family.fraction(epsilon)}, K = {K})")
    left.legend(ncols=2)

    gap, bound = best_gap(p, q, m), pinsker(K, epsilon, m)
    right.plot(SIZES, pinsker(K, epsilon, SIZES), **style.THEORY, label="Pinsker with L2")
    right.plot(SIZES, best_gap(p, q, SIZES), **style.TRUTH, label="exact")
    right.scatter(m, gap, 110, style.SKY, edgecolors=style.BLACK, zorder=5, clip_on=False)
    right.set(xscale="log", xlim=(1, SIZES[-1]), ylim=(0, 1.3), yticks=[0, 0.25, 0.5, 0.75, 1])
    right.set(xlabel="customers m who saw the item", ylabel="largest Q(A) − P(A)")
    right.set_title("The gap opens slowly")
    right.legend()
    return (
        f"The item sells to {p:.2%} or {q:.2%} of customers. After {m:,} of them the gap is"
        f" {gap:.2f} (the bound is {min(bound, 1):.2f}), so the best guess"
        f" is right {(1 + gap) / 2:.0%} of the time."
    )


two_worlds = Explorer(
    _draw,
    {
        "epsilon": Slider(
            "advantage ε", [2.0**-k for k in range(6, -1, -1)], 1 / 8, family.fraction
        ),
        "K": family.CAPACITY,
        "m": Slider.log("customers m", 10, 10**6, 500),
    },
    alt="Two overlapping laws of one item's sales, beside the gap between them as the customers"
    " grow in number, which lies under Pinsker's bound.",
    presets={
        "Enough customers": {"m": 10_000},
        "Half the advantage": {"epsilon": 1 / 16, "m": 2000},
    },
)
