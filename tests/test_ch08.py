"""What chapter 8 says about its pictures."""

import math
from itertools import combinations, product

import numpy as np
import pytest

import mnl_lib as mnl
from mnl_lib import bounds
from mnl_lib.chapters.ch08 import envelope, family
from mnl_lib.chapters.ch08.family import Case, slope
from mnl_lib.chapters.ch08.plot_envelope import grid
from mnl_lib.chapters.ch08.plot_hardest import EPSILONS, blind_loss, shares
from mnl_lib.chapters.ch08.plot_scaling import near_the_peak
from mnl_lib.chapters.ch08.plot_two_worlds import SIZES, best_gap, laws, pinsker

each_seed = pytest.mark.parametrize("seed", range(3))
UCB = mnl.UCB()


def finished(cases):
    *_, (done, _) = family.run(cases)
    return done


def regrets(cases):
    return family.regrets(finished(cases), cases)


def worst(n, K, T, seed):
    return regrets(near_the_peak(n, K, T, seed)).max()


def edge(n, T, seed, policy=UCB):
    """The envelope's height at one horizon."""
    return regrets([row[-1] for row in grid(n, 4, T, policy, seed)]).max()


def test_remembered_runs_are_the_simulator_s_own():
    cases = [Case(8, 2, 0.5, T, seed=7) for T in (30_000, 60_000)]
    direct = [mnl.simulate(family.market(8, 2, 0.5), UCB, c.T, seed=7).mean[-1] for c in cases]
    assert list(regrets(cases)) == list(regrets(cases)) == direct
    assert family.market(8, 2, 0.5).best.items == (6, 7)


def test_the_bakery_falls_behind_the_square_root():
    horizons = (10**5, 10**6, 10**7)
    runs = mnl.sweep([(mnl.markets.shop(), UCB, T) for T in horizons], runs=2)
    assert np.all(np.diff([run.regret[:, -1] / run.T**0.5 for run in runs], axis=0) < 0)
    added = np.diff([run.regret[:, -1] for run in runs], axis=0)
    assert np.all((added > 200) & (added < 800))


def test_a_blind_guess_is_the_mean_over_all_windows():
    market = family.market(9, 2, 0.3)
    mean = np.mean([market.revenue(S) for S in combinations(range(9), 2)])
    assert blind_loss(9, 2, 0.3) == pytest.approx(market.best.revenue - mean)


@each_seed
def test_the_hardest_market_is_in_between(seed):
    cases = [Case(16, 4, epsilon, 10**6, seed) for epsilon in EPSILONS]
    regret, done = regrets(cases), finished(cases)
    assert EPSILONS[regret.argmax()] in (1 / 8, 1 / 4)
    assert regret.max() == worst(16, 4, 10**6, seed)
    assert shares(done[cases[-1]])[-4:].min() > 0.85
    assert shares(done[cases[0]]) == pytest.approx(0.25, abs=0.05)
    assert regret[0] == pytest.approx(10**6 * blind_loss(16, 4, EPSILONS[0]), rel=0.05)


def test_ten_times_the_customers_move_the_peak_left():
    regret = regrets([Case(16, 4, epsilon, 10**7) for epsilon in (1 / 8, 1 / 16, 1 / 32)])
    assert regret.argmax() == 1


def test_the_gap_is_that_of_whole_histories():
    P, Q = laws(2, 0.5)
    assert P[1] / P[2] == pytest.approx(Q[1] / Q[2])
    histories = np.array(list(product(range(3), repeat=6)))
    difference = Q[histories].prod(axis=1) - P[histories].prod(axis=1)
    assert best_gap(P[0], Q[0], 6) == pytest.approx(difference.clip(0).sum())


def test_half_the_advantage_needs_four_times_the_customers():
    def accuracy(epsilon, m):
        P, Q = laws(4, epsilon)
        return round((1 + best_gap(P[0], Q[0], m)) / 2, 2)

    assert accuracy(1 / 8, 500) == accuracy(1 / 16, 2000) == 0.67 > accuracy(1 / 16, 1000)
    assert accuracy(1 / 8, 10_000) > 0.95
    for K, epsilon in product((2, 4, 16), (1, 1 / 8, 1 / 64)):
        P, Q = laws(K, epsilon)
        assert np.all(best_gap(P[0], Q[0], SIZES) <= pinsker(K, epsilon, SIZES))


