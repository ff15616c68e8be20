"""Scores, and the curve F of the best total score, for the chapter's pictures."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ... import Market, can_earn
from ..._validate import Floats
from ...assortment import Step


def scores(market: Market, beta: ArrayLike) -> Floats:
    """(r_i − β)u_i, with the items along the last axis."""
    return (market.r - np.asarray(beta)[..., None]) * market.u


def total(market: Market, S: Sequence[int], beta: ArrayLike) -> Floats:
    """The total score of one set: a straight line in β."""
    return scores(market, beta)[..., list(S)].sum(axis=-1)


def ask(market: Market, beta: float) -> Step:
    return can_earn(market.r, market.u, market.K, beta)


def reaches(score: float, beta: float) -> bool:
    """Is score ≥ β? A slider can stop exactly on a revenue, where rounding must not decide."""
    return score >= beta - 1e-12
