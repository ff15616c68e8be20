"""The one loop that runs every epoch policy, customer by customer."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import typeof, types

from .._jit import hot, inlined
from .._validate import Floats, Ints
from .customers import choose, lay_out
from .refresh import REFRESH
from .shelf import EPOCHS, INDEX, SOLD, is_optimal, reoptimise, restock

# Where a run stands, so that it can stop after any customer and go on later.
# "opening" counts the epochs of fixed sets that come before the first use of the indices.
CLOCK = np.dtype(
    [
        (name, np.int64)
        for name in ("t", "epochs", "opening", "k", "in_epoch", "checkpoint", "switches", "since")
    ]
    + [(name, np.float64) for name in ("gap", "regret")],
    align=True,
)


@inlined
def change_offer(clock: Any, t: int, gap: float) -> None:
    """From customer t + 1 on, each customer costs `gap` = β* − R(S)."""
    clock["regret"] += clock["gap"] * (t - clock["since"])
    clock["gap"], clock["since"] = max(gap, 0.0), t  # Rounding can put a tied set a hair above β*.
    clock["switches"] += t > 0


@inlined
def pass_checkpoint(clock: Any, t: int, checkpoints: Ints, curves: Floats) -> None:
    """Write down the regret and the switches, if customer t is the next checkpoint."""
    c = clock["checkpoint"]
    if t == checkpoints[c]:
        curves[0, c] = clock["regret"] + clock["gap"] * (t - clock["since"])
        curves[1, c] = clock["switches"]
        clock["checkpoint"] += 1


@hot
def _write_log(log: Floats, epoch: int, table: Floats, items: Ints) -> None:
    for place in range(len(items)):
        for row in range(EPOCHS, INDEX + 1):
            log[row - EPOCHS, epoch, items[place]] = table[row, place]


def serve(
    refresh: Callable[..., int],
    rule: tuple[float, float, float, bool, bool],
    world: tuple[Floats, Floats, Floats, int, float],
    state: tuple[Any, Floats, Ints, Floats, Floats],
    output: tuple[Ints, Floats, Floats],
    rng: np.random.Generator,
    last_customer: int,
    last_epoch: int,
) -> int:
    """Serve customers up to either limit. Returns the place of a faulty index, or -1."""
    L, a, b, redraw_all, hold_offer = rule
    r, u, shares, K, best = world  # Only the customers and the scorekeeper read u.
    clocks, table, items, tree, edges = state
    checkpoints, curves, log = output
    clock = clocks[0]
    t, epochs, k, in_epoch = clock["t"], clock["epochs"], clock["k"], clock["in_epoch"] > 0

    faulty = -1
    while t < last_customer and epochs < last_epoch and faulty < 0:
        pause = min(last_customer, checkpoints[clock["checkpoint"]])
        while t < pause and epochs < last_epoch:
            # Before an epoch: update the indices, and offer the set that is best under them.
            if not (in_epoch or hold_offer):
                everyone = redraw_all or epochs == clock["opening"]
                faulty = refresh(table, len(items) if everyone else k, L, a, b, rng)
                if faulty >= 0:
                    break
                if everyone:
                    restock(table, tree, k)
                if not is_optimal(table, tree, k, K):
                    k = reoptimise(table, items, tree, k, K)
                    change_offer(clock, t, best - lay_out(edges, r, u, shares, items, k))
            if log.size and not in_epoch:
                _write_log(log, epochs, table, items)

            # The epoch: keep the offer until a customer buys nothing.
            in_epoch = True
            while t < pause:
                t += 1
                bought = choose(edges, k, rng.random())
                if bought < 0:
                    in_epoch = False
                    epochs += 1
                    for place in range(k):
                        table[EPOCHS, place] += 1
                    break
                table[SOLD, np.uint64(bought)] += 1
        pass_checkpoint(clock, t, checkpoints, curves)

    clock["t"], clock["epochs"], clock["k"], clock["in_epoch"] = t, epochs, k, in_epoch
    return faulty


def signature() -> Any:
    """The types of `serve`. It takes the policy by address, so one compiled copy runs them all."""
    real, whole, flag = types.float64, types.int64, types.boolean
    fixed = [types.Array(real, dimensions, "C", readonly=True) for dimensions in (1, 2, 1)]
    return whole(
        types.FunctionType(REFRESH),
        types.Tuple([real, real, real, flag, flag]),
        types.Tuple([*fixed, whole, real]),
        types.Tuple(
            [typeof(np.zeros(1, CLOCK)), real[:, ::1], whole[::1], real[:, ::1], real[::1]]
        ),
        types.Tuple([whole[::1], real[:, ::1], real[:, :, ::1]]),
        types.npy_rng,
        whole,
        whole,
    )


@cache
def compiled_serve() -> Any:
    return hot(serve, signature())
