"""Apply a policy's index function to the simulator's table."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types

from .._jit import hot
from .._validate import Floats
from ..indices import is_power_of_two
from .shelf import EPOCHS, INDEX, SOLD

MAX_INDEX = 1e9  # Above this, rounding could hide which set is best.


REFRESH = types.int64(
    types.float64[:, ::1], *[types.int64] * 2, *[types.float64] * 3, types.npy_rng
)


def refresher(
    index: Callable[..., float], arity: int, lazy: bool = False, trusted: bool = False
) -> Callable[..., int]:
    """The loop that applies `index` to the table's items, from place `first` up to `stop`.

    It returns the place of the first item whose index is out of range, or -1. A `trusted` function
    is not checked, which lets the compiler compute several indices in one instruction.
    """
    takes_rng, takes_constants = arity == 4, arity == 5

    def refresh(
        table: Floats, first: int, stop: int, L: float, a: float, b: float, rng: Any
    ) -> int:
        for place in range(np.uint64(first), np.uint64(stop)):
            N, purchases = table[EPOCHS, place], table[SOLD, place]
            if lazy and not is_power_of_two(int(N)):
                continue
            if takes_rng:
                value = index(N, purchases, L, rng)
            elif takes_constants:
                value = index(N, purchases, L, a, b)
            else:
                value = index(N, purchases, L)
            table[INDEX, place] = value
            if not (trusted or 0 <= value <= MAX_INDEX):
                return int(np.int64(place))
        return -1

    return refresh


@cache
def built_in(index: Callable[..., float], lazy: bool) -> Any:
    """The compiled loop for one of the library's functions."""
    # A lazy policy leaves most indices alone, and would lose by computing several at once.
    refresh = refresher(index, index.__code__.co_argcount, lazy, trusted=not lazy)
    refresh.__name__ = f"refresh_{index.__name__}_{lazy}"  # A cache file each.
    return hot(refresh, REFRESH)
