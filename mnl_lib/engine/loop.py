"""The one loop that runs every epoch policy, customer by customer."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import typeof, types

from .._jit import hot, inlined
from .._validate import Floats, Ints
from .customers import choose, prepare_offer
from .refresh import REFRESH
from .shelf import EPOCHS, INDEX, SOLD, Shelf, new_shelf, reoptimise, restart, shortlist

# Where a run stands, so that it can stop after any customer and go on later.
STATUS = np.dtype(
    [
        ("t", np.int64),  # Customers served.
        ("epochs", np.int64),  # Epochs completed.
        ("opening_epochs", np.int64),  # Those of fixed sets, before the indices are first used.
        ("k", np.int64),  # Items on offer.
        ("near", np.int64),  # The first columns of the table, which are scored at each β.
        ("in_epoch", np.int64),  # Not 0 if the last customer bought.
        ("checkpoint", np.int64),  # Checkpoints passed.
        ("switches", np.int64),
        ("offered_since", np.int64),  # t when the offer last changed.
        ("gap", np.float64),  # β* − R(S) of the offer.
        ("regret", np.float64),  # Up to `offered_since`.
    ],
    align=True,
)


@inlined
def note_new_offer(status: Any, t: int, gap: float) -> None:
    """From customer t + 1 on, each customer costs `gap` = β* − R(S)."""
    status["regret"] += status["gap"] * (t - status["offered_since"])
    status["gap"] = max(gap, 0.0)  # Rounding can put a tied set a hair above β*.
    status["offered_since"] = t
    status["switches"] += t > 0


@inlined
def note_checkpoint(status: Any, t: int, checkpoints: Ints, curves: Floats) -> None:
    """Write down the regret and the switches, if customer t is the next checkpoint."""
    c = status["checkpoint"]
    if t == checkpoints[c]:
        curves[0, c] = status["regret"] + status["gap"] * (t - status["offered_since"])
        curves[1, c] = status["switches"]
        status["checkpoint"] += 1


@hot
def _write_log(log: Floats, epoch: int, table: Floats, items: Ints) -> None:
    for place in range(len(items)):
        for row in range(EPOCHS, INDEX + 1):
            log[row - EPOCHS, epoch, items[place]] = table[row, place]


def serve(
    refresh: Callable[..., int],
    rule: tuple[float, float, float, bool, bool, bool],
    world: tuple[Floats, Floats, Floats, int, float],
    state: tuple[Any, Floats, Shelf],
    output: tuple[Ints, Floats, Floats],
    rng: np.random.Generator,
    last_customer: int,
    last_epoch: int,
) -> int:
    """Serve customers up to either limit. Returns the place of a faulty index, or -1."""
    L, a, b, redraw_all, skip_draws, hold_offer = rule
    r, u, shares, K, best = world  # Only the customers and the scorekeeper read u.
    statuses, cumulative, shelf = state
    table, items = shelf[:2]
    checkpoints, curves, log = output
    status = statuses[0]
    t, epochs, k, in_epoch = status["t"], status["epochs"], status["k"], status["in_epoch"] > 0

    faulty = -1
    while t < last_customer and epochs < last_epoch and faulty < 0:
        pause = min(last_customer, checkpoints[status["checkpoint"]])
        while t < pause and epochs < last_epoch:
            # Before an epoch: update the indices, and offer the set that is best under them.
            if not (in_epoch or hold_offer):
                faulty = refresh(table, 0, k, L, a, b, rng)
                if faulty < 0 and (redraw_all or epochs == status["opening_epochs"]):
                    m = shortlist(table, items, k, K) if skip_draws else len(items)
                    faulty = refresh(table, k, m, L, a, b, rng)
                    status["near"] = restart(shelf, k, K, m)
                if faulty >= 0:
                    break
                k, changed = reoptimise(shelf, k, K, status["near"])
                if changed:
                    revenue = prepare_offer(cumulative, r, u, shares, items, k)
                    note_new_offer(status, t, best - revenue)
            if log.size and not in_epoch:
                _write_log(log, epochs, table, items)

            # The epoch: keep the offer until a customer buys nothing.
            in_epoch = True
            while t < pause:
                t += 1
                bought = choose(cumulative, k, rng.random())
                if bought < 0:
                    in_epoch = False
                    epochs += 1
                    for place in range(k):
                        table[EPOCHS, place] += 1
                    break
                table[SOLD, np.uint64(bought)] += 1
        note_checkpoint(status, t, checkpoints, curves)

    if skip_draws and t == checkpoints[-1]:  # The draws left out can no longer disturb the run.
        refresh(table, status["near"], len(items), L, a, b, rng)
    status["t"], status["epochs"], status["k"], status["in_epoch"] = t, epochs, k, in_epoch
    return faulty


def signature() -> Any:
    """The types of `serve`. It takes the policy by address, so one compiled copy runs them all."""
    real, whole, flag = types.float64, types.int64, types.boolean
    fixed = [types.Array(real, dimensions, "C", readonly=True) for dimensions in (1, 2, 1)]
    return whole(
        types.FunctionType(REFRESH),
        types.Tuple([real, real, real, flag, flag, flag]),
        types.Tuple([*fixed, whole, real]),
        typeof((np.zeros(1, STATUS), np.ones(1), new_shelf(np.ones(1), 1, False))),
        types.Tuple([whole[::1], real[:, ::1], real[:, :, ::1]]),
        types.npy_rng,
        whole,
        whole,
    )


@cache
def compiled_serve() -> Any:
    return hot(serve, signature())
