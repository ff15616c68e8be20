"""A reader's inequality, judged at one point at a time."""

import math
from typing import Any

from ..._validate import Floats
from .finding import Case, Point
from .ranges import Range
from .rounding import ULP, Notes, Unsure
from .sides import Side

MAX_VARIABLES = 6
NUDGE = 1e-9


class Inequality:
    """small ≤ large wherever `given` holds, and every point at which that has been tried."""

    def __init__(self, left: Any, step: int, right: Any, given: Any, ranges: Point) -> None:
        if not 1 <= len(ranges) <= MAX_VARIABLES:
            raise ValueError(f"give ranges for 1 to {MAX_VARIABLES} variables, such as x=(0, 1)")
        self.notes = Notes()
        self.small, self.large = [Side("left", left, ranges), Side("right", right, ranges)][::step]
        self.given = Side("given", given, ranges)
        domain = {name: Range(name, ends) for name, ends in ranges.items()}
        self.free = {name: r for name, r in domain.items() if r.low < r.high}
        self.lowest = {name: r.low for name, r in domain.items()}
        self.tried: dict[tuple[float, ...], Case | None] = {}
        self.undefined: list[Point] = []
        self.left_out: list[Point] = []

    def case(self, point: Point) -> Case | None:
        """None if the point is outside the hypothesis, or nothing can be said about it."""
        if (key := tuple(point.values())) not in self.tried:
            try:
                self.tried[key] = self._judge(point)
            except (Unsure, OverflowError):
                self.tried[key] = None
                self.left_out.append(point)
        return self.tried[key]

    def cases(self) -> list[Case]:
        if self.notes.noise:  # A failure may have been judged before that noise was seen.
            for key, case in self.tried.copy().items():
                if case and case.excess > 0:
                    del self.tried[key]
                    self.case(case.point)
        return [case for case in self.tried.values() if case]

    def _judge(self, point: Point) -> Case | None:
        self.notes.guessed = False
        if not (holds := self.given.at(point, self.notes).value):
            return None
        a, b = self.small.at(point, self.notes), self.large.at(point, self.notes)
        if any(map(math.isnan, (a.value, b.value, holds))):
            self.undefined.append(point)
            return None
        # Twice the first-order bound, and room for work on plain floats, which is not followed:
        # a loop over a whole-number variable may round once in each turn.
        turns = min(sum(abs(x) for x in point.values() if type(x) is int), 10**6)
        sizes = sum(abs(x) for x in (a.value, b.value) if type(x) is not int and math.isfinite(x))
        error = float(2 * (a.error + b.error) + (50 + turns) * ULP * sizes)
        if not math.isfinite(error):
            raise Unsure
        return Case(point, a.value, b.value, error, self.notes.guessed)

    def margin(self, point: Point) -> float:
        """By how much the point misses the hypothesis: 0 if it does not, and NaN if unknown."""
        self.notes.margin = math.nan
        try:
            return 0 if self.given.at(point, self.notes).value else float(self.notes.margin)
        except (Unsure, OverflowError):
            return math.nan

    def point(self, t: Floats) -> Point:
        """The point at these coordinates. Chance would never hit a thin hypothesis, so a point
        outside it is pulled in by Newton's method, along the variable that moves it most."""
        moved = zip(self.free.items(), t.tolist(), strict=True)
        point = self.lowest | {name: r.at(s) for (name, r), s in moved}
        reals = [v for v in self.given.names if v in self.free and not self.free[v].whole]
        for _ in range(8):
            if not (reals and abs(margin := self.margin(point)) > 0):
                break
            falls = {v: margin - self.margin(point | {v: point[v] * (1 - NUDGE)}) for v in reals}
            name = max(reals, key=lambda v: max(0, abs(falls[v])))
            if not abs(falls[name]) > 0:
                break
            step = 1.001 * margin / falls[name] * NUDGE * point[name]  # To just past the edge.
            point[name] = self.free[name].nearest(point[name] - step)
        return point

    def inside(self, point: Point) -> bool:
        """Is no variable at an end that other values approach, where a limit is enough?"""
        return all(r.whole or r.low < point[name] < r.high for name, r in self.free.items())
