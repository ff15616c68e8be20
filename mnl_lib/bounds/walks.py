"""Exact chances about a whole history: an item's purchases add up, epoch by epoch, as a walk."""

import inspect
import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from .. import _validate, indices
from .._checked import compile_checked
from .._jit import hot
from .._validate import Floats
from ..epochs import log_term
from ..policies import Policy
from .tails import _total, band

MAX_T = 10**6
MAX_U = 10
MAX_T_IN_PYTHON = 5_000  # For an index that does not compile.
# These rise with the purchases, so one edge divides the totals that miss from those that do not.
_RISING = (indices.ucb_index, indices.kl_index, indices.greedy_index, indices.trusting_index)

Index = Callable[[float, float, float], float]


@hot
def _advance(
    law: Floats, first: int, end: int, gone: float, u: float, low: Floats, high: Floats, out: Floats
) -> tuple[int, int]:
    """One epoch for each entry of `out`, which receives the chance of having left [low, high]."""
    p, q = 1 / (1 + u), u / (1 + u)
    for m in range(len(out)):
        negligible, chance = max(1e-18 * gone, 1e-300), 0.0
        for total in range(first, end):  # Add a geometric count.
            chance = q * chance + p * law[total]
            law[total] = chance
        while (chance := q * chance) > negligible and end < len(law):
            law[end] = chance
            end += 1
        while first < end and (first < low[m] or law[first] < negligible):
            gone += law[first] * (first < low[m])
            first += 1
        while first < end and (end - 1 > high[m] or law[end - 1] < negligible):
            end -= 1
            gone += law[end] * (end > high[m])
        out[m] = min(gone, 1.0)
    return first, end


class _Walk:
    """law[k] = Pr[the walk has not left yet, and the purchases add up to k], for first ≤ k < end.

    Totals whose chance is under 10⁻¹⁸ of the chance of having left are dropped.
    """

    def __init__(self, u: float, T: int) -> None:
        self.u, self.first, self.end, self.gone = u, 0, 1, 0.0
        # By Chernoff's bound, no larger total has a chance that a float can hold.
        self.law = np.zeros(int(u * T + 40 * math.sqrt(u * (1 + u) * T) + 1500 * (1 + u)))
        self.law[0] = 1

    def advance(self, low: Floats, high: Floats) -> Floats:
        out = np.empty(len(low))
        for start in range(0, len(out), 4096):  # In pieces, so that Ctrl-C is heard.
            low_, high_, out_ = (part[start : start + 4096] for part in (low, high, out))
            state = self.first, self.end, self.gone
            self.first, self.end = _advance(self.law, *state, self.u, low_, high_, out_)
            self.gone = out_[-1]
        return out


def ever_outside(u: float, low: Any, high: Any = np.inf) -> Floats:
    """Pr[the purchases have left their range by epoch m], for each m. Entry m − 1 of `low` and
    `high` is the range that the total may have after m epochs, both ends included."""
    low, high = (np.array(end, float) for end in np.broadcast_arrays(low, high))
    T = _validate.whole("T", len(low), 1, MAX_T)
    return _Walk(_validate.number("u", u, 0, MAX_U), T).advance(low, high)


def ever_outside_band(u: float, T: int, L: float, c: float = 16) -> Floats:
    """Pr[(**) fails for some sample size up to m], for m = 1, …, T."""
    m = np.arange(1, _validate.whole("T", T, 1, MAX_T) + 1)
    return ever_outside(u, *(_total(end, m) for end in band(u, m, L, c)))


def miss_probability(policy: Policy | Index, u: float, n: int, T: int) -> float:
    """Pr[the index of an item of utility u is below u after some m ≤ T epochs], with L = ln(nT).

    `policy` is one of the library's, or a function `index(N, purchases, L)`. The item is followed
    for T epochs, which is the most that a run can give it.
    """
    u, T = _validate.number("u", u, 0, MAX_U), _validate.whole("T", T, 1, MAX_T)
    index, L = _index_of(policy), log_term(n, T)
    if _index_at(index, 0, 0, L) < u:
        return 1.0
    # A stale index was already looked at when it was fresh.
    fresh = [m for m in range(1, T + 1) if not isinstance(policy, Policy) or policy.renews(m, T)]
    if getattr(index, "__func__", None) is Policy.index_at and type(policy).index in _RISING:  # type: ignore[union-attr]
        return float(ever_outside(u, _edges(index, u, L, fresh))[-1])
    return _trying_every_total(index, u, L, fresh)


