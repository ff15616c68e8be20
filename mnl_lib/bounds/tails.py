"""Exact tails of the mean x̄ of m geometric counts of mean μ, and the bounds on them.

Functions named `log_…` return the logarithm of a probability, so nothing underflows.
"""

from typing import Any

import numpy as np
from scipy import special

from ..epochs import divergence

# Exact probabilities


def log_pmf(k: Any, mu: Any, m: Any = 1) -> Any:
    """ln Pr[m·x̄ = k]: the negative binomial law, which is geometric for m = 1."""
    ways = special.gammaln(k + m) - special.gammaln(m) - special.gammaln(k + 1)
    return ways + special.xlogy(k, mu / (1 + mu)) - m * np.log1p(mu)


def _log_tail(k: Any, mu: Any, m: Any, upper: bool) -> Any:
    """ln Pr[m·x̄ ≥ k] or ln Pr[m·x̄ ≤ k], for whole k."""
    shape = np.broadcast(k, mu, m).shape
    k, mu, m = (np.broadcast_to(v, shape).astype(float).ravel() for v in (k, mu, m))
    if not (np.isfinite([k, mu, m]).all() and (mu >= 0).all() and (m >= 1).all()):
        raise ValueError("a tail needs a finite threshold, a mean mu ≥ 0 and a sample size m ≥ 1")
    q = mu / (1 + mu)
    if upper:
        p = np.where(k <= 0, 1.0, special.betainc(np.maximum(k, 1), m, q))
    else:
        p = np.where(k < 0, 0.0, special.betainc(m, np.maximum(k, 0) + 1, 1 / (1 + mu)))
    with np.errstate(divide="ignore"):
        result = np.log(p)

    # Where floats run out, add the terms one by one, each relative to the first.
    far = (p < 1e-100) & (k >= 0) & (mu > 0)
    j, q, size = k[far], q[far], m[far]
    term, total = np.ones((2, len(j)))
    while (term > 1e-17 * total).any():
        term *= q * (j + size) / (j + 1) if upper else j / (q * np.maximum(j + size - 1, 1))
        j = j + 1 if upper else j - 1
        total += term
    result[far] = log_pmf(k[far], mu[far], size) + np.log(total)
    return result.reshape(shape)[()]


def _total(x: Any, m: Any) -> Any:
    """m·x, snapped to a whole number if only rounding keeps it from being one."""
    total = np.multiply(m, x, dtype=float)
    return np.where(np.isclose(total, total.round(), rtol=1e-13, atol=1e-12), total.round(), total)


def log_upper_tail(x: Any, mu: Any, m: Any, strict: bool = False) -> Any:
    """ln Pr[x̄ ≥ x], or ln Pr[x̄ > x] if `strict`."""
    total = _total(x, m)
    return _log_tail(np.floor(total) + 1 if strict else np.ceil(total), mu, m, upper=True)


def log_lower_tail(x: Any, mu: Any, m: Any, strict: bool = False) -> Any:
    """ln Pr[x̄ ≤ x], or ln Pr[x̄ < x] if `strict`."""
    total = _total(x, m)
    return _log_tail(np.ceil(total) - 1 if strict else np.floor(total), mu, m, upper=False)


# The successive bounds on a tail


def H(lam: Any, mu: Any) -> Any:
    """Chernoff's exponent, H(λ) = d(λμ, μ)."""
    return divergence(lam * mu, mu)


def divergence_floor(x: Any, mu: Any) -> Any:
    """C3: (x − μ)² / (2(x + μ)), which is at most d(x, μ) if μ ≤ 1."""
    return (x - mu) ** 2 / (2 * (x + mu))


def log_chernoff_bound(x: Any, mu: Any, m: Any) -> Any:
    """C1 and C2: the bound on the tail beyond x, on either side of μ."""
    return -m * divergence(x, mu)


def log_quadratic_bound(x: Any, mu: Any, m: Any) -> Any:
    """Chernoff's bound with C3 applied to its exponent."""
    return -m * divergence_floor(x, mu)


def log_simple_bound(x: Any, mu: Any, m: Any, constant: float = 1 / 8) -> Any:
    """C4 and C5: −mμΔ²/8 up to the relative deviation Δ = 1, and −mμΔ/8 past it."""
    deviation = np.abs(x - mu) / mu
    return -constant * m * mu * np.minimum(deviation**2, deviation)


# The band (**)


def band(u: Any, m: Any, L: Any, c: float = 16) -> tuple[Any, Any]:
    """The two ends of (**): u − √(16uz) and u + √(16uz) + 16z, with z = L/m."""
    z = L / m
    return u - np.sqrt(c * u * z), u + np.sqrt(c * u * z) + c * z


def log_outside_band(u: Any, m: Any, L: Any, c: float = 16) -> Any:
    """ln Pr[(**) fails], for one sample size m."""
    low, high = band(u, m, L, c)
    return np.logaddexp(log_lower_tail(low, u, m, True), log_upper_tail(high, u, m, True))
