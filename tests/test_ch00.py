"""What chapter 0 says about its pictures."""

import numpy as np
import pytest

import mnl_lib as mnl
from mnl_lib.chapters.ch00.plot_by_hand import sales
from mnl_lib.chapters.ch00.plot_watch import first_offer

SHOP = mnl.markets.shop()


def test_the_bakery():
    first, second, *_ = sorted(map(SHOP.revenue, mnl.all_assortments(6, 3)), reverse=True)
    assert [SHOP.names[i] for i in SHOP.best.items] == ["Tart", "Eclair", "Brownie"]
    assert first > SHOP.revenue([0, 1, 2]) > SHOP.revenue([3, 4, 5])
    assert 0 < 50 * (first - second) < 1
    assert round(SHOP.probabilities([3, 1, 2])[0], 2) == 0.26
    assert round(SHOP.probabilities([3, 4, 5])[0], 2) == 0.17
    assert mnl.count_assortments(6, 3) == 41
    assert round(mnl.count_assortments(100, 10), -13) == 2 * 10**13
    lucky = sales(((0, 1, 2),) * 12, seed=0)[1] @ SHOP.r
    assert (round(lucky.sum()), round(600 * SHOP.revenue([0, 1, 2]))) == (260, 233)
    days = sales(((0, 1, 2),) * 200, seed=0)[1] @ SHOP.r
    assert np.mean(days <= 16) > 0.05 and np.mean(days >= 23) > 0.05


def test_the_curve_starts_straight_and_bends():
    market = mnl.markets.graded(10, 4)
    short, opening, long = (mnl.simulate(market, mnl.UCB(), T, 4) for T in (2000, 200_000, 10**7))
    slope = market.best.revenue - market.revenue(first_offer(short))
    assert np.all(short.regret[:, -1] == pytest.approx(slope * 2000))
    assert np.all((short.index == 1).sum(axis=1) > 5)
    assert opening.regret[:, -1] == pytest.approx(3000, rel=0.2)
    assert np.all(market.u < opening.index) and np.all(opening.index[:, :-1] < 1)
    assert long.regret[:, -1] / opening.regret[:, -1] == pytest.approx(3, abs=0.6)


def test_a_hundred_items_are_learned():
    result = mnl.simulate(mnl.markets.graded(100, 10), mnl.UCB(), 10**7, 2, checkpoints=[5e6])
    assert np.all(result.regret[:, 1] < 1.5 * result.regret[:, 0])


def test_the_showroom_works_down_the_price_list():
    cars = mnl.markets.cars()
    early, later = (mnl.simulate(cars, mnl.UCB(), T, 4) for T in (10_000, 2 * 10**6))
    first = first_offer(early)
    assert set(first) == set(np.argsort(-cars.r)[:4])
    assert all(cars.r[list(S)].min() > np.quantile(cars.r, 0.85) for S in early.offer)
    assert all(len(set(S) & set(cars.best.items)) > 5 for S in later.offer)
