"""Runs on the lower-bound family, which the chapter's pictures share and remember."""

from collections.abc import Iterator, Sequence
from time import perf_counter
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ... import UCB, Market, Result, bounds, stream
from ..._validate import Floats
from ...engine.simulation import CORES
from ...ui import Slider, style
from ..shared.ties import without_ties

ITEMS = Slider("items n", [8, 16, 32, 64, 128], 16)
CAPACITY = Slider("capacity K", [2, 4, 8, 16], 4)
MAX_REMEMBERED = 2_000
STAGE = 10**7  # Customers.
FIRST_PICTURE, NEXT_PICTURE = 0.01, 0.25  # Seconds of simulation before each.


class Case(NamedTuple):
    """One run. L depends on T, so a shorter horizon is not the start of a longer one."""

    n: int
    K: int
    epsilon: float
    T: int
    seed: int = 0
    policy: UCB = UCB()


Finished = dict[Case, Result]
_remembered: Finished = {}


def market(n: int, K: int, epsilon: float) -> Market:
    """The hidden set W is the last K items."""
    return without_ties((1 + epsilon * (np.arange(n) >= n - K)) / K, K)


def _stages(cases: Sequence[Case]) -> list[list[Case]]:
    """Short horizons first, and long ones a few at a time, so that the picture fills in."""
    stages: list[list[Case]] = []
    for case in sorted(cases, key=lambda case: case.T):
        if not stages or (len(stages[-1]) >= CORES and sum(c.T for c in stages[-1]) >= STAGE):
            stages.append([])
        stages[-1].append(case)
    return stages


def run(cases: Sequence[Case]) -> Iterator[tuple[Finished, float]]:
    """The runs finished so far, and the progress, a few times a second. All share one seed."""
    if len(_remembered) > MAX_REMEMBERED:
        _remembered.clear()
    done = {case: _remembered[case] for case in cases if case in _remembered}
    waiting = [case for case in dict.fromkeys(cases) if case not in done]
    total, served, due = sum(case.T for case in waiting), 0, perf_counter() + FIRST_PICTURE
    for stage in _stages(waiting):
        jobs = [(market(c.n, c.K, c.epsilon), c.policy, c.T) for c in stage]
        for results in stream(jobs, seed=stage[0].seed):
            for case, result in zip(stage, results, strict=True):
                if result.progress == 1:
                    done[case] = _remembered[case] = result
            so_far = served + sum(int(result.t.max(initial=0)) for result in results)
            if so_far < total and perf_counter() > due:
                yield done, so_far / total
                due = perf_counter() + NEXT_PICTURE
        served += sum(case.T for case in stage)
    yield done, 1.0


def regrets(done: Finished, cases: Sequence[Case]) -> Floats:
    """Each case's final regret, or NaN while it is still running."""
    return np.array([done[case].mean[-1] if case in done else np.nan for case in cases])


def capacity(n: int, K: int) -> int:
    """The family needs n ≥ 4K, so a larger K is lowered."""
    return min(K, n // 4)


def sizes(n: int, K: int) -> str:
    return style.sizes(n, K) if capacity(n, K) == K else f"n = {n}, K = {K} → {capacity(n, K)}"


def fraction(epsilon: float) -> str:
    return "1" if epsilon == 1 else f"1/{1 / epsilon:g}"


def slope(x: Sequence[float], y: Floats) -> float:
    """From the first point to the last, on logarithmic axes. NaN unless both y are positive."""
    if y[0] > 0 and y[-1] > 0:
        return float(np.log(y[-1] / y[0]) / np.log(x[-1] / x[0]))
    return np.nan


def draw_bounds(ax: Axes, x: Sequence[float], n: Floats | int, T: Floats | int) -> None:
    """P7 above and L3 below, with the ground outside them shaded."""
    upper, lower, _ = np.broadcast_arrays(bounds.regret_bound(n, T), bounds.lower_bound(n, T), x)
    for bound, far in ((upper, 1e12), (lower, 1e-3)):
        ax.plot(x, bound, **style.THEORY)
        ax.fill_between(x, bound, far, color=style.PURPLE, alpha=0.09, linewidth=0)
    words = {"color": style.PURPLE, "size": 11.5, "transform": ax.transAxes}
    ax.text(0.02, 0.94, "upper bound P7", **words)
    ax.text(0.98, 0.02, "lower bound L3", ha="right", **words)
    ax.set(xscale="log", yscale="log", xlim=(x[0], x[-1]), ylabel="regret")
