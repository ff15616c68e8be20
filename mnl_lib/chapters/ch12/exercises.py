"""Chapter 12's exercise checks."""

import math
from typing import Any

from ... import bounds
from ...ui import Exercise, Number, OneOf
from ...ui.exercise import Verdict
from .plot_between import guess

lower_tail_constant = Number(
    1 / 4,
    "It is approached at μ = 1, as x rises to μ. So the lower tail of C4 holds with 1/4.",
    {
        1 / 8: "That is the constant of C4. It is true here, but it can be raised.",
        math.log(32 / 27): "That is the best constant for the upper tail. Keep to x ≤ μ.",
        1 / 2: "That is the limit for small μ. The constant must serve μ = 1 too.",
        math.log(2): "That is the ratio at x = 0 and μ = 1. It is smaller nearer to x = μ.",
        4.0: "That is 1/c. Put d on the left, with >=.",
    },
)

OUTSIDE = "A counterexample has to meet the hypotheses: 0 < μ ≤ 1 and x ≥ 0."
NOT_SMALLER = "There the new bound is at least C3's, as the conjecture says."


class _Counterexample(Exercise):
    """Any point at which C3's bound is the larger one."""

    def judge(self, attempt: Any) -> Verdict:
        point = getattr(attempt, "counterexample", attempt)
        try:
            mu, x = map(float, (point["mu"], point["x"]) if isinstance(point, dict) else point)
        except (TypeError, ValueError, KeyError):
            return Verdict("Not yet", 'Give a point, in the form {"mu": 0.6, "x": 1.2}.')
        if not (0 < mu <= 1 and 0 <= x < math.inf):
            return Verdict("Not yet", OUTSIDE)
        x = min(x, 1e100)  # Its square must fit in a float.
        if guess(x, mu) >= bounds.divergence_floor(x, mu):
            return Verdict("Not yet", NOT_SMALLER)
        return Verdict("Correct", self.why)


not_always_better = _Counterexample(
    (1, 0),
    "C3 wins there. Both bounds are true, so for μ ≤ 1 you may always take the larger.",
    {(0.6, 1.2): NOT_SMALLER, (1, 1): NOT_SMALLER, (4, 0): OUTSIDE},
)

first_epoch = Number(
    1 / 1.25,
    "No value of a can help, because √(aûz) is 0 when û is. That is the job of the term bz.",
    {
        0.25 / 1.25: "That is the chance of at least one sale, and then the index is 1.",
        0.75: "u is a weight, not a probability. The chance of no sale is 1/(1 + u).",
        math.exp(-0.25): "The count is geometric, not Poisson.",
    },
)

what_is_known = OneOf(
    {"B", "D"},
    "A counterexample settles a question, and so does an exact calculation of one case.",
    {
        frozenset("B"): "B is one. Which other result was computed, and not sampled?",
        frozenset("D"): "D is one. How many counterexamples does it take to refute a statement?",
        frozenset("ABD"): "A search tries finitely many points, so a pass proves nothing.",
        frozenset("BCD"): "Runs show what happened in those runs. A rare failure may have hidden.",
        frozenset("BDE"): "That is one u, n and T, and only one step of the regret proof.",
    },
)
