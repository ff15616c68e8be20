"""Argument checks. Each error names the argument and what was expected."""

import math
import sys
from collections.abc import Iterable, Sequence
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
        where = f"{name}[{(labels(values) or range(len(array)))[i]!r}]"
        raise ValueError(
            f"{name} must hold non-negative numbers with a finite sum; {where} is {array[i]}"
        )
    return array


def labels(values: Any) -> list[Any] | None:
    """The labels of a Series or of a DataFrame's rows, without padding. Other lists have none."""
    if not hasattr(values, "loc"):
        return None
    return [label.strip() if isinstance(label, str) else label for label in values.index]


def names(values: Any) -> list[str] | None:
    """The labels of a Series, if they are text."""
    found = labels(values)
    return found if found and all(isinstance(label, str) for label in found) else None


def _in_order(values: Any, order: list[Any]) -> Any:
    return values.set_axis(labels(values)).loc[order]


def matched(name: str, values: Any, guide_name: str, guide: Any) -> Any:
    """`values` in the order of `guide`, if both have labels."""
    own, order = labels(values), labels(guide)
    if own is None or order is None or values.index.equals(guide.index):
        return values
    if odd := set(own) ^ set(order):
        label = min(odd, key=str)
        problem = f"only {name if label in own else guide_name} has {label!r}"
    elif not len(own) == len(order) == len(set(own)):
        problem = "a label occurs twice"
    else:
        return _in_order(values, order)
    raise ValueError(
        f"{guide_name} and {name} are matched by label, but {problem}."
        " To match them by position, use .to_numpy()"
    )


def market(r: ArrayLike, u: ArrayLike, K: int) -> tuple[Floats, Floats, int]:
    """Check a market's three arguments. A capacity above n becomes n."""
    revenues, utilities = amounts("r", r), amounts("u", matched("u", u, "r", r))
    if len(revenues) != len(utilities):
        raise ValueError(
            f"r and u must have the same length; r has {len(revenues)} and u has {len(utilities)}"
        )
    return revenues, utilities, min(whole("K", K), len(revenues))


def catalogue(r: Any, segments: Any, given: Any) -> tuple[Floats, list[Floats], tuple[str, ...]]:
    """A market's revenues, rows of utilities and names, with every Series in one order."""
    if hasattr(segments, "iterrows"):
        segments = [row for _, row in segments.iterrows()]
    segments = list(listing("segments", segments, "lists of utilities"))
    guide = next((values for values in (r, *segments) if labels(values)), None)
    if given is not None:
        given = list(listing("names", matched("names", given, "r", guide), "strings"))
        # If she names the labels in another order, hers prevails.
        if guide is not None and sorted(map(str, given)) == sorted(names(guide) or []):
            guide = guide if given == labels(guide) else _in_order(guide, given)
    r = amounts("r", matched("r", r, "names", guide))
    rows = [market(r, matched("u", u, "r", guide), 1)[1] for u in segments]
    given = names(guide) or range(len(r)) if given is None else given
    if len(given) != len(r):
        raise ValueError(f"names must be a list with one name for each of the {len(r)} items")
    return r, rows, tuple(map(str, given))


def listing(name: str, values: Any, of: str) -> Iterable[Any]:
    """Check that `values` can be looped over. A text would give letters, and a dict only keys."""
    if isinstance(values, str | bytes | dict) or not np.iterable(values):
        raise ValueError(f"{name} must be a list of {of}, got {values!r:.80}")
    return values


def item(value: Any, n: int, names: Sequence[str] = (), name: str = "each item in S") -> int:
    """The number of an item, given by number or by name."""
    if not (isinstance(value, str) and names):
        return whole(name, value, 0, n - 1)
    if (count := names.count(value)) != 1:
        known = ", ".join(map(repr, names[:8])) + ", …" * (n > 8)
        found = f"{count} items are" if count else "none is"
        raise ValueError(f"{name} must name one item of {known}; {found} called {value!r}")
    return names.index(value)


def items(S: Iterable[int | str], n: int, names: Sequence[str] = ()) -> Ints:
    """Check that `S` lists distinct items of a market with `n`, and give their numbers."""
    listed = [
        item(i, n, names) for i in listing("S", S, f"item numbers from 0 to {n - 1}, or names")
    ]
    if len(set(listed)) < len(listed):
        raise ValueError(f"S must not repeat an item, got {listed}")
    return np.array(listed, dtype=np.int64)


def choice(
    value: Any, S: tuple[int, ...] | None, names: Sequence[str]
) -> tuple[int, tuple[int, ...]]:
    """Check that a customer could choose `value` from the offer S. Gives its number, and S."""
    if S is None:
        raise ValueError("nothing is on offer: call offer() before observe()")
    if isinstance(value, str) and names:
        value = item(value, len(names), names, "choice")
    is_number = isinstance(value, (int, np.integer, float)) and not isinstance(value, bool)
    if is_number and (value in S or value == -1):
        return int(value), S
    raise ValueError(f"choice must be one item of the offer {S}, or NO_PURCHASE; got {value!r}")
