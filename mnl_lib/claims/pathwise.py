"""Test an inequality on every epoch of recorded runs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import bounds
from ..engine.trace import Trace
from .evidence import Evidence, Method, compare


def learning(trace: Trace) -> Any:
    """The epochs that offer an item whose index has left 1. Until then, little is at stake."""
    return (trace.offered & (trace.index < 1)).any(axis=1)


def on_epochs(
    what: str,
    traces: list[Trace],
    sides: Callable[[Trace], tuple[Any, Any]],
    relation: str,
    given: Callable[[Trace], Any] = bounds.good_so_far,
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
        columns.append(np.array([left, right, learning(trace)], float)[:, given(trace)])
    left, right, counts = np.concatenate(columns, axis=1)
    return compare(what, Method.PATHWISE, left, relation, right, "epochs", counts=counts > 0)


def everywhere(trace: Trace) -> Any:
    return np.ones(len(trace), bool)
