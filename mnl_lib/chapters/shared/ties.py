"""Markets of equal prices, in which no rule for breaking ties can find the best items."""

from ... import Market
from ..._validate import Floats


def losing_ties(u: Floats, K: int) -> Market:
    """Every item earns 1, but those that are liked best earn a billionth less."""
    return Market(1 - 1e-9 * (u > u.min()), u, K)
