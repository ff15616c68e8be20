"""What a check returns, and the few kinds of comparison that all checks are made of."""

import math
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

TOLERANCE = 1e-9  # Relative allowance for rounding. Comparisons of fractions have none.
VISIBLE = 0.02  # A relative difference that shows in three significant figures.
FALSE_ALARM = 1e-6  # The most often that one call of `sampled` rejects a true claim.

RELATIONS = {"<=": "≤", ">=": "≥", "==": "="} | {symbol: symbol for symbol in "≤≥<>="}


class Method(StrEnum):
    DECIDED = "decided for all values"
    FRACTIONS = "exact, in fractions"
    EXACT = "exact, to rounding"
    TAILS = "exact tails on a grid"
    GRID = "grid check"
    PATHWISE = "recorded runs"
    SAMPLED = "Monte Carlo"


class Evidence(NamedTuple):
    """One comparison, over `tested` cases. The numbers are those of the tightest case.

    `slack` is the room that was left, negative on failure; for "=" it is minus the error.
    If `log` is set, `observed`, `claimed` and `slack` are natural logarithms.
    """

    what: str
    method: Method
    observed: float
    relation: str
    claimed: float
    slack: float
    tested: int
    unit: str
    held: bool
    log: bool = False
    rounded: bool = False  # Was an allowance made for rounding?
    counterexample: str = ""  # Exact values that refute a step of algebra.

    @property
    def passed(self) -> bool:
        """A comparison that never came up has shown nothing, and does not pass."""
        return self.held and self.tested > 0


Rows = Iterator[Evidence]


def _flat(*values: Any) -> list[Any]:
    return [array.ravel() for array in np.broadcast_arrays(*values)]


def grid(*axes: Any) -> list[Any]:
    """Every combination of the values, as one flat array for each axis."""
    return _flat(*np.meshgrid(*axes, indexing="ij"))


def _first_least(values: Any) -> int:
    """Where the minimum is. Near-ties go to the first, so that rounding cannot decide."""
    values = np.nan_to_num(values.astype(float), nan=-1e300, posinf=1e300, neginf=-1e300)
    return int(np.argmax(values <= values.min() + TOLERANCE * (1 + abs(values.min()))))


def _telling(relation: str, claimed: Any, room: Any, holds: Any, counts: Any, log: bool) -> int:
    """Which case to show: the tightest, unless that would tell the reader nothing."""
    if holds.all():
        among = counts if counts.any() else holds
        # In an identity the errors are mere rounding: show a large case, and "1 = 1" last of all.
        order = np.where(abs(claimed - 1) < VISIBLE, 1, -abs(claimed)) if relation == "=" else room
    elif log:  # A broken tail bound is worst at 1e-9000 or so: show the likeliest visible breach.
        visible = ~holds & (room < -VISIBLE)
        among, order = visible if visible.any() else ~holds, -claimed
    else:
        among, order = ~holds, room
    return int(np.flatnonzero(among)[_first_least(order[among])])


def compare(
    what: str,
    method: Method,
    observed: Any,
    relation: str,
    claimed: Any,
    unit: str = "cases",
    *,
    counts: Any = True,
    log: bool = False,
) -> Evidence:
    """Require `observed` to be ≤, ≥, <, > or = `claimed`, in every case.

    `counts` marks the cases that really test the claim. The others must hold too.
    """
    if relation not in RELATIONS:
        raise ValueError(f"relation must be one of {', '.join(RELATIONS)}; got {relation!r}")
    relation, method = RELATIONS[relation], Method(method)
    observed, claimed, counts = _flat(observed, claimed, counts)
    if not len(observed):
        return Evidence(what, method, math.nan, relation, math.nan, math.nan, 0, unit, True)
    with np.errstate(invalid="ignore"):
        room = np.where(observed == claimed, 0, claimed - observed)
    if relation not in "≤<":
        room = -abs(room) if relation == "=" else -room
    rounded = method is not Method.FRACTIONS
    size = np.nan_to_num(abs(claimed.astype(float)), posinf=0)  # Infinity excuses nothing.
    allowance = TOLERANCE * (1 + size) if rounded else 0
    holds = room > allowance if relation in "<>" else room >= -allowance
    j = _telling(relation, claimed, room, holds, counts, log)
    numbers = float(observed[j]), relation, float(claimed[j]), float(room[j])
    tested, held = int(counts.sum()), bool(holds.all())
    return Evidence(what, method, *numbers, tested, unit, held, log, rounded)


def equal(what: str, method: Method, pairs: Sequence[Any], unit: str = "cases") -> Evidence:
    """Require the two halves of each pair, numbers or arrays, to be equal."""
    flat = [np.broadcast_arrays(*pair) for pair in pairs or [([], [])]]
    observed, claimed = (np.concatenate(half, axis=None) for half in zip(*flat, strict=True))
    return compare(what, method, observed, "=", claimed, unit)


def agrees(what: str, *pairs: Any) -> Evidence:
    """Require each of the library's formulas to give what the statement's does, pair by pair."""
    return equal(f"the library's {what}", Method.GRID, pairs, "points")


def tails(what: str, log_tail: Any, log_bound: Any) -> Evidence:
    """An exact tail against its bound. Only bounds below 0.4 count as tests."""
    counts = log_bound < math.log(0.4)
    return compare(what, Method.TAILS, log_tail, "≤", log_bound, "tails", counts=counts, log=True)


def proof_gives(log_ratio: Any, source: str) -> Evidence:
    """A true tail is far below its bound, so test the step where it is tight: in the proof."""
    ratio = np.exp(np.minimum(log_ratio, 700))
    return compare(f"what {source} give, over the bound", Method.GRID, ratio, "=", 1, "points")


def always(what: str, method: Method, holds: Any, unit: str = "cases") -> Evidence:
    """Require a yes in every case. The observed number is that of the exceptions."""
    (holds,) = _flat(np.asarray(holds) == 1)  # NaN is no yes.
    wrong = int((~holds).sum())
    return Evidence(
        f"{what}: exceptions", method, wrong, "=", 0, -wrong, len(holds), unit, not wrong
    )


def sampled(
    what: str, mean: Any, claimed: Any, size: Any, tested: int, unit: str, variance: Any = None
) -> Evidence:
    """Compare means of `size` independent draws in [0, 1] with their claimed values.

    The allowance is Bernstein's inequality, with a union bound over the means, so it needs no
    normal approximation. A draw in [0, 1] with mean p has variance at most p(1 − p), and one
    with mean 0 is allowed nothing. If each draw's mean depends on the earlier draws, claim the
    average of those means, and give a bound on the `variance`.
    """
    mean, claimed = _flat(mean, claimed)
    if not len(mean):
        return compare(what, Method.SAMPLED, mean, "=", claimed, unit)._replace(relation="≈")
    level = math.log(2 * len(mean) / FALSE_ALARM) / size
    allowance = np.sqrt(2 * level * (variance or claimed * (1 - claimed))) + 2 * level / 3
    allowance = np.where(claimed == 0, TOLERANCE, allowance)
    room = allowance - abs(mean - claimed)
    j = _first_least(room / allowance)
    numbers = float(mean[j]), "≈", float(claimed[j]), float(room[j])
    return Evidence(what, Method.SAMPLED, *numbers, tested, unit, bool((room >= 0).all()))
