import math

import numpy as np
import pytest
from scipy import stats

import mnl_lib as mnl

MARKET = mnl.Market([1, 1, 1, 1], [0.3, 0, 1, 2.5], 3)


@pytest.mark.parametrize("S", [[0], [3, 0, 2]])
def test_counts_are_geometric_whatever_else_is_offered(S):
    """χ² at the level 10⁻⁴, with the counts from 4 up in one cell."""
    counts = mnl.sample_epochs(MARKET, S, 50_000, 0)
    means = [*MARKET.u[S], MARKET.u[S].sum()]
    for sample, mean in zip([*counts.T, counts.sum(axis=1)], means, strict=True):
        law = stats.geom(1 / (1 + mean), loc=-1)
        expected = 50_000 * np.append(law.pmf(range(4)), law.sf(3))
        assert stats.chisquare(np.bincount(sample.clip(max=4)), expected).pvalue > 1e-4


def test_epochs_cut_the_stream_of_customers_at_each_refusal():
    rows = [[0, 0]]
    for choice in MARKET.sample([3, 0], 5000, seed=5):
        if choice == mnl.NO_PURCHASE:
            rows.append([0, 0])
        else:
            rows[-1][[3, 0].index(choice)] += 1
    assert mnl.sample_epochs(MARKET, [3, 0], 1000, seed=5).tolist() == rows[:1000]


def test_epochs_with_nothing_in_them():
    assert mnl.sample_epochs(MARKET, [], 3).shape == (3, 0)
    assert mnl.sample_epochs(MARKET, [0, 2], 0).shape == (0, 2)
    assert mnl.sample_epochs(MARKET, [1], 3).tolist() == [[0]] * 3


def test_estimate_and_radius_by_hand():
    assert mnl.log_term(np.int32(10**5), np.int32(10**9)) == pytest.approx(14 * math.log(10))
    assert mnl.estimate(40, 10) == 0.25
    assert mnl.radius(np.array([0, 0.5]), 400, 4) == pytest.approx([0.8, 1.2])
    assert mnl.radius(0.5, 400, 4, a=8, b=4) == pytest.approx(0.24)


@pytest.mark.parametrize("x", [0, 0.01, 0.5, 3])
@pytest.mark.parametrize("mu", [0.02, 0.5, 2])
def test_divergence_is_that_of_two_geometric_laws(x, mu):
    k = np.arange(400)
    log_p, log_q = (stats.nbinom.logpmf(k, 1, 1 / (1 + mean)) for mean in (x, mu))
    possible = log_p > -np.inf
    truth = np.exp(log_p[possible]) @ (log_p - log_q)[possible]
    assert mnl.divergence(x, mu) == pytest.approx(truth, rel=1e-10, abs=1e-15)


def test_divergence_keeps_its_digits_near_the_mean():
    h = 2.0**-30
    assert mnl.divergence(0.5 + h, 0.5) == pytest.approx(h**2 / 1.5, rel=1e-5, abs=0)
