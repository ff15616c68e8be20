"""A variable's range, seen from a coordinate t in [−1, 1] that magnifies its ends, and zero."""

import math
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import numpy as np

WIDE = 1e40  # A wider range is searched like an infinite one, so as to reach ordinary sizes.
STRETCH = 6  # So t comes within exp(−sinh 6) = 10⁻⁸⁷ of an end, and goes out to 10⁸⁷.


def _between(low: float, high: float, t: float) -> float:
    if low < 0 < high:
        return _between(low, 0, 2 * t + 1) if t < 0 else _between(0, high, 2 * t - 1)
    if low < -WIDE:
        return -_between(-high, -low, -t)
    if t <= -1 or (t >= 1 and high < math.inf):
        return low if t < 0 else high
    if (width := high - low) > WIDE:
        reach = max(STRETCH, math.asinh(math.log(width))) if high < math.inf else STRETCH
        return min(low + math.exp(math.sinh(reach * min(t, 1))), high)
    odds = math.exp(math.sinh(STRETCH * t))
    return low + width / (1 + 1 / odds) if t < 0 else high - width / (1 + odds)


class Range:
    """`(low, high)`, `range(...)` for whole numbers, or one number."""

    def __init__(self, name: str, given: Any) -> None:
        self.whole = given if isinstance(given, range) else range(0)
        ends: Any = [given, given] if isinstance(given, Real) else given
        if self.whole:
            ends = sorted([given[0], given[-1]])
        pair = isinstance(ends, tuple | list) and len(ends) == 2
        if not (pair and all(isinstance(end, Real) for end in ends)):
            raise ValueError(
                f"{name} must be a range such as (0, 1), (0, math.inf) or range(1, 101),"
                f" or one number; got {given!r}"
            )
        kind: Any = int if self.whole or isinstance(given, Integral) else float
        self.low, self.high = map(kind, ends)
        if not self.high - self.low >= 0:  # Also refuses NaN, and (inf, inf).
            raise ValueError(f"the range of {name} must run from low to high, got {given!r}")

    def at(self, t: float) -> float:
        if self.whole:  # Less stretch is needed, since whole numbers do not crowd at an end.
            reach = math.asinh(math.log(4 * (self.high - self.low))) / STRETCH
            return self.nearest(_between(self.low, self.high, t * reach if self.low >= 0 else t))
        return float(_between(self.low, self.high, t)) + 0.0

    def nearest(self, x: float) -> float:
        """The value in the range that is closest to x."""
        x = min(max(x, self.low), self.high)
        if self.whole:
            return self.whole[round((Fraction(x) - self.whole.start) / self.whole.step)]
        return x

    def around(self, x: float, zoom: float) -> tuple[list[float], bool]:
        """Values for a plot that includes x, and whether they need a logarithmic axis."""
        reach = min(3 * max(abs(x), 1), 1e307)
        low = self.low if self.low > -WIDE else max(self.low, -reach)
        high = self.high if self.high < WIDE else min(self.high, reach)
        width = (high - low) / zoom
        if log := low >= 0 and 0 < x < high / 200 and zoom == 1:
            values = np.geomspace(max(low, x / 100), min(high, x * 100.0), 201)
        else:
            values = np.linspace(max(low, x - width), min(high, x + width), 201)
        return sorted({x, *map(self.nearest, values.tolist())}), log

    def simpler(self, x: float) -> list[float]:
        """Values that are easier to read than x, the simplest first."""
        ends = [end for end in (self.low, self.high) if abs(x - end) < 0.01]
        return [*ends, *(self.nearest(float(f"{x:.{digits}g}")) for digits in range(1, 16))]
