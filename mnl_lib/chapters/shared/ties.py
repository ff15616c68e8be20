"""Markets of equal prices, in which a rule for breaking ties has nothing to decide."""

import numpy as np

from ... import Market
from ..._validate import Floats


def without_ties(u: Floats, K: int) -> Market:
    """Prices fall from 1 by a billionth along the list, so they say nothing about u."""
    return Market(1 - np.linspace(0, 1e-9, len(u)), u, K)
