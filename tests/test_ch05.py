"""What chapter 5 says about its pictures."""

import math

import numpy as np
import pytest
from scipy import stats

import mnl_lib as mnl
from mnl_lib import bounds
from mnl_lib.chapters import ch05
from mnl_lib.chapters.ch05.chances import MU, chance
from mnl_lib.chapters.ch05.plot_band import PATHS, WALKS, log_misses, purchases
from mnl_lib.chapters.ch05.plot_tails import BELL, CHAIN, CHEBYSHEV, RATIOS, SIZES, log_exact
from mnl_lib.chapters.ch05.plot_tilt import log_markov_bound, tilted_mean
from mnl_lib.indices import ucb_index

each_seed = pytest.mark.parametrize("seed", range(5))


def chain(x, mu, m):
    """The 1/8, C3, Chernoff and the exact tail."""
    return np.array([curve.log_chance(x, mu, m) for curve in CHAIN])


def test_chances_are_written_to_two_figures():
    written = [chance(math.log(p)) for p in (1, 0.0254, 42.3, 9.97e-7, 4.2e-12)]
    assert written == ["1", "0.025", "42", "1.0·10⁻⁶", "4.2·10⁻¹²"]
    assert (chance(-math.inf), chance(-1000 * math.log(10) + 1)) == ("0", "2.7·10⁻¹⁰⁰⁰")


def test_the_gateau_often_sells_nothing():
    assert round(math.exp(bounds.log_pmf(0, mnl.markets.shop().u[0], 20)), 2) == 0.15


@pytest.mark.parametrize("theta", [0, 0.15, 0.55])
def test_the_tilt_is_the_weighted_law(theta):
    k = np.arange(600)
    weighted = stats.nbinom.pmf(k, 30, 1 / (1 + MU)) * np.exp(theta * (k - 30))
    assert math.log(weighted.sum()) == pytest.approx(log_markov_bound(theta, 1, MU, 30), abs=1e-9)
    tilted = np.exp(bounds.log_pmf(k, tilted_mean(theta, MU), 30))
    assert weighted / weighted.sum() == pytest.approx(tilted, abs=1e-12)


def test_the_best_tilt_puts_the_mean_on_the_threshold():
    theta = np.linspace(0, 0.6, 6001)
    for x in ch05.tilt.controls["x"].values:
        bound = log_markov_bound(theta, x, MU, 30)
        assert tilted_mean(theta[bound.argmin()], MU) == pytest.approx(x, abs=1e-3)
        assert bound.min() == pytest.approx(bounds.log_chernoff_bound(x, MU, 30), abs=1e-5)
    none, best, far = (log_markov_bound(p["theta"], 1, MU, 30) for p in ch05.tilt.presets.values())
    assert none == 0 < far and chance(best) == "0.14"
    assert chance(bounds.log_upper_tail(1, MU, 30)) == "0.025"


def test_what_each_step_gives_away():
    logs = chain(1.2, MU, 200)
    assert math.exp(logs[-1]) == pytest.approx(stats.nbinom.sf(239, 200, 1 / 1.6), rel=1e-9, abs=0)
    assert math.exp(logs[-1]) / 2e-13 == pytest.approx(1, abs=0.15)
    assert np.exp(-np.diff(logs)) == pytest.approx([150, 500, 18], rel=0.06)
    assert math.exp(logs[-1] - BELL.log_chance(1.2, MU, 200)) == pytest.approx(90_000, rel=0.05)
    assert CHEBYSHEV.log_chance(1.2, MU, 500) > math.log(1e-3)
    *_, chernoff, exact = chain(1.2, MU, 500) - logs
    assert exact / chernoff == pytest.approx(1, abs=0.02)


def test_the_bounds_are_nested_wherever_the_mean_is_at_most_one():
    for mu in (mu for mu in ch05.tails.controls["mu"].values if mu <= 1):
        logs = chain(RATIOS[:, None] * mu, mu, SIZES)
        assert np.all(np.diff(logs, axis=0) <= 1e-9)


