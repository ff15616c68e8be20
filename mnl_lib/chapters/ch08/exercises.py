"""Chapter 8's exercise checks."""

import numpy as np
from scipy import special

from ..._validate import Floats
from ...ui import Function, Number, OneOf
from .plot_two_worlds import laws, pinsker


def _kl(P: Floats, Q: Floats) -> float:
    return float(special.rel_entr(P, Q).sum())


kl = Function(
    _kl,
    "It is 0 when the laws agree, and it changes when you swap them.",
    {
        lambda P, Q: _kl(Q, P): "That is KL(Q ‖ P). The weights come from the first law.",
        lambda P, Q: _kl(P, Q) / np.log(2): "Use the natural logarithm.",
        lambda P, Q: -_kl(P, Q): "The ratio is upside down: a divergence is never negative.",
        lambda P, Q: np.log(P / Q).sum(): "Weight each logarithm by its probability under P.",
        lambda P, Q: P * np.log(P / Q): "Those are the right terms. Now add them up.",
    },
    [(np.array([0.5, 0.5]), np.array([0.9, 0.1])), laws(2, 1.0), laws(4, 0.5)],
)


def _customers(gap: float) -> float:
    return float((gap / pinsker(2, 0.1, 1)) ** 2)


customers_needed = Number(
    round(_customers(0.9)),
    "That is for one item, however cleverly she tests, and a tenth of the ε needs 100 times more.",
    {
        647: "Nearly. At m = 647 the bound is still just below 0.9. Did you round down?",
        649: "Nearly. At m = 648 the bound is exactly 0.9, which is enough.",
        _customers(0.95): "She says 'hidden' 5% of the time in the other world, so the gap is 0.9.",
        _customers(0.9) / 2: "Pinsker's inequality has KL/2 under the root.",
        _customers(0.9) / 0.9: "Square the gap when you remove the root.",
        _customers(0.9) / 10: "ε is squared in L2.",
    },
)

what_the_bound_forbids = OneOf(
    "C",
    "L3 forbids only a promise that covers every market and grows more slowly than √T.",
    {
        "A": "Always showing one fixed set does that, if the set happens to be W.",
        "B": "Put in ε = √(n/(3T)). Is the result below √(nT)/47?",
        "BC": "In B, put in ε = √(n/(3T)) and compare with √(nT)/47.",
        "AC": "L3 says that some W is bad, not that every W is.",
        "ABC": "L3 speaks of some W, and of one ε for each T. Two of these escape it.",
    },
)
