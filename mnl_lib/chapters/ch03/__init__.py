"""Chapter 3: a plain bandit and a plain fit, and how each falls short."""

from .area import area
from .arms import arms
from .exercises import first_round, locked_out, one_window_fit
from .likelihood import likelihood
from .rates import rates
from .trusting import trusting

__all__ = [
    "area", "arms", "first_round", "likelihood", "locked_out", "one_window_fit", "rates",
    "trusting",
]  # fmt: skip
