"""Argument checks. Each error names the argument and what was expected."""

import math
import sys
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._jit import hot

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def whole(name: str, value: Any, least: int = 1, most: float = math.inf) -> int:
    """Return `value` as an int; 1e6 is accepted, 2.5 and True are not."""
    if type(value) is not int:
        if isinstance(value, bool) or not isinstance(value, Real) or not float(value).is_integer():
            raise ValueError(f"{name} must be a whole number, got {value!r}")
        value = int(value)  # type: ignore[call-overload]
    if value < least:
        raise ValueError(f"{name} must be at least {least}, got {value}")
    if value > most:
        raise ValueError(f"{name} must be at most {most:,.0f}, got {value:,}")
    return value


def number(name: str, value: Any, least: float = 0, most: float = math.inf) -> float:
    """Return `value` as a finite float within its range."""
    is_real = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_real and -math.inf < value < math.inf and abs(int(value)) <= sys.float_info.max):
        raise ValueError(f"{name} must be a finite number, got {value!r}")
    if not least <= float(value) <= most:
        expected = f"at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        raise ValueError(f"{name} must be {expected}, got {value!r}")
    return float(value)


@hot
def _first_bad(values: Floats) -> int:
    """Where the first negative, NaN or infinite value is (or the sum overflows), else -1."""
    total = 0.0
    for i in range(len(values)):
        total += values[i]
        if not (values[i] >= 0 and total < np.inf):
            return i
    return -1


def amounts(name: str, values: ArrayLike) -> Floats:
    """Return a fresh array of one finite, non-negative number for each item."""
    try:
        array = np.array(values)
        if array.dtype.kind not in "biufO":  # NumPy would turn text, dates and 1j into floats.
            raise TypeError(f"got values of type {array.dtype}")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a list of numbers, one for each item: {error}") from None
    if array.ndim != 1:
        raise ValueError(f"{name} must be a flat list, one number an item; got shape {array.shape}")
    if not len(array):
        raise ValueError(f"{name} is empty: a market needs at least one item")
    if (i := _first_bad(array)) >= 0:
        raise ValueError(
            f"{name} must hold non-negative numbers with a finite sum; {name}[{i}] is {array[i]}"
        )
    return array


def market(r: ArrayLike, u: ArrayLike, K: int) -> tuple[Floats, Floats, int]:
    """Check a market's three arguments. A capacity above n becomes n."""
    revenues, utilities = amounts("r", r), amounts("u", u)
    if len(revenues) != len(utilities):
        raise ValueError(
            f"r and u must have the same length; r has {len(revenues)} and u has {len(utilities)}"
        )
    return revenues, utilities, min(whole("K", K), len(revenues))


def listing(name: str, values: Any, of: str) -> Iterable[Any]:
    """Check that `values` can be looped over, and is not a piece of text."""
    if isinstance(values, str | bytes) or not np.iterable(values):
        raise ValueError(f"{name} must be a list of {of}, got {values!r}")
    return values


def items(S: Iterable[int], n: int) -> Ints:
    """Check that `S` lists distinct items of a market with `n`."""
    given = listing("S", S, f"item numbers from 0 to {n - 1}")
    listed = [whole("each item in S", i, 0, n - 1) for i in given]
    if len(set(listed)) < len(listed):
        raise ValueError(f"S must not repeat an item, got {listed}")
    return np.array(listed, dtype=np.int64)
