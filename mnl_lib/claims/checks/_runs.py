"""What several checks ask of every epoch of recorded runs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...bounds import utilities, width
from ...engine.trace import Trace
from ..evidence import TOLERANCE, Evidence, Method, compare
from . import _definitions as stated

Given = Callable[[Trace], Any]  # The epochs in which a hypothesis holds.


def records(trace: Trace) -> tuple[Any, Any]:
    """N and the purchases before each epoch, added up afresh."""
    N, purchases = (np.cumsum(x, axis=0, dtype=float) - x for x in (trace.offered, trace.counts))
    return N, purchases


def top_score(trace: Trace) -> tuple[Any, Any]:
    """The top-K score at β = R̄(S), and β. By S2, they are equal exactly if S maximises R̄."""
    r, shown = trace.market.r, trace.offered * trace.index
    beta = stated.revenue()(ru=shown @ r, U=shown.sum(axis=1))
    return stated.top_score(r, trace.index, trace.market.K, beta), beta


def offers_the_best(trace: Trace) -> Any:
    """For each epoch: has the offer at most K items, and the largest R̄?"""
    score, beta = top_score(trace)
    return (abs(score - beta) <= TOLERANCE) & (trace.offered.sum(axis=1) <= trace.market.K)


def on_epochs(
    what: str, sides: dict[Trace, tuple[Any, Any]], relation: str, given: Given | None = None
) -> Evidence:
    """Compare each run's two sides in every epoch, or in those where `given` holds.

    Sides with a column for each item are compared for the item that comes closest to breaking "≤".
    """
    columns = []
    for trace, pair in sides.items():
        left, right = np.broadcast_arrays(*pair)
        if left.ndim == 2:
            # Rounded, so that the choice among tied items is the same on every machine.
            room = np.where(trace.index < 1, 0, 1e9) * (left <= right) + np.round(right - left, 9)
            closest = np.arange(len(trace)), room.argmin(axis=1)
            left, right = left[closest], right[closest]
        # Little is at stake until the index of an item on offer has left 1.
        learning = (trace.offered & (trace.index < 1)).any(axis=1)
        column = np.array([left, right, learning], float)
        columns.append(column[:, given(trace)] if given else column)
    left, right, counts = np.hstack(columns)
    return compare(what, Method.PATHWISE, left, relation, right, "epochs", counts=counts > 0)


def optimistic(traces: list[Trace], given: Given) -> Evidence:
    sides = {t: (utilities(t.market), t.index) for t in traces}
    return on_epochs("u, against ū", sides, "≤", given)


def narrow(traces: list[Trace], A: float, B: float, given: Given) -> Evidence:
    u = {t: utilities(t.market) for t in traces}
    sides = {t: (t.index - u[t], width(u[t], t.N, t.L, A, B)) for t in traces}
    return on_epochs("ū − u, against the width", sides, "≤", given)
