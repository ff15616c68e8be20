"""What the chapter's pictures share: scores, and the decision test."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ... import Market, can_earn
from ..._validate import Floats
from ...assortment import Step
from ...ui import Slider, style

WIDE_MARGINS = (1.15, 0.4, 0.65, 0.35, 1.25)  # Room for prices in any unit.


def scores(market: Market, beta: ArrayLike) -> Floats:
    """(r_i − β)u_i, with the items along the last axis."""
    return (market.r - np.asarray(beta)[..., None]) * market.u


def total_score(market: Market, S: Sequence[int], beta: ArrayLike) -> Any:
    """The total score of one set: a straight line in β."""
    return scores(market, beta)[..., list(S)].sum(axis=-1)


def top_k(market: Market, beta: float) -> Step:
    """The decision test: the top-K set at β, its total score and its revenue."""
    return can_earn(market.r, market.u, market.K, beta)


def reaches(revenue: float, beta: float) -> bool:
    """Is R(S) ≥ β? A slider can stop exactly on a revenue, where rounding must not decide."""
    return revenue >= beta * (1 - 1e-12)


def capacities(market: Market) -> Slider:
    """The slider for K on the reader's market."""
    return Slider("capacity K", sorted({*range(1, min(market.n, 20) + 1), market.K}), market.K)


def diagonal(ax: Axes, end: float) -> None:
    """The total score that each target needs."""
    ax.plot([0, end], [0, end], color=style.RED, linestyle="--", linewidth=1.8, label="needed: β")
    ax.set(xlabel="target β", ylabel="total score")
