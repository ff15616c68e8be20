"""Chapter 9: what the constants cost, and policies that pay less."""

from .challenge import beat_kl
from .exercises import covered, first_lesson, kl_by_bisection
from .race import own_race, race, race_with
from .radii import radii
from .shrink import shrink

__all__ = [
    "beat_kl", "covered", "first_lesson", "kl_by_bisection", "own_race", "race", "race_with",
    "radii", "shrink",
]  # fmt: skip
