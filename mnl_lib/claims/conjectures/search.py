"""Search the ranges of an inequality's variables for a counterexample."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import optimize, spatial

from ..._validate import Floats
from .finding import Case, Finding, Point, direction
from .inequality import Inequality
from .picture import along, draw

SAMPLE = 4096
ORDINARY = 0.4  # Up to this coordinate, a variable is neither tiny nor huge.
CLIMBS = 40  # For each score. Many peaks may lie on one curve where the sides are equal.
EVERY = 20_000  # Up to this many combinations of whole numbers are all tried.

Score = Callable[[Case], float]
# A narrow failure may stand out under any one of these, and be lost under the others. The last,
# in units of rounding, sees through a factor that vanishes.
SCORES: list[Score] = [
    lambda case: case.relative,
    lambda case: case.excess,
    lambda case: case.excess / (case.error + 1e-300),
]


def _sample(d: int) -> Floats:
    """Coordinates: ordinary points, a grid with every corner and edge, and all scales."""
    side = np.linspace(-1, 1, max(3, int(700 ** (1 / d)) // 4 * 4 + 1))
    grid = np.array(list(itertools.product(side, repeat=d)))
    rng = np.random.default_rng(0)
    ordinary, others = rng.uniform(-1, 1, (2, SAMPLE // 2, d))
    others *= rng.choice([ORDINARY, 0.7, 1, 3], others.shape)  # Large, small, or at an end.
    return np.vstack([ORDINARY * ordinary, grid, others.clip(-1, 1)])


def _climb(claim: Inequality, score: Score, places: Floats, cases: list[Case]) -> None:
    """Go uphill from the places that beat their neighbours.

    Each climb is on its own. Together, they would all end where the two sides are equal.
    """

    def loss(t: Floats) -> float:
        case = claim.case(claim.point(t))
        return -math.asinh(max(min(score(case), 1e300), -1e300)) if case else 1e3

    count, d = places.shape
    losses = -np.array([score(case) for case in cases])
    _, near = spatial.KDTree(places).query(places, range(1, min(4 * d + 1, count) + 1))
    peaks = np.flatnonzero(losses <= losses[near].min(axis=1))
    starts = places[sorted(peaks, key=lambda j: losses[j])]
    ordinary = starts[np.abs(starts).max(axis=1) <= ORDINARY]
    for start in *ordinary[:CLIMBS], *starts[:4]:
        simplex = np.vstack([start, start - np.copysign(0.02, start) * np.eye(d)])
        options = {"initial_simplex": simplex, "maxfev": 70 * d, "xatol": 1e-7}
        optimize.minimize(loss, start, method="Nelder-Mead", options=options)


def _search(claim: Inequality) -> None:
    wholes = [r.whole[: EVERY + 1] for r in claim.free.values()]
    if 0 < math.prod(map(len, wholes)) <= EVERY:
        for values in itertools.product(*wholes):
            claim.case(claim.lowest | dict(zip(claim.free, values, strict=True)))
        return
    places = _sample(len(claim.free))
    tried = [(t, claim.case(claim.point(t))) for t in places]
    # A tie within rounding points nowhere.
    clear = [(t, c) for t, c in tried if c and abs(c.small - c.large) > 10 * c.error]
    for score in SCORES if clear else []:
        _climb(claim, score, np.array([t for t, _ in clear]), [case for _, case in clear])
    cases = claim.cases()
    met = np.mean([claim.margin(claim.point(t)) == 0 for t in places[:300]])
    if met < 0.02 and cases and not any(case.excess > 0 for case in cases):
        raise ValueError(
            "given is too thin to search. Write it with <=, as in abs(x + y - 1) <= 1e-9, or solve"
            " it for one variable and put that into both sides"
        )


def _oddness(case: Case) -> float:
    """How far the numbers are from ordinary sizes."""
    return sum(abs(math.log(abs(x))) for x in case.point.values() if x)


def _closest(claim: Inequality, cases: list[Case]) -> Case:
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
    enough = min(enough, enough / 2)
    for name, r in 2 * list(claim.free.items()):  # Round each number, while that will do.
        for x in r.simpler(case.point[name]):
            other = claim.case(case.point | {name: x})
            if other and score(other) >= enough and other.guessed <= case.guessed:
                case = other
                break
    return case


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
    claim = Inequality(left, step, right, given, ranges)
    _search(claim)
    cases = claim.cases()
    case = _closest(claim, cases) if cases else None
    cases += [case] if case else []
    gaps = [point for point in claim.undefined if claim.inside(point)]

    def figure() -> Any:
        return draw([along(claim, case.point, v) for v in claim.free] if case else [], step)

    undefined, left_out = _shortest(gaps or claim.undefined), _shortest(claim.left_out)
    return Finding(step, case, cases, "the ranges", figure, undefined, bool(gaps), left_out)
