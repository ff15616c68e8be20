"""Chapter 8: the markets on which every policy loses √(nT)."""

from .envelope import envelope
from .exercises import customers_needed, kl, what_the_bound_forbids
from .hardest import hardest
from .scaling import scaling
from .two_worlds import two_worlds

__all__ = [
    "customers_needed", "envelope", "hardest", "kl", "scaling", "two_worlds",
    "what_the_bound_forbids",
]  # fmt: skip
