"""Chapter 12: guess an inequality, refute it, repair it, and prove it."""

from .exercises import first_epoch, lower_tail_constant, not_always_better, what_is_known
from .plot_between import between
from .plot_plane import plane

__all__ = [
    "between", "first_epoch", "lower_tail_constant", "not_always_better", "plane", "what_is_known",
]  # fmt: skip
