"""The exact chance that a growing sample ever leaves a range."""

import math

import numpy as np

from .._validate import Floats
from .tails import _total, band


def ever_outside_band(u: float, T: int, L: float, c: float = 16) -> Floats:
    """Pr[(**) fails for some sample size up to m], for m = 1, …, T. Meant for T up to about 10³."""
    q, first, inside, exits = u / (1 + u), 0, np.ones(1), np.zeros(T)
    for m in range(1, T + 1):  # inside[j] = Pr[no exit yet, and the counts add up to first + j].
        low, high = (_total(end, m) for end in band(u, m, L, c))
        width, cut = math.floor(high) + 1 - first, max(math.ceil(low) - first, 0)
        exits[m - 1] = inside @ q ** (width - np.arange(len(inside)))
        inside = np.convolve(inside, (1 - q) * q ** np.arange(width))[:width]
        exits[m - 1] += inside[:cut].sum()
        first, inside = first + cut, inside[cut:]
        if not len(inside):
            break
    return np.cumsum(exits)
