"""What chapter 1 says about its pictures."""

from itertools import permutations

import numpy as np
import pytest
from pytest import approx

import mnl_lib as mnl
from mnl_lib.chapters.ch01.plot_arrivals import customers, deviation
from mnl_lib.chapters.ch01.plot_newcomer import curves, with_newcomer
from mnl_lib.chapters.ch01.plot_shares import chances, flows
from mnl_lib.chapters.shared.bakery import PAID
from mnl_lib.ui.style import spread

SHOP = mnl.markets.shop()
PAIR, WITH_BUN = (1, 2), (1, 2, 5)


def test_the_bun_brings_more_sales_and_less_money():
    assert [round(1 - chances(S)[-1], 2) for S in (PAIR, WITH_BUN)] == [0.41, 0.62]
    assert [round(SHOP.revenue(S), 3) for S in (PAIR, WITH_BUN, (1, 2, 3))] == [0.353, 0.335, 0.443]
    into_bun = flows(PAIR, WITH_BUN)[[1, 2, 6], 5]
    assert into_bun[2] > into_bun[:2].sum()
    assert into_bun / chances(PAIR)[[1, 2, 6]] == approx(0.35, abs=0.005)
    assert SHOP.revenue([0, 5]) / SHOP.revenue([0]) == approx(2, abs=0.05)
    scone = flows((1, 3, 4), (1, 3))[4]
    assert scone[[1, 3]].sum() == approx(scone[6])
    assert np.sum(SHOP.r > SHOP.best.revenue) == 5


@pytest.mark.parametrize(
    ("before", "after"), [(PAIR, WITH_BUN), ((0, 1, 4), (1, 3, 5)), ((), (2,)), ((3, 4), (0,))]
)
def test_the_ribbons_are_those_of_customers_with_private_rankings(before, after):
    weight, expected = np.append(SHOP.u, 1), np.zeros((7, 7))
    for ranking in permutations(range(7)):
        w = weight[list(ranking)]
        choices = tuple(next(i for i in ranking if i in (*S, 6)) for S in (before, after))
        expected[choices] += np.prod(w / np.cumsum(w[::-1])[::-1])
    assert flows(before, after) == approx(expected)
    assert expected.sum(axis=1) == approx(chances(before))


@pytest.mark.parametrize("seed", range(4))
def test_each_dart_lies_in_the_band_of_its_choice(seed):
    darts, choices = customers(WITH_BUN, 10_000, seed)
    p, options = np.roll(SHOP.probabilities(WITH_BUN), 1), np.array([-1, *WITH_BUN])
    assert np.array_equal(options[np.searchsorted(np.cumsum(p), darts)], choices)
    assert [np.mean(choices == i) for i in options] == approx(p, abs=0.015)


@pytest.mark.parametrize("seed", range(3))
def test_the_noise_hides_the_buns_harm(seed):
    harm, sd = SHOP.revenue(PAIR) - SHOP.revenue(WITH_BUN), deviation(WITH_BUN)
    assert (round(harm, 3), round(sd, 2)) == (0.018, 0.34)
    assert (2 * sd / 0.018) ** 2 == approx(1500, rel=0.05)
    assert 3.5 < 2 * sd / 10 / harm < 4
    assert round(PAID[customers(WITH_BUN, 100, 0)[1]].mean(), 3) == 0.353
    paid = PAID[SHOP.sample(WITH_BUN, 400_000, seed)]
    assert paid.std() == approx(sd, rel=0.01)
    assert np.mean(paid.reshape(-1, 100).mean(axis=1) > 0.353) == approx(0.3, abs=0.04)


def test_only_the_newcomers_price_decides():
    prices = tuple(np.arange(101) / 100)
    slopes = np.diff(curves(PAIR, prices))
    assert np.all(slopes[:36] < 0) and np.all(slopes[36:] > 0)
    assert curves((1, 3), (0.39,)) == approx(0.39)
    loved, unloved = with_newcomer(0.3, 2), with_newcomer(1, 0.1)
    assert loved.probabilities([6, *PAIR])[0] > 0.5
    assert round(loved.revenue([6, *PAIR]), 3) == 0.324
    assert round(unloved.probabilities([6, *PAIR])[0], 2) == 0.06


def test_labels_are_moved_apart_in_order():
    assert spread([0.5, 0.1, 0.52], 0.1) == approx([0.46, 0.1, 0.56])
    assert spread([1, 1], 0.1, top=1) == approx([0.9, 1])
