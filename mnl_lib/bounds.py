"""The inequalities of the course as formulas, and the exact probabilities that they bound.

x̄ is the mean of m independent geometric counts of mean μ. Functions named `log_…` return the
natural logarithm of a probability, so nothing underflows. Numbers and arrays both work.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from .epochs import divergence
from .market import MixedMarket
from .trace import Trace
from .validate import Floats

A = 4 + 4 * math.sqrt(2)  # P4: ū − u ≤ A√(uz) + Bz, for the radius (32, 80).
B = 119.0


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


def deviation(mu: Any, m: Any, delta: Any, c: float = 16) -> Any:
    """C6: the distance from μ at which `log_simple_bound` reaches δ²."""
    z = -np.log(delta) / m
    return np.maximum(np.sqrt(c * mu * z), c * z)


# The band (**)


def band(u: Any, m: Any, L: Any, c: float = 16) -> tuple[Any, Any]:
    """The two ends of (**): u − √(16uz) and u + √(16uz) + 16z, with z = L/m."""
    z = L / m
    return u - np.sqrt(c * u * z), u + np.sqrt(c * u * z) + c * z


def log_outside_band(u: Any, m: Any, L: Any, c: float = 16) -> Any:
    """ln Pr[(**) fails], for one sample size m."""
    low, high = band(u, m, L, c)
    return np.logaddexp(log_lower_tail(low, u, m, True), log_upper_tail(high, u, m, True))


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


# Bounds on the regret


def width(u: Any, N: Any, L: Any, A: float = A, B: float = B) -> Any:
    """P4: the most by which ū can exceed u on the good event."""
    z = L / np.maximum(N, 1)
    return np.where(N == 0, 1.0, A * np.sqrt(u * z) + B * z)[()]


def width_constants(a: float = 8, b: float = 4, lazy: bool = False) -> tuple[float, float]:
    """B1 and B3: the A and B of the radius (a, b), for a ≥ 8 and b ≥ 4."""
    root, linear = math.sqrt(8) + math.sqrt(a), b + 4 + 2 * math.sqrt(a)
    return (math.sqrt(2) * root, 2 * linear) if lazy else (root, linear)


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


def naive_bound(J: Any, T: Any, c: float = 32) -> Any:
    """N1: √(32·J·T ln T) + 4.3J, for UCB1 on J arms."""
    return np.sqrt(c * np.log(T) * T * J) + 4.3 * J


# The proof, on a recorded run


def utilities(market: MixedMarket) -> Floats:
    """u. If customers are not MNL, it is each item's odds of selling when it is offered alone."""
    u, shares = market.segments, market.shares
    return u[0] if len(shares) == 1 else shares @ (u / (1 + u)) / (shares @ (1 / (1 + u)))


def good_so_far(trace: Trace, c: float = 16) -> NDArray[np.bool_]:
    """For each epoch: has (**) held for every item, up to the start of that epoch?"""
    low, high = band(utilities(trace.market), np.maximum(trace.N, 1), trace.L, c)
    inside = (trace.N == 0) | ((low <= trace.u_hat) & (trace.u_hat <= high))
    return np.logical_and.accumulate(inside.all(axis=1))


def over_offer(trace: Trace, values: Any) -> Floats:
    """For each epoch: the sum of `values` over the items on offer."""
    return (trace.offered * values).sum(axis=1)


def optimistic_revenue(trace: Trace) -> Floats:
    """R̄(S_ℓ), for each epoch."""
    return over_offer(trace, trace.market.r * trace.index) / (1 + over_offer(trace, trace.index))


def epoch_regret(trace: Trace) -> Floats:
    """D_ℓ = (1 + U_ℓ)(β* − R(S_ℓ)), for each epoch."""
    gap = np.maximum(trace.market.best.revenue - trace.revenues, 0)
    return (1 + over_offer(trace, utilities(trace.market))) * gap


class Ladder(NamedTuple):
    """The rungs of the proof, each as it stands at the end of every epoch.

    On the good event, each rung from `expected` to `cauchy_schwarz` is at most the next. The
    first step (P5) and the last (P7) hold in expectation.
    """

    regret: Floats  # Σ_t (β* − R(S_t))
    expected: Floats  # P5: Σ_ℓ D_ℓ
    optimism: Floats  # P3: Σ_ℓ Σ_{i∈S_ℓ} (ū_i − u_i)
    widths: Floats  # P4: Σ_ℓ Σ_{i∈S_ℓ} (A√(u_i z) + Bz)
    by_item: Floats  # P6: Σ_i [1 + 2A√(L u_i N_i) + BL(1 + ln T)]
    cauchy_schwarz: Floats  # P6: n + 2A√(nL Σ_ℓ U_ℓ) + BnL(1 + ln T)
    theorem: Floats  # P7: the bound for the whole horizon, with A rounded up to 10 by default.


def ladder(trace: Trace, constants: tuple[float, float] | None = None) -> Ladder:
    """The proof of P7 on one run, in the market's unit of revenue. `constants` is (A, B)."""
    root, linear = constants or (A, B)
    n, L, u, unit = trace.market.n, trace.L, utilities(trace.market), trace.market.r.max()
    rest = n + linear * n * L * (1 + math.log(trace.T))
    weight = u * (trace.N + trace.offered)
    return Ladder(
        trace.regret,
        np.cumsum(epoch_regret(trace)),
        unit * np.cumsum(over_offer(trace, trace.index - u)),
        unit * np.cumsum(over_offer(trace, width(u, trace.N, L, root, linear))),
        unit * (rest + 2 * root * np.sqrt(L * weight).sum(axis=1)),
        unit * (rest + 2 * root * np.sqrt(n * L * weight.sum(axis=1))),
        unit * np.full(len(trace), regret_bound(n, trace.T, *(constants or ()))),
    )
