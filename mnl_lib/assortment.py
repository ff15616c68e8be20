"""The best assortment when the utilities are known, from the plain method to the fast one."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, combinations
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike

from . import _validate
from ._jit import compiled
from ._validate import Floats, Ints

MAX_SETS = 2_000_000
MAX_CANDIDATE_ITEMS = 1_000
MAX_COUNTED_K = 2_000
# Newton's method aims above β, or rounding could let one huge u_i hold its place for ever.
_HAIR_ABOVE = 1 + 1e-15


class Assortment(NamedTuple):
    items: tuple[int, ...]
    revenue: float


class Step(NamedTuple):
    """The answer to "can we earn β?": the top-K set at β, its revenue, and its total score."""

    beta: float
    items: tuple[int, ...]
    revenue: float
    score: float

    @property
    def feasible(self) -> bool:
        return self.score >= self.beta


@register_jitable(forceinline=True, error_model="numpy")
def revenue(r: Floats, u: Any, S: Iterable[int]) -> Any:
    """R(S) = Σ r_i u_i / (1 + Σ u_i). Each u_i may be an array, to treat many cases at once."""
    earned, weight = 0.0, 1.0
    for i in S:
        earned += r[i] * u[i]
        weight += u[i]
    return earned / weight


def count_assortments(n: int, K: int) -> int:
    """J, the number of non-empty sets of at most K of n items."""
    n, K = _validate.whole("n", n), _validate.whole("K", K)
    largest = _validate.whole("K, for counting,", min(n, K), 1, MAX_COUNTED_K)
    return sum(math.comb(n, k) for k in range(1, largest + 1))


def all_assortments(n: int, K: int, limit: int = MAX_SETS) -> Iterator[tuple[int, ...]]:
    """Every set of at most K items, smallest first, starting with the empty one."""
    n, K = _validate.whole("n", n), _validate.whole("K", K)
    # There are over 2^k sets of up to k < n items, so the count need not go past k = 64.
    if count_assortments(n, min(K, 64)) > limit:
        raise ValueError(
            f"n={n} and K={K} give too many assortments to list; the limit is {limit:,}"
        )
    return chain.from_iterable(combinations(range(n), k) for k in range(min(n, K) + 1))


@compiled
def _top_k(r: Floats, u: Floats, K: int, beta: float) -> Ints:
    """The items with the K largest positive scores (r_i − β)u_i. Ties go to the lower number."""
    items, scores, m = np.empty(len(r), np.int64), np.empty(len(r)), 0
    for i in range(len(r)):
        items[m], scores[m] = i, (r[i] - beta) * u[i]
        m += scores[m] > 0
    if m <= K:
        return items[:m]
    cut = _kth_largest(scores[:m], K)
    ties, k = K, 0
    for j in range(m):
        ties -= scores[j] > cut
    for j in range(m):
        if scores[j] > cut or (scores[j] == cut and ties > 0):
            ties -= scores[j] == cut
            items[k] = items[j]
            k += 1
    return items[:K]


@compiled
def _kth_largest(values: Floats, K: int) -> float:
    """Keep the K largest in a heap. np.partition takes seconds to compile, and is slower here."""
    heap = np.zeros(K)
    for value in values:
        if value > heap[0]:
            parent, child = 0, 1
            while child < K:
                child += child + 1 < K and heap[child + 1] < heap[child]
                if heap[child] >= value:
                    break
                heap[parent] = heap[child]
                parent, child = child, 2 * child + 1
            heap[parent] = value
    return heap[0]


@compiled
def _newton(r: Floats, u: Floats, K: int) -> tuple[Ints, float, list[float]]:
    """Repeat β ← R(top-K set at β) until β stops rising. Also returns each β that it tried."""
    # In this unit r_i·u_i cannot overflow, and a power of two leaves every tie as it was.
    unit = 2.0 ** min(math.frexp(r.max())[1], 1023)
    r = r / unit
    best, beta, tried = np.empty(0, np.int64), 0.0, [0.0]
    while True:
        S = _top_k(r, u, K, beta * _HAIR_ABOVE)
        earned = revenue(r, u, S)
        if earned <= beta:
            return best, beta * unit, tried
        best, beta = S, earned
        tried.append(beta * unit)


def _step(r: Floats, u: Floats, K: int, beta: float) -> Step:
    S = _top_k(r, u, K, beta)
    return Step(beta, tuple(S.tolist()), float(revenue(r, u, S)), float((r[S] - beta) @ u[S]))


def brute_force(r: ArrayLike, u: ArrayLike, K: int) -> Assortment:
    """Try every set."""
    r, u, K = _validate.market(r, u, K)
    S = max(all_assortments(len(r), K), key=lambda S: revenue(r, u, S))
    return Assortment(S, float(revenue(r, u, S)))


def can_earn(r: ArrayLike, u: ArrayLike, K: int, beta: float) -> Step:
    """The decision test: some set earns β exactly when the top-K scores add up to β."""
    return _step(*_validate.market(r, u, K), _validate.number("beta", beta))


def bisection_steps(r: ArrayLike, u: ArrayLike, K: int, eta: float = 1e-9) -> list[Step]:
    """The ⌈log₂(1/η)⌉ decision tests of bisection on β, from the interval [0, max r]."""
    r, u, K = _validate.market(r, u, K)
    low, high, steps = 0.0, float(r.max()), []
    for _ in range(math.ceil(-math.log2(_validate.number("eta", eta, 1e-300, 1)))):
        step = _step(r, u, K, (low + high) / 2)
        low, high = (step.beta, high) if step.feasible else (low, step.beta)
        steps.append(step)
    return steps


def bisection(r: ArrayLike, u: ArrayLike, K: int, eta: float = 1e-9) -> Assortment:
    """The set found at the last feasible β. It earns within η·max r of the optimum."""
    steps = [can_earn(r, u, K, 0), *bisection_steps(r, u, K, eta)]
    last = [step for step in steps if step.feasible][-1]
    return Assortment(last.items, last.revenue)


def candidate_steps(r: ArrayLike, u: ArrayLike, K: int) -> list[Step]:
    """Each top-K set that occurs as β rises from 0; it can change only where score lines cross."""
    r, u, K = _validate.market(r, u, K)
    _validate.whole("n, for the candidate method,", len(r), 1, MAX_CANDIDATE_ITEMS)
    i, j = np.nonzero(u[:, None] > u)
    crossings = r[i] + (r[i] - r[j]) * (u[j] / (u[i] - u[j]))
    cuts = np.unique(np.concatenate([[0.0], r, crossings.clip(0, r.max())]))
    steps = [_step(r, u, K, 0.0)]
    for beta in (cuts[:-1] + cuts[1:]) / 2:
        if tuple(_top_k(r, u, K, beta).tolist()) != steps[-1].items:
            steps.append(_step(r, u, K, float(beta)))
    return steps


def best_candidate(r: ArrayLike, u: ArrayLike, K: int) -> Assortment:
    """The best of the O(n²) candidate sets: exact, and strongly polynomial."""
    best = max(candidate_steps(r, u, K), key=lambda step: step.revenue)
    return Assortment(best.items, best.revenue)


def newton_steps(r: ArrayLike, u: ArrayLike, K: int) -> list[Step]:
    """The decision tests that `best_assortment` makes. The last one is at β*."""
    r, u, K = _validate.market(r, u, K)
    return [_step(r, u, K, beta * _HAIR_ABOVE)._replace(beta=beta) for beta in _newton(r, u, K)[2]]


def best_assortment(r: ArrayLike, u: ArrayLike, K: int) -> Assortment:
    """An optimal set of at most K items, and its revenue, by Newton's (Dinkelbach's) method."""
    S, beta, _ = _newton(*_validate.market(r, u, K))
    return Assortment(tuple(S.tolist()), beta)
