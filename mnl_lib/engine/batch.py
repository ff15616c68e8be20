"""Many short runs in one compiled call, as Python takes long to set up each."""

import ctypes
from functools import cache
from typing import Any

import numpy as np
from numba import types

from .._jit import hot, inlined
from . import loop
from .run import EpochRun, Outcomes, by_item, random_bits


@inlined
def _copy(source: Any, target: Any) -> None:
    for i in range(source.size):
        target.flat[i] = source.flat[i]


def _serve_each(
    serve: Any, refresh: Any, rule: Any, world: Any, state: Any, output: Any, rng: Any,
    fresh: Any, bits: Any, seeds: Any, ends: Any,
) -> int:  # fmt: skip
    """Make a whole run from each seed. Returns how many were made before a faulty index."""
    statuses, table, items = state[0], state[2][0], state[2][1]
    checkpoints, _, log = output
    curves, tables, orders, sizes = ends
    for j in range(len(seeds)):
        _copy(seeds[j], bits)
        statuses[0] = fresh[0][0]
        _copy(fresh[1], table)
        _copy(fresh[2], items)
        T = checkpoints[-1]
        if serve(refresh, rule, world, state, (checkpoints, curves[j], log), rng, T, T) >= 0:
            return j
        _copy(table, tables[j])
        _copy(items, orders[j])
        sizes[j] = statuses[0]["k"]
    return len(seeds)


@cache
def compiled_batch() -> Any:
    real, whole, word = types.float64, types.int64, types.uint64
    serve = loop.signature()
    ends = types.Tuple([real[:, :, ::1], real[:, :, ::1], whole[:, ::1], whole[::1]])
    fresh = types.Tuple([serve.args[3][0], real[:, ::1], whole[::1]])
    more = fresh, word[::1], word[:, ::1], ends
    return hot(_serve_each, whole(types.FunctionType(serve), *serve.args[:6], *more))


def whole_runs(run: EpochRun, seed: int, numbers: range) -> Outcomes:
    """The runs with these numbers, using up a fresh `run`. It stops short at a faulty index."""
    count, n = len(numbers), len(run.items)
    seeds = np.array([random_bits(seed, j).state["state"]["state"] for j in numbers])
    # Handing a generator to numba takes longer than a short run, so one is reseeded in place.
    address = run.rng.bit_generator.ctypes.state_address
    bits = np.ctypeslib.as_array((ctypes.c_uint64 * seeds.shape[1]).from_address(address))
    ends: tuple[Any, ...] = (
        np.empty((count, *run.curves.shape)),
        np.empty((count, *run.table.shape)),
        np.empty((count, n), np.int64),
        np.empty(count, np.int64),
    )
    fresh = run.status.copy(), run.table.copy(), run.items.copy()
    made = compiled_batch()(
        loop.compiled_serve(), run.refresh, *run.arguments, fresh, bits, seeds, ends
    )
    curves, tables, orders, sizes = (array[:made] for array in ends)
    return Outcomes(curves[:, 0], curves[:, 1], *by_item(tables, orders, sizes))