def test_the_presets_of_the_tails():
    below, above = chain(0.4 * MU, MU, 200), chain(1.6 * MU, MU, 200)
    assert below[-1] < above[-1] and below[0] == pytest.approx(above[0])
    assert bounds.log_chernoff_bound(0, 0.1, 200) == pytest.approx(log_exact(0, 0.1, 200))
    eighth, quadratic, chernoff, exact = chain(8, 4, 100)
    assert max(eighth, quadratic) < exact < chernoff


@each_seed
def test_paths_keep_well_inside_and_the_bound_waits(seed):
    L, m = mnl.log_term(6, 10**5), np.arange(1, 10_001)
    sold = purchases(MU, m, PATHS, seed)
    error, (low, high) = sold / m - MU, bounds.band(MU, m, L)
    assert np.all((0.6 * (low - MU) < error) & (error < 0.6 * (high - MU)))
    first = next(N for N in m if ucb_index(N, sold[0, N - 1], L) < 1)
    assert first > 5000 and abs(error[0, 2000:]).max() < 0.07


def test_the_wait_is_80_L():
    L = mnl.log_term(6, 10**5)
    assert ucb_index(1064, 0, L) == 1 > ucb_index(1065, 0, L)
    assert ucb_index(500, 0, mnl.log_term(6, 500)) == 1
    assert round(mnl.log_term(6, 10**8) / L, 1) == 1.5
    assert round(80 * mnl.log_term(2, 1000), 2) == 608.07


def test_one_size_against_all_sizes():
    one, ever, union = np.exp(log_misses(6, 500, 1))
    assert (round(one.max(), 3), round(ever[-1], 2)) == (0.017, 0.11) and union[-1] > 1
    assert np.all(one <= ever * (1 + 1e-9)) and np.all(ever <= union * (1 + 1e-9))
    one, ever, _ = np.exp(log_misses(6, 500, 0.5))
    assert one.max() < 0.1 and round(ever[-1], 1) == 0.5
    assert round(log_misses(6, 500, 16)[1][-1] / math.log(10)) == -27


@each_seed
@pytest.mark.parametrize("c", [0.5, 1, 16])
def test_sampled_paths_escape_as_often_as_computed(c, seed):
    m = np.arange(1, 501)
    u_hat, (low, high) = purchases(MU, m, WALKS, seed) / m, bounds.band(MU, m, math.log(3000), c)
    escaped = ((u_hat < low) | (u_hat > high)).any(axis=1).mean()
    p = math.exp(log_misses(6, 500, c)[1][-1])
    assert abs(escaped - p) <= 4 * math.sqrt(p * (1 - p) / WALKS)


def test_the_small_example_of_a_tilt():
    k = np.arange(400)
    chances = stats.geom.pmf(k + 1, 0.5)
    products = chances * 1.5**k
    assert products[:5] == pytest.approx([0.5, 0.375, 0.281, 0.211, 0.158], abs=5e-4)
    assert (products.sum(), k @ products / 2, chances[5:].sum()) == pytest.approx((2, 3, 1 / 32))
    bound = math.exp(log_markov_bound(math.log(1.5), 5, 1, 1))
    assert round(bound, 2) == 0.26 and bound**10 < 2e-6
    assert math.exp(CHEBYSHEV.log_chance(5, 1, 10)) == pytest.approx(1 / 80)


@pytest.mark.parametrize(
    ("explorer", "setting", "panel"),
    [
        (ch05.tails, {"lam": 3}, 0),
        (ch05.tails, ch05.tails.presets["Break μ ≤ 1"], 1),
        (ch05.tilt, {"theta": 0.6, "x": 0.7, "m": 100}, 2),
        (ch05.every_m, {"c": 16, "n": 1000, "T": 200}, 1),
    ],
)
def test_the_axis_stretches_to_what_the_text_points_at(explorer, setting, panel):
    ax = explorer.render(**setting)[0].axes[panel]
    low, high = ax.get_ylim()
    if explorer is ch05.tails:
        heights = ax.collections[-1].get_offsets()[:, 1]
    else:
        heights = np.atleast_1d(ax.lines[-1].get_ydata())
    assert np.all((low < heights) & (heights < high))