@each_seed
def test_the_envelope_has_slope_one_half_and_no_market_does(seed):
    t = [10**3, 10**4, 10**5, 10**6]
    heights = [edge(16, T, seed) for T in t]
    assert np.diff(np.log10(heights)) == pytest.approx([1, 0.47, 0.47], abs=0.04)
    assert np.all(bounds.lower_bound(16, t) < heights)
    assert np.all(heights < bounds.regret_bound(16, t))
    stark = regrets([Case(16, 4, 1.0, T, seed) for T in t])
    subtle = regrets([Case(16, 4, 1 / 64, T, seed) for T in t])
    assert slope(t[2:], stark[2:]) < 0.3 and slope(t[2:], subtle[2:]) > 0.9


@each_seed
def test_the_slope_comes_down_late(seed):
    early, later = cases = [Case(16, 4, 1.0, T, seed) for T in (10_000, 20_000)]
    done = finished(cases)
    assert not done[early].N[0, -4:].any() and done[later].N[0, -4:].all()
    assert math.log10(edge(64, 10**5, seed) / edge(64, 10**4, seed)) > 0.8


@pytest.mark.parametrize("seed", range(2))
def test_five_million_customers(seed):
    T, epsilons = 5 * 10**6, (1 / 8, 1 / 16, 1 / 32)
    regret = regrets([Case(16, 4, epsilon, T, seed) for epsilon in epsilons])
    assert epsilons[regret.argmax()] / bounds.hardest_epsilon(16, T) == pytest.approx(60, rel=0.05)
    assert regret.max() / bounds.lower_bound(16, T) == pytest.approx(150, rel=0.1)
    assert bounds.regret_bound(16, T) / regret.max() == pytest.approx(50, rel=0.1)
    assert 0.4 < slope([10**6, T], [edge(16, 10**6, seed), regret.max()]) < 0.5
    sharper = [edge(16, T, seed, mnl.UCB(8, 4)) for T in (10**4, 10**6)]
    assert slope([10**4, 10**6], sharper) > 0.5 and sharper[1] < edge(16, 10**6, seed) / 2


def test_on_to_fifty_million():
    """The preset's own runs, but only the four around each peak: all of them take too long."""
    t = [10**6, 10**7, envelope.presets["On to fifty million"]["T"]]
    rows = grid(16, 4, t[-1], UCB, 0)
    peaks = [
        [case for row in rows[k - 2 : k + 2] for case in row if case.T == T]
        for T, k in zip(t, (2, 4, 6), strict=True)
    ]
    regret = np.array([regrets(cases) for cases in peaks])
    assert set(regret.argmax(axis=1)) <= {1, 2}  # So the peak lies among them, and moves on.
    slopes = np.diff(np.log(regret.max(axis=1))) / np.diff(np.log(t))
    assert np.all((slopes > 0.4) & (slopes < 0.5))

    def share_of_80z(case):
        N, L = np.median(finished([case])[case].N), mnl.log_term(case.n, case.T)
        return mnl.radius(0, N, L) / mnl.radius(1 / case.K, N, L)

    assert np.all(np.diff([share_of_80z(cases[2]) for cases in peaks]) < 0)


@pytest.mark.parametrize("seed", range(2))
def test_regret_is_steeper_than_root_n_and_falls_with_K(seed):
    few, many, wide = (worst(n, K, 10**6, seed) for n, K in ((8, 2), (64, 2), (64, 16)))
    assert many / few == pytest.approx(7, abs=0.7)
    assert wide / many == pytest.approx(0.5, abs=0.08)
    assert worst(8, 2, 10**4, seed) == pytest.approx(worst(64, 2, 10**4, seed))
    assert (math.comb(64, 2), round(math.comb(64, 16), -14)) == (2016, 5 * 10**14)


def test_ten_million_customers_do_not_reveal_root_n():
    assert round(slope([8, 64], [worst(n, 2, 10**7, 0) for n in (8, 64)]), 1) == 0.9


@each_seed
def test_nor_does_a_smaller_radius(seed):
    rows = [[Case(n, 2, 2.0**-k, 10**6, seed, mnl.UCB(8, 4)) for k in (3, 4, 5)] for n in (8, 64)]
    assert slope([8, 64], [regrets(row).max() for row in rows]) == pytest.approx(0.85, abs=0.08)


@pytest.mark.parametrize("n, K", [(8, 2), (16, 4), (128, 16)])
def test_ties_go_to_the_first_items_however_the_engine_orders_them(n, K):
    market = family.market(n, K, 1 / 256)
    assert market.u == pytest.approx(np.sort(mnl.markets.lower_bound(n, K, 1 / 256).u))
    for order in (np.arange(n), np.arange(n)[::-1], np.random.default_rng(0).permutation(n)):
        moved = mnl.Market(market.r[order], market.u[order], K)
        assert moved.u[list(moved.best.items)].min() > 1 / K
        assert moved.u[list(mnl.simulate(moved, UCB, 100).offer[0])].max() == 1 / K
