"""An assertion behind each sentence of chapter 12 about a figure or a number."""

import math

import numpy as np
import pytest
from scipy import integrate

import mnl_lib as mnl
from mnl_lib import bounds, claims
from mnl_lib.chapters import ch12
from mnl_lib.chapters.ch12.plot_between import RATIOS, guess
from mnl_lib.chapters.ch12.plot_plane import A, B, allowance, chances, missed_by

X = 0.6 * RATIOS
ALLOWED = allowance(6, 1000)
OPTIMISM = (lambda trace: trace.index), ">=", (lambda trace: trace.market.u)


def miss(a, b, u=0.6, T=1000):
    return bounds.miss_probability(mnl.UCB(a, b), u, 6, T)


def red(theta, mu=0.6):
    return RATIOS[guess(mu * RATIOS, mu, theta) > mnl.divergence(mu * RATIOS, mu)]


def test_the_first_guess_fails_exactly_above_the_mean():
    found = claims.conjecture(mnl.divergence, ">=", guess, x=(0, 10), mu=(0, 1), theta=0)
    x, room = found.figure().axes[2].lines[0].get_data()  # The lower left panel.
    assert ((room < 0) == (x > found.counterexample["mu"])).all()


def test_only_one_third_has_no_red_band():
    assert 1 < red(0.3).min() < 1.01 and 0.99 < red(0.35).max() < 1
    assert red(0.5).min() < 0.01 and 0.99 < red(0.5).max() < 1
    for mu in ch12.between.controls["mu"].values:
        assert [t for t in ch12.between.controls["theta"].values if not len(red(t, mu))] == [1 / 3]
    ratio = guess(X, 0.6) / mnl.divergence(X, 0.6)
    assert X[ratio.argmax()] == pytest.approx(0.6, abs=0.01) and ratio.max() > 0.9999


@pytest.mark.parametrize(("x", "mu"), [(0.01, 0.6), (1.2, 0.6), (3, 40), (40, 3)])
def test_the_identity_in_the_proof(x, mu):
    def weighted(s):
        y = mu + s * (x - mu)
        return 2 * (1 - s) / (y * (1 + y))

    mean = integrate.quad(weighted, 0, 1)[0]
    assert (x - mu) ** 2 / 2 * mean == pytest.approx(mnl.divergence(x, mu), rel=1e-8)


def test_the_new_lemma_beside_c3():
    assert (guess(X, 0.6) > bounds.divergence_floor(X, 0.6)).all()
    lost = mnl.divergence(1.2, 0.6) - np.array([bounds.divergence_floor(1.2, 0.6), guess(1.2, 0.6)])
    assert np.exp(200 * lost) == pytest.approx([500, 3], rel=0.15)
    ratio = bounds.divergence_floor(2 * RATIOS, 2) / mnl.divergence(2 * RATIOS, 2)
    assert ratio.min() < 1 < ratio.max()
    assert (guess(0, 1), bounds.divergence_floor(0, 1)) == pytest.approx((0.45, 0.5))


@pytest.mark.parametrize("seed", range(3))
def test_runs_refute_only_a_very_small_radius(seed):
    assert claims.every_epoch(*OPTIMISM, policy=mnl.UCB(0.5, 0.25), seed=seed).counterexample
    assert claims.every_epoch(*OPTIMISM, policy=mnl.UCB(4, 2), seed=seed).passed


@pytest.mark.parametrize(("u", "T"), [(0.05, 1000), (0.6, 100), (1, 300)])
def test_the_map_is_the_miss_probability(u, T):
    expected = [[miss(a, b, u, T) for a in A] for b in B]
    assert chances(u, 6, T) == pytest.approx(np.array(expected), rel=1e-9, abs=1e-280)


def test_what_the_presets_show():
    assert round(1 / ALLOWED) == 18_000
    assert (f"{miss(4, 2):.1e}", f"{miss(4, 2, 1):.1e}") == ("7.9e-06", "9.6e-05")
    assert miss(4, 2) < ALLOWED < miss(4, 2, 1)
    assert ALLOWED / miss(8, 4) == pytest.approx(5e6, rel=0.02)
    assert 1 / miss(2, 1) == pytest.approx(200, rel=0.03)
    assert miss(32, 0) > 0.5
    assert miss(32, 80) == 0 < miss(32, 80, T=10_000) and 80 * math.log(6000) / 1000 > 0.6
    assert all(miss(4, 3, u) < ALLOWED for u in ch12.plane.controls["u"].values)
    assert miss(4, 3, 1, 10_000) > allowance(6, 10_000)


def test_the_jump_is_no_sale_at_all_and_a_holds_down_the_rise():
    first = math.ceil(4 * math.log(6000) / 0.6)
    curves = [missed_by(a, 4, 0.6, 6, 1000) for a in (4, 8, 32)]
    for missed in curves:
        assert missed[first - 2] == 0 and missed[first - 1] == pytest.approx(1.6**-first, 1e-9, 0)
    rises = [missed[-1] / missed[first - 1] for missed in curves]
    assert rises[0] > 1000 * rises[1] and rises[1] > 5 * rises[2]


def test_a_chance_too_small_for_a_float_is_not_called_impossible():
    assert "less than 10⁻²⁹⁰" in ch12.plane.render(a=32, b=80, u=0.4, n=100, T=3000)[1]


def test_your_turn():
    def passes(less, start):
        return claims.conjecture(
            lambda N: sum(1 / math.sqrt(k) for k in range(1, N + 1)),
            "<=",
            lambda N: 2 * math.sqrt(N) - less,
            N=range(start, 301),
        ).passed

    assert [passes(1, 1), passes(1.4, 1), passes(1.4, 100)] == [True, False, True]