def _index_of(policy: Any) -> Index:
    """The policy's index as a function, if it has one that the data determine."""
    if isinstance(policy, type) or not (isinstance(policy, Policy) or callable(policy)):
        raise ValueError(
            f"policy must be like UCB(), with its brackets, or an index function; got {policy!r}"
        )
    name, index = getattr(policy, "name", getattr(policy, "__name__", "the index")), policy
    if isinstance(policy, Policy):
        index = getattr(policy, "function", policy.index_at)
    if getattr(index, "__func__", None) is Policy.index_at and not hasattr(policy, "index"):
        raise ValueError(f"{name} keeps no index for an item, so it has no miss probability")
    parameters = inspect.signature(index).parameters
    needed = sum(p.default is p.empty for p in parameters.values())
    if needed == 4 or (policy.random if isinstance(policy, Policy) else "rng" in parameters):
        raise ValueError(f"{name} is random, and the exact walk needs an index that the data fix")
    if needed != 3:
        raise ValueError(f"{name} must take (N, purchases, L)")
    return index  # type: ignore[no-any-return]


def _index_at(index: Index, m: int, total: int, L: float) -> float:
    """The index, in plain Python, where a failure can be explained."""
    try:
        value = float(getattr(index, "py_func", index)(float(m), float(total), L))
        if math.isnan(value):
            raise ValueError("it returned nan")
    except Exception as error:
        raise ValueError(f"the index fails at N={m}, purchases={total}: {error}") from error
    return value


def _edges(index: Index, u: float, L: float, fresh: list[int]) -> Floats:
    """For each m, the smallest total at which a rising index is at least u."""
    low, edge = np.zeros(fresh[-1]), 0
    if index(1, 1e9, L) < u:  # Its cap is below u.
        return low + np.inf
    for m in fresh:
        while edge and index(m, edge - 1, L) >= u:
            edge -= 1
        while index(m, edge, L) < u:
            edge += 1
        low[m - 1] = edge
    return low


def _trying_every_total(index: Index, u: float, L: float, fresh: list[int]) -> float:
    """The miss probability of an index of any shape."""
    T, done = fresh[-1], 0
    walk, quickly = _Walk(u, T), _compiled(index) if T > 200 else None
    for m in fresh:
        walk.advance(np.zeros(m - done), np.full(m - done, np.inf))
        done, law = m, walk.law[walk.first : walk.end]
        values = np.full(len(law), np.nan)
        if quickly:
            quickly(m, walk.first, L, values)
        if values.min(initial=u) >= u:  # False if any is NaN.
            continue
        asked = (walk.first + np.flatnonzero(np.isnan(values))).tolist()
        if len(asked) > 10:
            _validate.whole("T, for an index that does not compile,", T, 1, MAX_T_IN_PYTHON)
        values[np.isnan(values)] = answers = [_index_at(index, m, k, L) for k in asked]
        if indices.is_power_of_two(m) and answers != [_index_at(index, m, k, L) for k in asked]:
            raise ValueError("the index is random: the same data gave it two values")
        missed = np.flatnonzero(values < u)
        walk.gone += law[missed].sum()
        law[missed] = 0
    return min(float(walk.gone), 1.0)


def _compiled(index: Index) -> Any:
    """A loop over consecutive totals, which leaves NaN wherever Python must be asked."""

    def fill(m: float, first: int, L: float, values: Floats) -> None:
        for k in range(len(values)):
            values[k] = fast(m, float(first + k), L)

    try:
        fast = compile_checked(getattr(index, "py_func", index))
        return numba.njit("void(f8, i8, f8, f8[::1])")(fill)
    except Exception:  # numba reports unsupported Python through many exception types.
        return None
