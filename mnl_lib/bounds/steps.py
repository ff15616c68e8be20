"""The steps of the proof, evaluated on a recorded run."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._validate import Floats
from ..assortment import revenue
from ..market import MixedMarket
from .regret import A, B, regret_bound, width
from .tails import band

if TYPE_CHECKING:
    from ..engine import Trace


def utilities(market: MixedMarket) -> Floats:
    """u. If customers are not MNL, it is each item's odds of selling when it is offered alone."""
    u, shares = market.segments, market.shares
    return u[0] if len(shares) == 1 else shares @ (u / (1 + u)) / (shares @ (1 / (1 + u)))


def good_so_far(trace: Trace, c: float = 16) -> NDArray[np.bool_]:
    """For each epoch: has (**) held for every item, up to the start of that epoch?"""
    low, high = band(utilities(trace.market), np.maximum(trace.N, 1), trace.L, c)
    inside = (trace.N == 0) | ((low <= trace.u_hat) & (trace.u_hat <= high))
    return np.logical_and.accumulate(inside.all(axis=1))


def over_offer(trace: Trace, values: Any) -> Floats:
    """For each epoch: the sum of `values` over the items on offer."""
    return (trace.offered * values).sum(axis=1)


def optimistic_revenue(trace: Trace) -> Floats:
    """R̄(S_ℓ), for each epoch."""
    return revenue(trace.market.r, (trace.offered * trace.index).T, range(trace.market.n))


def epoch_regret(trace: Trace) -> Floats:
    """D_ℓ = (1 + U_ℓ)(β* − R(S_ℓ)), for each epoch."""
    gap = np.maximum(trace.market.best.revenue - trace.revenues, 0)
    return (1 + over_offer(trace, utilities(trace.market))) * gap


class Ladder(NamedTuple):
    """The rungs of the proof, each as it stands at the end of every epoch.

    On the good event, each rung from `expected` to `cauchy_schwarz` is at most the next. The
    first step (P5) and the last (P7) hold in expectation.
    """

    regret: Floats  # Σ_t (β* − R(S_t))
    expected: Floats  # P5: Σ_ℓ D_ℓ
    optimism: Floats  # P3: Σ_ℓ Σ_{i∈S_ℓ} (ū_i − u_i)
    widths: Floats  # P4: Σ_ℓ Σ_{i∈S_ℓ} (A√(u_i z) + Bz)
    by_item: Floats  # P6: Σ_i [1 + 2A√(L u_i N_i) + BL(1 + ln T)]
    cauchy_schwarz: Floats  # P6: n + 2A√(nL Σ_ℓ U_ℓ) + BnL(1 + ln T)
    theorem: Floats  # P7: the bound for the whole horizon, with A rounded up to 10.


def ladder(trace: Trace) -> Ladder:
    """The proof of P7 on one run, in the market's unit of revenue."""
    n, L, u, unit = trace.market.n, trace.L, utilities(trace.market), trace.market.r.max()
    rest = n + B * n * L * (1 + math.log(trace.T))
    weight = u * (trace.N + trace.offered)
    return Ladder(
        trace.regret,
        np.cumsum(epoch_regret(trace)),
        unit * np.cumsum(over_offer(trace, trace.index - u)),
        unit * np.cumsum(over_offer(trace, width(u, trace.N, L))),
        unit * (rest + 2 * A * np.sqrt(L * weight).sum(axis=1)),
        unit * (rest + 2 * A * np.sqrt(n * L * weight.sum(axis=1))),
        unit * np.full(len(trace), regret_bound(n, trace.T)),
    )
