"""Checks of the sharper policies, B1 to B3."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from .. import bounds
from .._validate import Floats
from ..engine.trace import Trace
from ..epochs import divergence
from ..indices import kl_index, ucb_index
from ..policies import KLUCB, UCB, LazyUCB, Policy
from .concentration import FRACTIONS, LOG_TERMS, SIZES, grid, tails
from .evidence import TOLERANCE, Evidence, Method, compare
from .ledger import checks
from .pathwise import everywhere, on_epochs
from .setting import Setting


def _ends(u: Floats, level: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest x with d(x, u) ≤ level, by bisection."""
    inside, outside = np.array([u, u]), np.array([0 * u, 10 * (1 + u) * (1 + level)])
    for _ in range(100):
        middle = (inside + outside) / 2
        within = divergence(middle, u) <= level
        inside, outside = np.where(within, middle, inside), np.where(within, outside, middle)
    return inside[0], inside[1]


def _event_points(setting: Setting) -> tuple[Floats, Floats, Floats, Floats]:
    """Points (u, û, m, L) across the event of B1, ends included."""
    u, L, m, place = grid(setting.means, LOG_TERMS, SIZES, FRACTIONS[::4])
    low, high = _ends(u, 2 * L / m)
    return u, low + place * (high - low), m, L


def _on_runs(setting: Setting, policy: Policy, A: float, B: float) -> Iterator[Evidence]:
    """The steps of the proof that change with the index: optimism, its width, and their sum."""

    @cache
    def event_so_far(trace: Trace) -> Any:
        u = np.maximum(bounds.utilities(trace.market), 1e-300)
        inside = trace.N * divergence(trace.u_hat, u) <= 2 * trace.L
        return np.logical_and.accumulate(inside.all(axis=1))

    def optimism(trace: Trace) -> tuple[Any, Any]:
        return bounds.utilities(trace.market), trace.index

    def width(trace: Trace) -> tuple[Any, Any]:
        u = bounds.utilities(trace.market)
        return trace.index - u, bounds.width(u, trace.N, trace.L, A, B)

    def total(trace: Trace) -> tuple[Any, Any]:
        rungs = bounds.ladder(trace, (A, B))
        return rungs.expected, rungs.cauchy_schwarz

    for what, sides in (
        ("u, against ū", optimism),
        ("ū − u, against the width", width),
        ("ΣD, against P6's bound", total),
    ):
        yield on_epochs(what, setting.traces(policy), sides, "≤", event_so_far)


@checks("B1", "The event is as likely with L in place of 2L.", level=1)
def smaller_radius(setting: Setting, level: float = 2) -> Iterator[Evidence]:
    u, L, m = grid(setting.means, LOG_TERMS, SIZES)
    low, high = _ends(u, level * L / m)
    below, above = bounds.log_lower_tail(low, u, m, True), bounds.log_upper_tail(high, u, m, True)
    yield tails("chance of failing at one m", np.logaddexp(below, above), np.log(2) - 2 * L)

    u, u_hat, m, L = _event_points(setting)
    z = L / m
    root = abs(np.sqrt(u_hat) - np.sqrt(u)) / np.sqrt(z)
    yield compare("gap of √û from √u, over √z", Method.GRID, root, "≤", 2, "points")
    used = abs(u_hat - u) / (np.sqrt(8 * z * np.minimum(u_hat, u)) + 4 * z)
    yield compare("error, over its bound", Method.GRID, used, "≤", 1, "points")
    yield from _on_runs(setting, UCB(8, 4), *bounds.width_constants(8, 4))


@checks("B2", "The KL index never exceeds the index with radius (6, 3).", constants=(6, 3))
def kl(setting: Setting, constants: tuple[float, float] = (8, 4)) -> Iterator[Evidence]:
    u, u_hat, m, L = _event_points(setting)
    index = np.vectorize(kl_index)(m, m * u_hat, L)
    wider = np.vectorize(ucb_index)(m, m * u_hat, L, *constants)
    moved = index < 1 - TOLERANCE  # Or rounding would decide which points are counted.
    for what, relation, other in (("u", "≥", u), ("the radius index", "≤", wider)):
        what = f"KL index, against {what}"
        yield compare(what, Method.GRID, index, relation, other, "points", counts=moved)
    A, B = bounds.width_constants(8, 4)
    yield compare("2A and B", Method.EXACT, [2 * A, B], "≤", [8 * np.sqrt(2), 14], "values")
    yield from _on_runs(setting, KLUCB(), A, B)


@checks("B3", "MNL-UCB changes its assortment as rarely without the lazy rule.", lazy=False)
def few_changes(setting: Setting, lazy: bool = True) -> Iterator[Evidence]:
    def changes(trace: Trace) -> tuple[Any, Any]:
        changed = np.diff(trace.offered, axis=0, prepend=trace.offered[:1]).any(axis=1)
        return np.cumsum(changed), trace.market.n * (1 + np.log2(trace.T))

    policy = LazyUCB(8, 4) if lazy else UCB(8, 4)
    yield on_epochs("changes of assortment", setting.traces(policy), changes, "≤", everywhere)
    yield from _on_runs(setting, policy, *bounds.width_constants(8, 4, lazy=True))
