"""Chapter 6: MNL-UCB, watched epoch by epoch, raced, and assembled from its parts."""

from ..shared import parts
from .exercises import benefit_of_the_doubt, next_window, whole_algorithm
from .plot_race import race
from .plot_scrub import scrub
from .plot_wait import wait
