"""Chapter 5: from Chernoff's method to the confidence radius and the good event."""

from .exercises import epochs_needed, poisson_exponent, upper_bound, what_the_good_event_gives
from .plot_band import band, every_m
from .plot_tails import tails
from .plot_tilt import tilt
