"""What several checks ask of every epoch of recorded runs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import bounds
from ...engine.trace import Trace
from ..evidence import TOLERANCE, Evidence, Method, compare
from . import _definitions as stated

Given = Callable[[Trace], Any] | None  # The epochs in which a hypothesis holds; None for all.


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


def learning(trace: Trace) -> Any:
    """The epochs that offer an item whose index has left 1. Until then, little is at stake."""
    return (trace.offered & (trace.index < 1)).any(axis=1)


def on_epochs(
    what: str,
    traces: list[Trace],
    sides: Callable[[Trace], tuple[Any, Any]],
    relation: str,
    given: Given = None,
) -> Evidence:
    """Compare two sides in every epoch where the hypothesis `given` holds.

    Sides with a column for each item are compared for the item that comes closest to breaking "≤".
    """
    columns = []
    for trace in traces:
        left, right = np.broadcast_arrays(*sides(trace))
        if left.ndim == 2:
            # Rounded, so that the choice among tied items is the same on every machine.
            room = np.where(trace.index < 1, 0, 1e9) * (left <= right) + np.round(right - left, 9)
            closest = np.arange(len(trace)), room.argmin(axis=1)
            left, right = left[closest], right[closest]
        column = np.array([left, right, learning(trace)], float)
        columns.append(column[:, given(trace)] if given else column)
    left, right, counts = np.concatenate(columns, axis=1)
    return compare(what, Method.PATHWISE, left, relation, right, "epochs", counts=counts > 0)


def optimistic(traces: list[Trace], given: Given) -> Evidence:
    def sides(trace: Trace) -> tuple[Any, Any]:
        return bounds.utilities(trace.market), trace.index

    return on_epochs("u, against ū", traces, sides, "≤", given)


def narrow(traces: list[Trace], A: float, B: float, given: Given) -> Evidence:
    def sides(trace: Trace) -> tuple[Any, Any]:
        u = bounds.utilities(trace.market)
        return trace.index - u, bounds.width(u, trace.N, trace.L, A, B)

    return on_epochs("ū − u, against the width", traces, sides, "≤", given)
