"""The bounds on the regret, from above and below."""

import math
from typing import Any

import numpy as np

A = 4 + 4 * math.sqrt(2)  # P4: ū − u ≤ A√(uz) + Bz, for the radius (32, 80).
B = 119.0


def width(u: Any, N: Any, L: Any, A: float = A, B: float = B) -> Any:
    """P4: the most by which ū can exceed u on the good event."""
    z = L / np.maximum(N, 1)
    return np.where(N == 0, 1.0, A * np.sqrt(u * z) + B * z)[()]


def width_constants(a: float, b: float) -> tuple[float, float]:
    """B1: the A and B of the radius (a, b), for a ≥ 8 and b ≥ 4."""
    return math.sqrt(8) + math.sqrt(a), b + 4 + 2 * math.sqrt(a)


def regret_bound(n: Any, T: Any, A: float = 10, B: float = B) -> Any:
    """P7: 2A√(nTL) + B·nL(1 + ln T) + n + 2. The defaults give the theorem as stated."""
    size = np.multiply(n, T, dtype=float)
    L = np.log(size)
    return 2 * A * np.sqrt(size * L) + B * n * L * (1 + np.log(T)) + n + 2


def lower_bound(n: Any, T: Any) -> Any:
    """L3: √(nT)/47, for K ≥ 2, n ≥ 4K and T ≥ n/3."""
    return np.sqrt(np.multiply(n, T, dtype=float)) / 47


def hardest_epsilon(n: Any, T: Any) -> Any:
    """The ε = √(n/(3T)) that the proof of L3 chooses."""
    return np.sqrt(n / (3 * T))
