"""What chapter 3 says about its pictures."""

import numpy as np
import pytest

import mnl_lib as mnl
from mnl_lib.chapters import ch03
from mnl_lib.chapters.ch03.plot_area import REVENUES, WINDOWS, revenue_over_time, winner
from mnl_lib.chapters.ch03.plot_likelihood import AXIS, MIXED, TOGETHER, visits
from mnl_lib.chapters.ch03.plot_rates import RATES
from mnl_lib.chapters.shared.plot_arms import random_gap
from mnl_lib.fit import tally

SHOP = mnl.markets.shop()
each_seed = pytest.mark.parametrize("seed", range(3))


def test_trials_seldom_find_the_best_window():
    kept = {m: np.array([winner(m, seed) for seed in range(100)]) for m in (5, 50, 200)}
    best = WINDOWS.index(SHOP.best.items)
    assert np.mean(kept[50] == best) < 1 / 3
    assert 0.2 < np.mean(kept[200] == best) < 0.8
    assert np.median(SHOP.best.revenue - REVENUES[kept[5]]) > 0.05
    assert revenue_over_time(200, 10_000, 0)[0][-2] == 8200


def race(n, K, T, seed):
    market = mnl.markets.graded(n, K)
    return [mnl.simulate(market, p, T, seed=seed).mean[-1] for p in (mnl.NaiveUCB(), mnl.UCB())]


@each_seed
def test_naive_ucb_suffers_from_many_arms(seed):
    assert mnl.count_assortments(15, 4) == 1940
    naive, _ = race(15, 4, 200_000, seed)
    assert 1 - naive / (200_000 * random_gap(15, 4)) == pytest.approx(0.1, abs=0.04)
    assert np.divide(*race(10, 1, 200_000, seed)) < 1
    assert np.divide(*race(10, 4, 10**6, seed)) == pytest.approx(7, abs=0.6)


def test_the_estimate_of_random_guessing_is_close():
    market = mnl.markets.graded(15, 4)
    gaps = [market.best.revenue - market.revenue(S) for S in mnl.all_assortments(15, 4) if S]
    assert random_gap(15, 4) == pytest.approx(np.mean(gaps), abs=4 * np.std(gaps) / 1000**0.5)


def test_past_the_limit_only_the_first_round_is_drawn():
    assert mnl.count_assortments(100, 10) > 10**6 * 10**7
    canvas, caption = ch03.arms.render(n=100, K=10, T=1000)
    assert "not run" in caption and "100%" in caption
    guess, _, first_round = canvas.axes[1].lines
    assert np.array_equal(guess.get_xydata(), first_round.get_xydata())


def test_raw_rates_can_rank_wrongly():
    assert {len(rates) for rates in RATES} == {16}
    caption = ch03.rates.render()[1]
    assert "22.2%" in caption and "17.1%" in caption and "wrongly" in caption
    assert all("rightly" in ch03.rates.render(**p)[1] for p in ch03.rates.presets.values())


@each_seed
def test_the_likelihood(seed):
    def width(T):
        data = visits(MIXED, T, False, seed)
        sales, u = tally(*data), mnl.fit_utilities(*data).u
        assert sales.expected(u) == pytest.approx(sales.bought.sum(axis=0))
        cut = sales.log_likelihood(np.outer(np.geomspace(0.1, 10, 1000), u))
        return np.sum(cut > cut.max() - 3)

    assert width(1000) / width(100) == pytest.approx(1 / 3, abs=0.05)
    offers, choices = visits(TOGETHER, 100, False, seed)
    refusals, *sold = np.bincount(choices + 1)
    assert mnl.fit_utilities(offers, choices).u == pytest.approx(np.divide(sold, refusals))
    receipts = visits(TOGETHER, 100, True, seed)
    assert not mnl.fit_utilities(*receipts).exists
    assert np.all(np.diff(tally(*receipts).log_likelihood(np.outer(AXIS, [1, 1.5]))) > 0)


def test_tiny_samples_draw():
    """Five customers may leave a cake unsold, or buy nothing at all."""
    canvas = ch03.likelihood.canvas()
    for seed in range(12):
        for receipts in (False, True):
            values = ch03.likelihood.values(T=5, receipts=receipts, seed=seed)
            assert "nan" not in next(ch03.likelihood.frames(canvas, values)).caption


@each_seed
def test_trusting_the_estimate(seed):
    policies = [mnl.Greedy(), *map(mnl.ExploreThenCommit, (10, 100, 1000))]
    results = mnl.sweep([(SHOP, policy, 10_000) for policy in policies], 30, seed)
    right = [result.offer.count(SHOP.best.items) for result in results]
    greedy, short, fair, long = (result.mean[-1] for result in results)
    assert right[0] <= 4 and right[1] <= 20 and right[2] >= 22 and right[3] >= 29
    assert greedy > 2 * long and fair < min(short, long)


def test_one_refusal_banishes_greedys_first_window():
    traces = [mnl.record(SHOP, mnl.Greedy(), 300, seed) for seed in range(12)]
    assert all(np.flatnonzero(trace.offered[0]).tolist() == [0, 1, 2] for trace in traces)
    unlucky = [trace for trace in traces if trace.lengths[0] == 1]
    assert unlucky and not any(trace.offered[1:, :3].any() for trace in unlucky)
    rest = max(SHOP.revenue(S) for S in WINDOWS if min(S) > 2)
    assert rest == SHOP.revenue([3, 4]) and 0.089 < SHOP.best.revenue - rest < 0.09


@pytest.mark.parametrize("m", [1, 2, 100])
def test_no_bakers_line_leaves_its_panel(m):
    explorer = ch03.trusting
    canvas = explorer.canvas()
    for frame in explorer.frames(canvas, explorer.values(m=m, T=1000)):
        for ax in canvas.figure.axes:
            lines = [line for fan in ax.collections for line in fan.get_segments()]
            assert all(line[:, 1].max() < ax.get_ylim()[1] for line in lines)
        magnified = "magnified" in frame.caption
    assert len(lines) == 30
    assert magnified == (m == 100)
