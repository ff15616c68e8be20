"""Search the ranges of an inequality's variables for a counterexample."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import optimize

from ..._validate import Floats
from .finding import Case, Finding, Point, direction
from .formulas import GUESSED, Formula
from .picture import Curve, draw
from .ranges import Range
from .rounding import ULP, Unsure

MAX_VARIABLES = 6
SAMPLE = 4096
ORDINARY = 0.4  # Up to this t, a variable is neither tiny nor huge.
EVERY = 20_000  # Up to this many combinations of whole numbers are all tried.

Score = Callable[[Case], float]
# A narrow failure may stand out under any one of these, and be lost under the others. The last,
# in units of rounding, sees through a side that is 0 or a constant.
SCORES: list[Score] = [
    lambda c: c.relative,
    lambda c: c.excess,
    lambda c: c.excess / (c.error + 1e-300),
]


class Search:
    """An inequality, and every point at which it has been tried."""

    def __init__(
        self, small: Formula, large: Formula, given: Formula, ranges: dict[str, Range]
    ) -> None:
        self.small, self.large, self.given, self.ranges = small, large, given, ranges
        self.free = {name: r for name, r in ranges.items() if r.low < r.high}
        self.lowest = {name: r.low for name, r in ranges.items()}
        self.cases: dict[tuple[float, ...], Case | None] = {}
        self.undefined: list[Point] = []
        self.left_out: list[Point] = []

    def case(self, point: Point) -> Case | None:
        """None if the point is outside the hypothesis, or nothing can be said about it."""
        if (key := tuple(point.values())) not in self.cases:
            try:
                self.cases[key] = self._judge(point)
            except (Unsure, OverflowError):
                self.cases[key] = None
                self.left_out.append(point)
        return self.cases[key]

    def _judge(self, point: Point) -> Case | None:
        GUESSED.set(False)
        if not (holds := self.given.at(point).value):
            return None
        a, b = self.small.at(point), self.large.at(point)
        if any(map(math.isnan, (a.value, b.value, holds))):
            self.undefined.append(point)
            return None
        # Twice the first-order bound, and room for work on plain floats, which is not followed:
        # a loop over a whole-number variable may round once in each turn.
        turns = min(sum(abs(x) for x in point.values() if type(x) is int), 10**6)
        sizes = sum(abs(x) for x in (a.value, b.value) if type(x) is not int and math.isfinite(x))
        if not math.isfinite(error := float(2 * (a.error + b.error) + (50 + turns) * ULP * sizes)):
            raise Unsure
        return Case(point, a.value, b.value, error, GUESSED.get())

    def case_at(self, t: Floats) -> Case | None:
        moved = zip(self.free.items(), t.tolist(), strict=True)
        return self.case(self.lowest | {name: r.at(s) for (name, r), s in moved})

    def sample(self) -> Floats:
        """A grid with every corner and edge, and points scattered at all scales."""
        side = np.linspace(-1, 1, max(3, int(700 ** (1 / len(self.free))) // 4 * 4 + 1))
        grid = np.array(list(itertools.product(side, repeat=len(self.free))))
        rng = np.random.default_rng(0)
        scattered = rng.uniform(-1, 1, (SAMPLE, len(self.free)))
        scattered[: SAMPLE // 2] *= ORDINARY
        rest = scattered[SAMPLE // 2 :]
        rest *= rng.choice(
            [ORDINARY, 0.7, 1, 3], rest.shape
        )  # Some are large, small, or at an end.
        return np.vstack([grid, scattered.clip(-1, 1)])

    def evolve(self, score: Score, places: Floats, cases: list[Case | None]) -> None:
        """Breed the most promising places: first those of ordinary size, then any."""

        def loss(case: Case | None) -> float:
            return -math.asinh(max(min(score(case), 1e300), -1e300)) if case else 1e3

        d, ranked = len(self.free), places[np.argsort(list(map(loss, cases)), kind="stable")]
        for reach in (ORDINARY, 1):
            best = ranked[np.abs(ranked).max(axis=1) <= reach][: 300 : 300 // (6 + 4 * d)]
            effort = {"maxiter": 30 + 20 * d, "recombination": 0.9, "tol": 0, "polish": False}
            optimize.differential_evolution(
                lambda t: loss(self.case_at(t)), [(-reach, reach)] * d, init=best, seed=0, **effort
            )

    def run(self) -> list[Case]:
        wholes = [r.whole[: EVERY + 1] for r in self.free.values()]
        if 0 < math.prod(map(len, wholes)) <= EVERY:
            for values in itertools.product(*wholes):
                self.case(self.lowest | dict(zip(self.free, values, strict=True)))
        else:
            cases = list(map(self.case_at, places := self.sample()))
            for score in SCORES:
                self.evolve(score, places, cases)
        return [case for case in self.cases.values() if case]

    def closest(self, cases: list[Case]) -> Case:
        """A readable case among those that fail clearly, or else come closest to failing."""
        if any(c.excess > 0 and not c.guessed for c in cases):
            cases = [c for c in cases if not c.guessed]
        comparable = any(abs(c.relative) < 0.999 and c.small * c.large > 0 for c in cases)
        score = SCORES[0] if comparable else SCORES[1]
        best = max(map(score, cases))
        if best <= 0:
            enough = best - 1e-6
        elif comparable:
            enough = best / 2
        else:  # The largest excess may lie at 10⁸⁷.
            enough = float(np.median([c.excess for c in cases if c.excess > 0]))
        case = min((c for c in cases if score(c) >= enough), key=_oddness)
        for name, r in 2 * list(self.free.items()):  # Round each number, while that will do.
            for x in r.simpler(case.point[name]):
                other = self.case(case.point | {name: x})
                if (
                    other
                    and score(other) >= min(enough, enough / 2)
                    and other.guessed <= case.guessed
                ):
                    case = other
                    break
        return case

    def curve(self, point: Point, name: str, zoom: float = 1) -> Curve:
        """The two sides along one variable, close enough to the point for a failure to show."""
        values, log = self.ranges[name].around(point[name], zoom)
        sides = np.full((3, len(values)), np.nan)
        for column, x in zip(sides.T, values, strict=True):
            case = self.case(point | {name: x})
            if case and case.error <= 0.01 * (abs(case.small) + abs(case.large)):
                column[:] = case.small, case.large, case.error
        curve = Curve(name, np.array(values, float), point[name], sides, log)
        room = np.nan_to_num(curve.room)
        if (
            curve.fails.any()
            and -room.min() < room.max() / 30
            and not log
            and zoom < 1e6
            and len(values) > 30
        ):
            return self.curve(point, name, 3 * zoom)
        return curve

    def inside(self, point: Point) -> bool:
        """Is no variable at an end that other values approach, where a limit is enough?"""
        return all(r.whole or r.low < point[name] < r.high for name, r in self.free.items())


def _oddness(case: Case) -> float:
    """How far the numbers are from ordinary sizes."""
    return sum(abs(math.log(abs(x))) for x in case.point.values() if x)


def _shortest(points: list[Point]) -> Point | None:
    return min(points, key=lambda point: len(repr(point)), default=None)


@np.errstate(all="ignore")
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
    small, large = [Formula("left", left, ranges), Formula("right", right, ranges)][::step]
    domain = {name: Range(name, ends) for name, ends in ranges.items()}
    search = Search(small, large, Formula("given", given, ranges), domain)
    case = search.closest(cases) if (cases := search.run()) else None
    gaps = list(filter(search.inside, search.undefined))
    return Finding(
        step,
        case,
        [*cases, case] if case else [],
        "the ranges",
        lambda: (
            draw((search.curve(case.point, name) for name in search.free), step) if case else None
        ),
        undefined=_shortest(gaps or search.undefined),
        gap=bool(gaps),
        left_out=_shortest(search.left_out),
    )
