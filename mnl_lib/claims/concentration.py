"""Checks of the tail bounds and the good event, C1 to C9, against exact probabilities."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from .. import bounds
from .._validate import Floats
from ..assortment import best_assortment
from ..epochs import divergence, log_term, radius
from ..indices import ucb_index
from .evidence import Evidence, Method, always, compare, compare_pairs
from .ledger import checks
from .setting import Setting

SIZES = np.array([1, 2, 3, 5, 10, 30, 100, 300, 1_000, 3_000, 10_000, 100_000])
FRACTIONS = np.linspace(0, 1, 21)
MULTIPLES = np.array([1.01, 1.1, 1.25, 1.5, 2, 3, 5, 10, 30, 100])
LOG_TERMS = np.array([log_term(n, T) for n, T in ((1, 2), (2, 10), (6, 1_000), (10, 10**6))])


def grid(*axes: Any) -> list[Floats]:
    return [axis.ravel() for axis in np.meshgrid(*axes, indexing="ij")]


def tails(what: str, log_tail: Any, log_bound: Any) -> Evidence:
    """An exact tail against its bound. Only bounds below 0.4 count as tests."""
    counts = log_bound < math.log(0.4)
    return compare(what, Method.TAILS, log_tail, "≤", log_bound, "tails", counts=counts, log=True)


def band_points(means: Floats) -> tuple[Any, Any, Any]:
    """Triples (u, û, z) across the band (**), ends included. z = u/16 puts û = 0 on its edge."""
    u, scale, place = grid(means, np.append(np.geomspace(1e-11, 1e3, 57), 1 / 16), FRACTIONS)
    low, high = bounds.band(u, 1, u * scale)
    return u, np.maximum(low + place * (high - low), 0), u * scale


@checks("C1", "The exponent can be 1.1 times as large.", factor=1.1)
def chernoff_above(setting: Setting, factor: float = 1) -> Iterator[Evidence]:
    mu, lam, m = grid(setting.means, np.append(1 + FRACTIONS, 1 + MULTIPLES), SIZES)
    yield tails(
        "upper tail", bounds.log_upper_tail(lam * mu, mu, m), -factor * m * bounds.H(lam, mu)
    )


@checks("C2", "The exponent can be 1.1 times as large.", factor=1.1)
def chernoff_below(setting: Setting, factor: float = 1) -> Iterator[Evidence]:
    mu, lam, m = grid(setting.means, FRACTIONS, SIZES)
    tail, bound = bounds.log_lower_tail(lam * mu, mu, m), -factor * m * bounds.H(lam, mu)
    yield tails("lower tail", tail, bound)
    yield compare("at λ = 0", Method.TAILS, tail[lam == 0], "=", bound[lam == 0], "tails", log=True)


@checks("C3", "The inequality holds for μ up to 1.2.", stretch=1.2)
def exponent(setting: Setting, stretch: float = 1) -> Iterator[Evidence]:
    lam = np.concatenate([FRACTIONS[:-1], [0.99], MULTIPLES, np.geomspace(1.001, 1e6, 60)])
    mu, lam = grid(stretch * setting.means, lam)
    ratio = divergence(lam * mu, mu) / bounds.divergence_floor(lam * mu, mu)
    yield compare("d, over the right side", Method.GRID, ratio, "≥", 1, "points")


@checks("C4", "The constant 1/8 can be 1/5.", constant=1 / 5)
def small_deviations(setting: Setting, constant: float = 1 / 8) -> Iterator[Evidence]:
    mu, delta, m = grid(setting.means, FRACTIONS, SIZES)
    for what, tail, x in (
        ("upper tail", bounds.log_upper_tail, (1 + delta) * mu),
        ("lower tail", bounds.log_lower_tail, (1 - delta) * mu),
    ):
        yield tails(what, tail(x, mu, m), bounds.log_simple_bound(x, mu, m, constant))


@checks("C5", "The exponent keeps Δ² when Δ > 1.", square=True)
def large_deviations(setting: Setting, square: bool = False) -> Iterator[Evidence]:
    mu, delta, m = grid(setting.means, MULTIPLES, SIZES)
    bound = bounds.log_simple_bound((1 + delta) * mu, mu, m) * (delta if square else 1)
    yield tails("upper tail", bounds.log_upper_tail((1 + delta) * mu, mu, m), bound)


@checks("C6", "The constant 16 can be 8.", c=8)
def distance(setting: Setting, c: float = 16) -> Iterator[Evidence]:
    mu, delta, m = grid(setting.means, [0.4, 0.1, 1e-2, 1e-4, 1e-8, 1e-30, 1e-150], SIZES)
    w, level = bounds.deviation(mu, m, delta, c), 2 * np.log(delta)
    above, near = bounds.log_upper_tail(mu + w, mu, m), w <= mu
    both = np.logaddexp(above, bounds.log_lower_tail(mu - w, mu, m))
    yield tails("both tails, if w ≤ μ", both[near], math.log(2) + level[near])
    yield tails("upper tail, if w > μ", above[~near], level[~near])


@checks("C7", "The band holds with 4 in place of 16.", c=4)
def one_sample_size(setting: Setting, c: float = 16) -> Iterator[Evidence]:
    u, L, m = grid(setting.means, LOG_TERMS, SIZES)
    yield tails(
        "chance of missing the band", bounds.log_outside_band(u, m, L, c), np.log(2) - 2 * L
    )


@checks("C8", "The radius (12, 80) is wide enough.", constants=(12, 80))
def computable_radius(
    setting: Setting, constants: tuple[float, float] | None = None
) -> Iterator[Evidence]:
    u, u_hat, z = band_points(setting.means)

    def used(a: float, b: float) -> Floats:
        return abs(u_hat - u) / np.maximum(radius(u_hat, 1, z, a, b), 1e-300)

    chosen = used(*constants or setting.policy.constants)
    yield compare("error, over CI", Method.GRID, chosen, "≤", 1, "points")
    yield compare("the same with (16, 16)", Method.GRID, used(16, 16), "≤", 1, "points")
    lowered = [used(15.5, 1_000).max(), used(1_000, 15.5).max()]
    yield compare("the same with a 15.5", Method.GRID, lowered, ">", 1, "radii")
    formula = np.sqrt(32 * u_hat * z) + 80 * z
    yield compare("library's CI", Method.GRID, radius(u_hat, 7, 7 * z) / formula, "=", 1, "points")


@checks("C9", "The good event is as likely with 1 in place of 16.", c=1)
def good_event(setting: Setting, c: float = 16) -> Iterator[Evidence]:
    # n times one item's chance of ever leaving the band; a union bound over the items only.
    pairs = [
        (n * bounds.ever_outside_band(u, T, log_term(n, T), c)[-1] / (2 / (n * T)), 1)
        for u, (n, T) in product(setting.means, ((1, 3), (2, 10), (6, 100)))
    ]
    yield compare_pairs("chance that G fails, over 2/(nT)", Method.TAILS, pairs, "≤")
    good = np.concatenate([bounds.good_so_far(trace, c) for trace in setting.traces()])
    yield always("G holds on recorded runs", Method.SAMPLED, good, "epochs")


@checks("X4")
def conditioning(setting: Setting) -> Iterator[Evidence]:
    L, N = log_term(2, 1000), 609

    def stays(N: int, purchases: int) -> bool:
        return best_assortment([1, 0.9999], [ucb_index(N, purchases, L), 1], 1).items == (0,)

    # The index grows with the purchases, so none is the hardest case before epoch 609.
    story = [stays(m, 0) for m in range(N)] + [stays(N, k) == (k > 0) for k in range(1000 - N)]
    yield always("it switches only after 609 zeros", Method.EXACT, story, "states")
    yield compare("error of û = 0, against CI", Method.EXACT, 1, ">", radius(0, N, L))


@checks("X5")
def large_mean(setting: Setting) -> Iterator[Evidence]:
    tail, bound = bounds.log_upper_tail(4, 2, 93), bounds.log_simple_bound(4, 2, 93)
    quoted = abs(np.exp([tail, bound]) - [8.117e-11, 7.992e-11]) < 0.0005e-11
    yield compare("tail, against the bound", Method.EXACT, tail, ">", bound, log=True)
    yield always("the four digits quoted", Method.EXACT, quoted)
