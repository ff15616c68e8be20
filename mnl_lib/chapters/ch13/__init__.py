"""Chapter 13: the short proof, and the places where it needs repair."""

from .exercises import bad_event, last_length, safe_to_say
from .plot_given_N import given_N
from .plot_last_epoch import last_epoch
