"""What chapter 2 says about its pictures."""

import numpy as np
import pytest
from pytest import approx

import mnl_lib as mnl
from mnl_lib.chapters import ch02
from mnl_lib.chapters.ch02.plot_growing import by_ranking, cheeses
from mnl_lib.chapters.ch02.plot_score_lines import BETAS, kitchen, lit_scores, seats
from mnl_lib.chapters.ch02.plot_search import bracket, race
from mnl_lib.chapters.ch02.scores import ask, scores, total

SHOP = mnl.markets.shop()


def only_best(market):
    *_, second, first = sorted(mnl.all_assortments(market.n, market.K), key=market.revenue)
    assert market.revenue(first) > market.revenue(second) + 1e-6
    return first


def test_the_sand_fills_the_hole_or_not():
    assert total(SHOP, (1, 2, 5), 0.4) < 0.4 < total(SHOP, (1, 2, 3), 0.4)
    assert total(SHOP, (1, 3), 0.39) == approx(0.39)
    caption = ch02.level.render(**ch02.level.presets["An exact fit"])[1]
    assert "0.390 of sand" in caption and "holes need 0.390" in caption


def test_the_lit_set_as_the_target_rises():
    assert list(np.argsort(-scores(SHOP, 0))[:3]) == [4, 3, 1]
    assert {ask(SHOP, beta).items for beta in BETAS[BETAS <= 0.37]} == {(1, 3, 4)}
    assert ask(SHOP, 0.38).items == ask(SHOP, 0.44).items == only_best(SHOP) == (1, 2, 3)
    assert ask(SHOP, 0.44).feasible and not ask(SHOP, 0.45).feasible
    assert ask(SHOP, 0.75).items == (0, 1, 2)
    assert np.all(np.diff([kitchen(30, K).best.revenue for K in range(1, 9)]) > 0)


@pytest.mark.parametrize(("n", "K"), [(6, 1), (6, 3), (6, 8), (30, 5), (30, 8)])
def test_the_bands_stack_up_to_a_curve_that_crosses_at_the_optimum(n, K):
    market, F = kitchen(n, K), np.nansum(lit_scores(n, K), axis=1)
    for beta, row in zip(BETAS, seats(n, K), strict=True):
        assert tuple(sorted(row[row >= 0])) == ask(market, beta).items
    assert np.all(np.diff(F) <= 0)
    assert np.interp(0, BETAS - F, BETAS) == approx(market.best.revenue, abs=1e-3)


def test_the_two_searches():
    cars = race("131 cars", 10)
    best = cars.market.best.revenue
    assert round(mnl.count_assortments(131, 10), -14) == 3 * 10**14
    assert round(mnl.count_assortments(100, 10) / 1e6 / 86_400 / 30.4) == 7
    assert len(cars.newton) == 5 and round(cars.newton[1].revenue / best, 2) == 0.97
    for tests in range(11):
        low, high = bracket(cars.halving[:tests])
        assert low <= best <= high == low + 2.0**-tests
    assert cars.market.best.items in [step.items for step in cars.halving]
    assert len(race("6 cakes", 3).newton) == len(race("1,000 random items", 10).newton) == 3
    for step in cars.newton:
        assert total(cars.market, step.items, step.revenue) == approx(step.revenue)


def test_the_cheddar_is_in_in_out_and_in():
    assert [only_best(cheeses(K)) for K in (1, 2, 3, 4)] == [(3,), (1, 3), (0, 1, 2), (0, 1, 2, 3)]
    two, three = (scores(cheeses(K), cheeses(K).best.revenue).round(2) for K in (2, 3))
    assert (two[3], two[0], three[3], three.argmin()) == (1.38, 1.05, 0.12, 3)


def test_rules_of_thumb_in_the_bakery():
    for key in SHOP.r, SHOP.u, SHOP.r * SHOP.u:
        assert by_ranking(SHOP, key) < SHOP.best.revenue and key.argmax() in (0, 4)
    roomy = mnl.markets.shop(6)
    assert by_ranking(roomy, roomy.r) == approx(roomy.best.revenue) and 5 not in roomy.best.items
    greedy = []
    for K in range(1, 6):
        greedy.append(max({*range(6)} - {*greedy}, key=lambda i: SHOP.revenue([*greedy, i])))
        assert tuple(sorted(greedy)) == mnl.markets.shop(K).best.items
