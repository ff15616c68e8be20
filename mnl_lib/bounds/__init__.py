"""The inequalities of the course as formulas, and the exact probabilities that they bound."""

from .regret import A, B, hardest_epsilon, lower_bound, regret_bound, width, width_constants
from .steps import (
    Ladder,
    epoch_regret,
    good_so_far,
    ladder,
    optimistic_revenue,
    over_offer,
    utilities,
)
from .tails import (
    H,
    band,
    divergence_floor,
    log_chernoff_bound,
    log_lower_tail,
    log_outside_band,
    log_pmf,
    log_quadratic_bound,
    log_simple_bound,
    log_upper_tail,
)
from .walks import ever_outside, ever_outside_band, miss_probability

__all__ = [
    "A", "B", "H", "Ladder", "band", "divergence_floor", "epoch_regret", "ever_outside",
    "ever_outside_band", "good_so_far", "hardest_epsilon", "ladder", "log_chernoff_bound",
    "log_lower_tail", "log_outside_band", "log_pmf", "log_quadratic_bound", "log_simple_bound",
    "log_upper_tail", "lower_bound", "miss_probability", "optimistic_revenue", "over_offer",
    "regret_bound", "utilities", "width", "width_constants",
]  # fmt: skip
