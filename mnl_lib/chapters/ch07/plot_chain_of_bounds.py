"""P1 to P4, epoch by epoch, on a recorded run."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ... import UCB, Trace, bounds, record
from ..._validate import Floats, Ints
from ...ui import Explorer, Seed, Toggle, style
from ..shared.bakery import SIZES, bakery
from ..shared.drawing import log_spaced

FLOOR = 1e-4  # Where a logarithmic axis shows values that are 0 or less.
ROUNDING = 1e-9
POLICIES = {False: UCB(), True: UCB(0, 0)}  # By whether the radius is dropped.


def disappointment(trace: Trace) -> Floats:
    """(1 + U)(R̄(S) − R(S)) for each epoch: the quantity that P1 hands to P2."""
    length = 1 + bounds.over_offer(trace, bounds.utilities(trace.market))
    return length * (bounds.optimistic_revenue(trace) - trace.revenues)


class Chain(NamedTuple):
    epoch: Ints  # A few hundred of them, evenly spread on a logarithmic axis.
    optimistic: Floats
    earned: Floats
    sides: Floats  # A row for each quantity in the chain of inequalities, the smallest first.
    failures: list[int]  # For each inequality, over all the epochs.


@lru_cache(maxsize=64)
def chain(n: int, K: int, T: int, greedy: bool, seed: int) -> Chain:
    market = bakery(n, K)
    trace = record(market, POLICIES[greedy], T, seed)
    excess = bounds.over_offer(trace, trace.index - market.u)
    widths = bounds.over_offer(trace, bounds.width(market.u, trace.N, trace.L))
    sides = np.array([bounds.epoch_regret(trace), disappointment(trace), excess, widths])
    failures = (np.diff(sides, axis=0) < -ROUNDING).sum(axis=1).tolist()
    shown = log_spaced(len(trace), 400) - 1
    optimistic = bounds.optimistic_revenue(trace)[shown]
    return Chain(shown + 1, optimistic, trace.revenues[shown], sides[:, shown], failures)


def _draw(left: Axes, right: Axes, n: int, K: int, T: int, greedy: bool, seed: int) -> str:
    run, best = chain(n, K, T, greedy, seed), bakery(n, K).best.revenue
    dots = {"color": style.RED, "linestyle": "", "marker": "o", "markersize": 3, "zorder": 3}
    left.plot(run.epoch, run.optimistic, **style.UPPER, label="optimistic, R̄(S)")
    left.axhline(best, **style.TRUTH, linewidth=1.5, label="best possible, β*")
    left.plot(run.epoch, run.earned, **dots, label="earned, R(S)")
    left.set(ylim=(0, 1), ylabel="revenue from a customer")
    left.set_title(POLICIES[greedy].label)
    left.legend(loc="upper right", fontsize=10.5)

    D, disappointed, excess, widths = np.maximum(run.sides, FLOOR)
    right.plot(run.epoch, widths, **style.THEORY, label="Σ widths")
    right.plot(run.epoch, excess, **style.ESTIMATE, label="Σ(ū − u)")
    right.plot(run.epoch, disappointed, **style.UPPER, label="(1+U)(R̄ − R)")
    right.plot(run.epoch, D, **dots, label="regret D")
    right.set(yscale="log", ylim=(FLOOR / 2, 1e6), ylabel="revenue in an epoch")
    right.set_yticks([FLOOR, 0.01, 1, 100, 10**4], ["≤ 10⁻⁴", "0.01", "1", "100", "10⁴"])
    right.set_title(f"The chain ({style.sizes(n, K)})")
    right.legend(ncols=2, fontsize=10.5)
    for ax in (left, right):
        ax.set(xscale="log", xlim=(1, T), xlabel="epoch ℓ")
    first, second, third = run.failures
    return (
        f"Of {run.epoch[-1]:,} epochs, {first:,} break the first link (P1), {second:,} the"
        f" second (P2) and {third:,} the third (P4)."
    )


chain_of_bounds = Explorer(
    _draw,
    {**SIZES, "greedy": Toggle("drop the radius", False), "seed": Seed()},
    alt="The optimistic revenue stays above the optimum and the earned revenue below it. Beside"
    " them, an epoch's regret lies under three successive bounds throughout the run.",
    presets={"No optimism": {"greedy": True}, "Twelve recipes": {"n": 12}},
    cited=[{"greedy": True, "seed": seed} for seed in (1, 2, 3)],
    height=4.0,
    margins=(0.9, 0.4, 0.65, 0.35, 1.15),
)
