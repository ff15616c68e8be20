"""Chapter 3: a plain bandit and a plain fit, and how each falls short."""

from ..shared.plot_arms import arms
from .exercises import first_round, locked_out, one_window_fit
from .plot_area import area
from .plot_likelihood import likelihood
from .plot_rates import rates
from .plot_trusting import trusting
