"""Chapter 8: the markets on which every policy loses √(nT)."""

from .exercises import customers_needed, kl, what_the_bound_forbids
from .plot_envelope import envelope
from .plot_hardest import hardest
from .plot_scaling import scaling
from .plot_two_worlds import two_worlds
