"""What chapter 2 says about its pictures."""

import re

import numpy as np
import pytest
from pytest import approx
from test_explorers import faults

import mnl_lib as mnl
from mnl_lib.chapters import ch02
from mnl_lib.chapters.ch02.plot_growing import by_ranking, cheeses
from mnl_lib.chapters.ch02.plot_score_lines import recipes, stack_scores
from mnl_lib.chapters.ch02.plot_search import MARKETS, bracket, searches
from mnl_lib.chapters.ch02.scores import scores, top_k, total_score
from mnl_lib.ui import style

SHOP = mnl.markets.shop()
BETAS = np.linspace(0, 1, 201)


def only_best(market):
    *_, second, first = sorted(mnl.all_assortments(market.n, market.K), key=market.revenue)
    assert market.revenue(first) > market.revenue(second) + 1e-6
    return first


def test_the_sand_fills_the_hole_or_not():
    assert total_score(SHOP, (1, 2, 5), 0.4) < 0.4 < total_score(SHOP, (1, 2, 3), 0.4)
    assert total_score(SHOP, (1, 3), 0.39) == approx(0.39)
    caption = ch02.level.render(**ch02.level.presets["An exact fit"])[1]
    assert "0.390 of sand" in caption and "holes need 0.390" in caption


def test_the_lit_set_as_the_target_rises():
    assert list(np.argsort(-scores(SHOP, 0))[:3]) == [4, 3, 1]
    assert {top_k(SHOP, beta).items for beta in BETAS[BETAS <= 0.37]} == {(1, 3, 4)}
    assert top_k(SHOP, 0.38).items == top_k(SHOP, 0.44).items == only_best(SHOP) == (1, 2, 3)
    assert top_k(SHOP, 0.44).feasible and not top_k(SHOP, 0.45).feasible
    assert top_k(SHOP, 0.75).items == (0, 1, 2)
    assert np.all(
        np.diff([stack_scores(recipes(30), K, 1, 200).market.best.revenue for K in range(1, 9)]) > 0
    )


@pytest.mark.parametrize(("n", "K"), [(6, 1), (6, 3), (6, 8), (30, 5), (30, 8)])
def test_the_bands_stack_up_to_a_curve_that_crosses_at_the_optimum(n, K):
    market, betas, items, heights = stack_scores(recipes(n), K, 1, 200)
    F = heights.sum(axis=1)
    for beta, row in zip(betas, items, strict=True):
        assert tuple(sorted(row[row >= 0])) == top_k(market, beta).items
    assert np.all(np.diff(F) <= 0)
    assert np.interp(0, BETAS - F, BETAS) == approx(market.best.revenue, abs=1e-3)


def test_the_two_searches():
    cars = searches(MARKETS["131 cars"], 10)
    best = cars.market.best.revenue
    assert round(mnl.count_assortments(131, 10), -14) == 3 * 10**14
    assert round(mnl.count_assortments(100, 10) / 1e6 / 86_400 / 30.4) == 7
    assert len(cars.newton) == 5 and round(cars.newton[1].revenue / best, 2) == 0.97
    for tests in range(11):
        low, high = bracket(cars.bisection[:tests], 1)
        assert low <= best <= high == low + 2.0**-tests
    assert cars.market.best.items in [step.items for step in cars.bisection]
    for name, K in ("6 cakes", 3), ("1,000 random items", 10):
        assert len(searches(MARKETS[name], K).newton) == 3
    for step in cars.newton:
        assert total_score(cars.market, step.items, step.revenue) == approx(step.revenue)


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


NAMES = [
    "A very long name for a flat by the sea",
    "$x^2$ \\frac{",
    "<b>a</b>\nb\t\0",
    "奶茶" * 9,
    "",
]
OWN = {
    "one item": mnl.Market([5], [40], 1),
    "millions, zeros and odd names": mnl.Market(
        [2.4e6, 1.9e6, 1.2e6, 8e5, 0], [0.01, 0.03, 0, 0.2, 4], 2, NAMES
    ),
    "tiny ties": mnl.Market([1e-7] * 10, [0.3] * 10, 4),
    "nothing pays": mnl.Market([0, 0], [1, 1], 1),
    "nothing sells": mnl.Market([3, 4], [0, 0], 2),
    "cheeses": cheeses(3),
    "cars": mnl.markets.cars(),
    "all on show": mnl.markets.uniform(200, 200),
}


@pytest.mark.filterwarnings("ignore:Glyph")  # Not every computer has a Chinese font.
@pytest.mark.parametrize("name", OWN)
@pytest.mark.parametrize("picture", [ch02.score_lines, ch02.search], ids=["lines", "search"])
def test_her_own_market_draws_at_both_ends(picture, name):
    explorer = picture(market=OWN[name])
    canvas = explorer.canvas()
    for end in (0, -1):
        values = {name: control.ends()[end] for name, control in explorer.controls.items()}
        assert not list(faults(explorer, canvas, values)), values
    assert not list(faults(explorer, canvas, explorer.values()))


@pytest.mark.parametrize("seed", range(6))
def test_her_own_market_gets_the_answers_of_brute_force(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(1, 9))
    r, u = rng.integers(0, 9, n) * 10.0 ** rng.integers(-3, 6), rng.integers(0, 9, n) / 3
    market = mnl.Market(r, u, int(rng.integers(1, n + 1)))
    best, lines = mnl.brute_force(r, u, market.K).revenue, ch02.score_lines(market=market)
    targets = np.array(lines.controls["beta"].values)
    last_yes = targets[targets <= best * (1 + 1e-9)][-1]
    assert "meets the target" in lines.render(beta=last_yes)[1]
    assert "falls short" in lines.render(beta=targets[targets > last_yes][0])[1]
    caption = ch02.search(market=market, tests=10).render()[1]
    assert f"{style.number(best, 5)}. No rise" in caption


@pytest.mark.parametrize(("picture", "most"), [(ch02.score_lines, 200), (ch02.search, 100_000)])
def test_a_market_that_cannot_be_drawn_is_refused(picture, most):
    with pytest.raises(ValueError, match=re.escape(f"up to {most:,} items")):
        picture(market=mnl.markets.uniform(most + 1, 3))
    with pytest.raises(ValueError, match="MixedMarket"):
        picture(market=mnl.MixedMarket([1, 2], [[1, 0], [0, 1]], [1, 1], 1))


def test_the_tea_shop():
    teas = mnl.Market([32, 28, 25, 18, 12], [0.2, 0.5, 0.4, 1.5, 3.0], 3)
    assert scores(teas, 0).argmax() == 4 and 4 not in only_best(teas)
    assert teas.best.revenue == approx(15)
