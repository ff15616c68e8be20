"""Search the ranges of an inequality's variables for a counterexample."""

import itertools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize

from ..._validate import Floats
from .finding import Curve, Finding, direction
from .formulas import Formula
from .ranges import Range
from .rounding import Unsure

MAX_VARIABLES = 6
SAMPLE = 4096
EVERY = 20_000  # Up to this many combinations of whole numbers are all tried.
STARTS = 3  # Local searches for each score, from the middle and again from anywhere.
STEPS = 100  # Evaluations in one local search, for each variable.

Point = tuple[float, ...]


class Case(NamedTuple):
    """The two sides at one point, arranged so that the conjecture says small ≤ large."""

    point: Point
    small: float
    large: float
    error: float

    @property
    def excess(self) -> float:
        """By how much the conjecture fails for certain. It is positive only at a counterexample."""
        return (self.small - self.large if self.small != self.large else 0) - self.error

    @property
    def relative(self) -> float:
        """The excess as a share of the sides, from −1 to 1."""
        size = abs(self.small) + abs(self.large) + self.error
        return self.excess / size if 0 < size < math.inf else (1 if self.excess > 0 else -1)

    @property
    def clear(self) -> float:
        """The excess in units of rounding, which sees through a side that is 0 or a constant."""
        return self.excess / (self.error + 1e-300)


Score = Callable[[Case], float]
# A narrow failure may stand out under any one of these, and be lost under the others.
SCORES: list[Score] = [lambda c: c.relative, lambda c: c.excess, lambda c: c.clear]


