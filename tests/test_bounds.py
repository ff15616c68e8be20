import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy import special, stats

import mnl_lib as mnl
from mnl_lib import bounds


def log_of(x):
    return math.log(x.numerator) - math.log(x.denominator)


def at_most(k, mu, m):
    q = mu / (1 + mu)
    return sum(math.comb(j + m - 1, j) * q**j for j in range(k + 1)) * (1 - q) ** m


@pytest.mark.parametrize("mu", [Fraction(1, 100), Fraction(1, 2), Fraction(1), Fraction(3)])
@pytest.mark.parametrize(("m", "k"), [(1, 1), (1, 900), (7, 3), (93, 372), (1500, 20), (40, 700)])
def test_tails_agree_with_fractions(mu, m, k):
    lower, upper = log_of(at_most(k, mu, m)), log_of(1 - at_most(k - 1, mu, m))
    close = {"rel": 1e-11, "abs": 1e-10}
    assert bounds.log_lower_tail(k / m, float(mu), m) == pytest.approx(lower, **close)
    assert bounds.log_upper_tail(k / m, float(mu), m) == pytest.approx(upper, **close)


def test_a_far_tail_of_a_large_sample_agrees_with_the_sum_of_its_terms():
    terms = stats.nbinom.logpmf(np.arange(1_060_000, 1_100_000), 10**6, 0.5)
    assert bounds.log_upper_tail(1.06, 1, 10**6) == pytest.approx(special.logsumexp(terms))
    assert special.logsumexp(terms) < math.log(1e-300)


def test_a_threshold_is_not_moved_by_rounding():
    assert bounds.log_upper_tail(0.1 + 0.2, 0.2, 10) == bounds.log_upper_tail(0.3, 0.2, 10)
    assert bounds.log_upper_tail(0.3, 0.2, 10, strict=True) == bounds.log_upper_tail(0.4, 0.2, 10)
    assert bounds.log_lower_tail(0.3, 0.2, 10, strict=True) == bounds.log_lower_tail(0.2, 0.2, 10)


def test_tails_at_the_edges():
    assert bounds.log_upper_tail(0, 0.5, 4) == bounds.log_lower_tail(0, 0, 4) == 0
    assert bounds.log_lower_tail(-1, 0.5, 4) == bounds.log_upper_tail(1, 0, 4) == -np.inf
    assert bounds.log_upper_tail(np.ones((3, 1)), 0.5, np.array([1, 5000])).shape == (3, 2)
    with pytest.raises(ValueError, match="m ≥ 1"):
        bounds.log_upper_tail(1, 0.5, 0)


@pytest.mark.parametrize("mu", [0.05, 1])
def test_each_bound_is_looser_than_the_last(mu):
    x = mu * np.linspace(1.01, 6, 50)
    steps = (bounds.log_upper_tail, bounds.log_chernoff_bound, bounds.log_quadratic_bound)
    chain = [step(x, mu, 200) for step in (*steps, bounds.log_simple_bound)]
    assert (np.diff(chain, axis=0) >= 0).all()


def test_H_is_the_formula_of_the_text():
    lam, mu = 2.5, 0.3
    formula = mu * lam * math.log(lam) - (1 + mu * lam) * math.log((1 + mu * lam) / (1 + mu))
    assert bounds.H(lam, mu) == pytest.approx(formula)


@pytest.mark.parametrize("c", [0.3, 1, 16])
def test_first_exit_from_the_band_agrees_with_listing_every_path(c):
    counts = np.array(list(product(range(45), repeat=3)))
    m = np.arange(1, 4)
    low, high = bounds.band(1, m, 0.7, c)
    means = counts.cumsum(axis=1) / m
    left = np.logical_or.accumulate((means < low) | (means > high), axis=1)
    exits = 0.5 ** (counts.sum(axis=1) + 3) @ left
    assert bounds.ever_outside_band(1, 3, 0.7, c) == pytest.approx(exits, rel=1e-7)
    assert np.exp(bounds.log_outside_band(1, 1, 0.7, c)) == pytest.approx(exits[0], rel=1e-7)


def test_regret_bounds():
    assert round(bounds.regret_bound(10, 10**6)) == 538_096
    T = np.array([410_465, 410_466])
    assert (bounds.regret_bound(10, T) < T).tolist() == [False, True]
    assert bounds.lower_bound(47, 47) == 1
    assert bounds.width_constants(8, 4) == pytest.approx((4 * 2**0.5, 8 + 4 * 2**0.5))


def test_the_ladder_rises_and_follows_the_unit_of_revenue():
    shop = mnl.markets.shop()
    dear = mnl.Market(8 * shop.r, shop.u, shop.K)
    one, eight = (bounds.ladder(mnl.record(market, mnl.UCB(), 20_000)) for market in (shop, dear))
    assert (np.diff(one[1:], axis=0) >= -1e-9).all()
    assert one.regret[-1] == pytest.approx(one.expected[-1], rel=0.1)
    np.testing.assert_allclose(eight, 8 * np.array(one), atol=1e-9)


def test_the_utility_of_a_mixture_is_its_odds_when_offered_alone():
    market = mnl.MixedMarket([1, 1], [[1, 0.2], [0, 3]], [1, 3], 2)
    odds = [np.divide(*market.probabilities([i])) for i in range(2)]
    assert bounds.utilities(market) == pytest.approx(odds)
