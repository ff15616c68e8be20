"""Chapter 9: what the constants cost, and policies that pay less."""

from .challenge import beat_kl
from .exercises import covered, first_lesson, kl_by_bisection
from .plot_race import race, race_with
from .plot_radii import radii
from .plot_shrink import shrink