class Search:
    """An inequality, and every point at which it has been tried."""

    def __init__(
        self, small: Formula, large: Formula, given: Formula, ranges: dict[str, Range]
    ) -> None:
        self.small, self.large, self.given, self.ranges = small, large, given, ranges
        self.cases: dict[Point, Case | None] = {}
        self.undefined: list[Point] = []
        self.left_out: list[Point] = []
        self.free = [i for i, r in enumerate(ranges.values()) if not r.fixed]

    def named(self, point: Point) -> dict[str, Any]:
        return dict(zip(self.ranges, point, strict=True))

    def case(self, point: Point) -> Case | None:
        """None if the point is outside the hypothesis, or nothing can be said about it."""
        if point not in self.cases:
            self.cases[point] = None
            try:
                self.cases[point] = self._judge(point)
            except (Unsure, OverflowError):
                self.left_out.append(point)
        return self.cases[point]

    def _judge(self, point: Point) -> Case | None:
        named = self.named(point)
        if not (holds := self.given.at(named).value):
            return None
        a, b = self.small.at(named), self.large.at(named)
        small, large = float(a.value), float(b.value)
        if math.isnan(small) or math.isnan(large) or math.isnan(holds):
            self.undefined.append(point)
            return None
        # Twice the first-order bound, and room for work on plain numbers, which is not followed.
        sizes = sum(abs(side) for side in (small, large) if math.isfinite(side))
        error = float(2 * (a.error + b.error) + 1e-14 * sizes)
        return Case(point, small, large, error) if math.isfinite(error) else None

    def case_at(self, t: Any) -> Case | None:
        free = iter(map(float, t))
        return self.case(tuple(r.at(0 if r.fixed else next(free)) for r in self.ranges.values()))

    def sample(self) -> Floats:
        """A grid with every corner and edge, and points scattered at all scales."""
        side = np.linspace(-1, 1, max(3, int(700 ** (1 / len(self.free))) // 4 * 4 + 1))
        grid = np.array(list(itertools.product(side, repeat=len(self.free))))
        rng = np.random.default_rng(0)
        scattered = rng.uniform(-1, 1, (SAMPLE, len(self.free)))
        scattered[: SAMPLE // 2] *= 0.4  # Ordinary sizes.
        rest = scattered[SAMPLE // 2 :]
        rest *= rng.choice([0.4, 0.7, 1, 3], rest.shape)  # Some are large, small, or at an end.
        return np.vstack([grid, scattered.clip(-1, 1)])

    def loss(self, t: Floats, score: Score) -> float:
        case = self.case_at(t)
        return -max(min(score(case), 1e300), -1e300) if case else 2e300

    def climb(self, score: Score, start: Floats, size: float) -> Any:
        simplex = start - np.vstack([np.zeros(len(self.free)), np.diag(np.copysign(size, start))])
        options = {
            "initial_simplex": simplex,
            "maxfev": STEPS * len(self.free),
            "xatol": 1e-9,
            "fatol": np.inf,
        }
        return optimize.minimize(self.loss, start, (score,), method="Nelder-Mead", options=options)

    def run(self) -> None:
        wholes = [r.whole or [r.low] for r in self.ranges.values() if r.whole or r.fixed]
        if (
            len(wholes) == len(self.ranges)
            and math.prod(len(w[: EVERY + 1]) for w in wholes) <= EVERY
        ):
            for point in itertools.product(*wholes):
                self.case(point)
            return
        places = self.sample()
        cases = [self.case_at(t) for t in places]
        middle = np.abs(places).max(axis=1) <= 0.4
        for score in SCORES:
            heights = np.array([score(case) if case else -np.inf for case in cases], float)
            starts = {
                i for h in (heights, np.where(middle, heights, -np.inf)) for i in _peaks(places, h)
            }
            climbs = [self.climb(score, places[i], 0.04) for i in sorted(starts)]
            for best in sorted(climbs, key=lambda climb: climb.fun)[:3]:
                for size in (0.1, 0.01, 0.001):  # A simplex collapses on a ridge: start afresh.
                    best = self.climb(score, best.x, size)

    def tidy(self, case: Case, will_do: Callable[[Case], bool]) -> Case:
        """A case nearby with rounder numbers, which will do as well."""
        for i, r in 2 * list(enumerate(self.ranges.values())):
            tried = (self.case(_with(case.point, i, x)) for x in r.simpler(case.point[i]))
            case = next((other for other in tried if other and will_do(other)), case)
        return case

    def curve(self, point: Point, i: int, zoom: float = 1) -> Curve:
        """The two sides along one variable, close enough to the point for a failure to show."""
        name, r = list(self.ranges.items())[i]
        values, log = r.around(point[i], zoom)
        sides = np.full((len(values), 3), np.nan)
        with np.errstate(all="ignore"):
            for row, x in zip(sides, values, strict=True):
                case = self.case(_with(point, i, x))
                if case and case.error <= 0.01 * (abs(case.small) + abs(case.large)):
                    row[:] = case.small, case.large, case.error
        curve = Curve(name, np.array(values, float), sides, point[i], log)
        room = np.nan_to_num(curve.room)
        hidden = (sides[:, 0] - sides[:, 1] > sides[:, 2]).any() and -room.min() < room.max() / 30
        return (
            self.curve(point, i, 3 * zoom)
            if hidden and not log and zoom < 1e6 and len(values) > 30
            else curve
        )


def _with(point: Point, i: int, x: float) -> Point:
    return (*point[:i], x, *point[i + 1 :])


def _peaks(places: Floats, heights: Floats) -> list[int]:
    """The highest few places that are not near one another."""
    peaks: list[int] = []
    heights = heights.copy()
    while len(peaks) < STARTS and heights.max() > -np.inf:
        peaks.append(best := int(heights.argmax()))
        heights[np.abs(places - places[best]).max(axis=1) < 0.15] = -np.inf
    return peaks


def _length(point: Point) -> int:
    return len(repr(point))


def _oddness(point: Point) -> float:
    """How far the numbers are from ordinary sizes."""
    return sum(abs(math.log(abs(x))) for x in point if x)


def _closest(search: Search, cases: list[Case]) -> Case:
    """A readable case among those that fail clearly, or else come closest to failing."""
    comparable = any(abs(c.relative) < 0.999 and c.small * c.large > 0 for c in cases)
    score = SCORES[0] if comparable else SCORES[1]
    best = max(map(score, cases))
    if best <= 0:
        enough = best - 1e-6
    elif comparable:
        enough = best / 2
    else:  # The largest excess may lie at 10⁸⁷.
        enough = float(np.median([c.excess for c in cases if c.excess > 0]))
    start = min((c for c in cases if score(c) >= enough), key=lambda c: _oddness(c.point))
    return search.tidy(start, lambda c: score(c) >= min(enough, enough / 2))


def _best_factor(cases: list[Case]) -> float | None:
    """The smallest c with small ≤ c·large in every case, if `large` is never negative."""
    if any(c.large < -c.error for c in cases):
        return None
    known = [c for c in cases if c.small > c.error and c.large < math.inf]
    if not known or all(c.large <= c.error for c in cases):
        return None
    factor = max((c.small - c.error / 2) / (c.large + c.error / 2 or 1e-320) for c in known)
    return factor if factor < 1e12 else math.inf


def conjecture(
    left: Any, relation: str, right: Any, /, given: Any = True, **ranges: Any
) -> Finding:
    """Look for values at which `left <= right` (or `>=`) is false. A pass is not a proof.

    Each side is a number, or a function of some of the variables, matched by name. A variable has
    a range `(low, high)`, perhaps infinite, or `range(1, 101)` for whole numbers, or one value.
    `given` is a function that says where the conjecture is meant to hold.
    """
    step = direction(relation)
    if not 1 <= len(ranges) <= MAX_VARIABLES:
        raise ValueError(f"give ranges for 1 to {MAX_VARIABLES} variables, such as x=(0, 1)")
    sides = [Formula("left", left, ranges), Formula("right", right, ranges)][::step]
    domain = {name: Range(name, ends) for name, ends in ranges.items()}
    search = Search(sides[0], sides[1], Formula("given", given, ranges), domain)
    with np.errstate(all="ignore"):
        search.run()
        cases = [case for case in search.cases.values() if case]
        case = _closest(search, cases) if cases else None

    def at_an_end(point: Point) -> bool:
        return any(r.is_end(x) for r, x in zip(domain.values(), point, strict=True))

    gaps = sorted(search.undefined, key=lambda point: (at_an_end(point), _length(point)))
    factor = _best_factor([case for case in search.cases.values() if case])
    return Finding(
        relation="≤≥"[step < 0],
        tightest=search.named(case.point) if case else None,
        sides=(case.small, case.large)[::step] if case else None,  # type: ignore[arg-type]
        refuted=bool(case and case.excess > 0),
        undefined=search.named(gaps[0]) if gaps else None,
        only_at_ends=all(map(at_an_end, gaps)),
        best_constant=None if factor is None else factor**step,
        searched="the ranges",
        left_out=search.named(min(search.left_out, key=_length)) if search.left_out else None,
        curves=lambda: [search.curve(case.point, i) for i in search.free] if case else [],
    )
