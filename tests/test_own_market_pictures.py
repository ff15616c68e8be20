"""A reader's own market in the pictures of chapters 6, 7 and 9."""

import numpy as np
import pytest
from test_explorers import faults

import mnl_lib as mnl
from mnl_lib.chapters import ch06, ch07, ch09
from mnl_lib.chapters.ch07.plot_ladder import climb

SHOP = mnl.markets.shop()
NAMES = ["抹茶ラテと和菓子のセット", "$x^{$", "<b>bold", "_hidden", "two\nlines\0", "long " * 40]
MARKETS = {
    "one item": mnl.Market([3], [0.5], 1),
    "no prices": mnl.Market([0, 0], [0.5, 0.2], 1),
    "no buyers": mnl.Market([1, 2], [0, 0], 2),
    "some zeros": mnl.Market([0, 1, 2, 3], [1, 0.5, 0.2, 0], 2),
    "ties": mnl.Market([7] * 5, [0.3] * 5, 3),
    "tiny unit": mnl.Market(SHOP.r * 3e-12, SHOP.u, 3),
    "huge unit": mnl.Market(SHOP.r * 7e15, SHOP.u, 3),
    "names": mnl.Market(SHOP.r * 12_345, SHOP.u, 3, NAMES),
    "twenty": mnl.markets.graded(20, 20),
}
each_picture = pytest.mark.parametrize(
    "explorer", [ch06.scrub, ch07.ladder, ch09.race], ids=["scrub", "ladder", "race"]
)


@each_picture
@pytest.mark.parametrize("name", MARKETS)
def test_odd_markets_are_drawn_in_full(explorer, name):
    own = explorer(market=MARKETS[name], T=2000)
    canvas = own.canvas()
    assert not list(faults(own, canvas, own.values(), None))
    assert not {"n", "K", "market"} & set(own.controls)
    for ax in canvas.axes:
        assert all(label.get_window_extent().x0 >= 0 for label in ax.get_yticklabels())


@each_picture
def test_the_bakery_reads_the_same_as_a_market_of_her_own(explorer):
    usual = mnl.markets.graded(10, 4) if explorer is ch09.race else SHOP
    assert explorer(market=usual).render(T=2000)[1] == explorer.render(T=2000)[1]


def test_items_without_names_are_called_items():
    for K, words in (1, "shows item 0."), (2, "shows items 0, 1."):
        assert words in ch06.scrub.render(market=mnl.Market([1, 1], [1, 0.5], K), T=1000, now=0)[1]


def test_a_market_without_its_keyword_is_told_the_keyword():
    with pytest.raises(TypeError, match="with its name: market=…, now=…"):
        ch06.scrub(SHOP)


def test_the_unit_of_revenue_scales_every_rung():
    ones, others = (climb(mnl.Market(k * SHOP.r, SHOP.u, 3), 5000, 0).heights for k in (1, 512))
    np.testing.assert_allclose(others, 512 * ones)


@pytest.mark.parametrize("explorer, most", [(ch06.scrub, 20), (ch07.ladder, 200), (ch09.race, 200)])
def test_the_largest_market_and_one_more(explorer, most):
    assert explorer(market=mnl.markets.graded(most, 5)).render(T=1000)[1]
    with pytest.raises(ValueError, match=f"up to {most} items; the market has {most + 1}"):
        explorer(market=mnl.markets.graded(most + 1, 5))


def test_a_utility_above_1_is_named():
    keen, word = mnl.Market([9.5, 9, 7, 4.5], [0.2, 0.6, 0.3, 5.2], 2), "Item 3 has u = 5.2"
    for explorer in (ch06.scrub, ch09.race):
        assert word in explorer(market=keen).render(T=1000)[1]
    with pytest.raises(ValueError, match=word):
        ch07.ladder(market=keen)
    with pytest.raises(ValueError, match="no epoch ended"):
        ch06.scrub(market=mnl.Market([1], [1e12], 1)).render()


def test_only_the_race_takes_customers_who_are_not_mnl():
    crowds = mnl.MixedMarket([1, 0.8], [[1, 0], [0.1, 1]], [1, 1], 1)
    assert "KL-UCB" in ch09.race(market=crowds).render(T=1000)[1]
    for explorer in (ch06.scrub, ch07.ladder):
        with pytest.raises(ValueError, match="needs a Market"):
            explorer(market=crowds)
