import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from reference import assortments, revenue
from scipy import stats

import mnl_lib as mnl


def test_probabilities_and_revenue_by_hand():
    market = mnl.Market([4, 2, 1], [0.5, 1.5, 2], 2)
    assert market.probabilities([2, 0]) == pytest.approx([4 / 7, 1 / 7, 2 / 7])
    assert market.revenue([2, 0]) == pytest.approx(8 / 7)
    assert market.probabilities([]).tolist() == [1]
    assert market.revenue([]) == 0
    assert market.revenue([0, 1, 2]) == pytest.approx(7 / 5)


@pytest.mark.parametrize("k", [1, 2, 16, 17, 33, 100])
def test_customers_follow_the_model(k):
    """χ² at the level 10⁻⁴. Shelves above 16 items are searched by halving."""
    rng = np.random.default_rng(k)
    u, S = rng.uniform(0.1, 1, 120), rng.permutation(120)[:k]
    choices = mnl.Market(np.ones(120), u, k).sample(S, 200_000, seed=k)
    counts = [np.count_nonzero(choices == i) for i in [*S, mnl.NO_PURCHASE]]
    assert stats.chisquare(counts, 200_000 * np.append(u[S], 1) / (1 + u[S].sum())).pvalue > 1e-4


def test_nobody_buys_an_item_without_utility_or_from_an_empty_shelf():
    market = mnl.Market([1] * 40, [0, 1] * 19 + [0, 0], 40)
    assert set(market.sample(range(40), 20_000, 0)) == {-1, *range(1, 38, 2)}
    assert set(market.sample([], 100)) == {mnl.NO_PURCHASE}


def test_a_seed_repeats_a_sample_and_a_generator_goes_on():
    shop, rng = mnl.markets.shop(), np.random.default_rng(3)
    halves = np.append(shop.sample([1, 4], 50, rng), shop.sample([1, 4], 50, rng))
    assert np.array_equal(halves, shop.sample([1, 4], 100, seed=3))
    assert not np.array_equal(halves, shop.sample([1, 4], 100, seed=4))


@pytest.mark.parametrize("travel", [lambda m: m, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_market_cannot_be_changed(travel):
    r = np.array([1.0, 2.0])
    market = travel(mnl.Market(r, [1, 1], 1))
    r[0] = 9
    assert market.r[0] == 1
    for array in (market.r, market.u):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 5
    for name in ("r", "u", "K", "best"):
        with pytest.raises(AttributeError):
            setattr(market, name, 2)


def test_columns_of_a_data_frame_are_read_by_position():
    frame = pd.DataFrame({"r": [3, 2, 1], "u": [0.1, 1, 1]}, index=[7, 1, 0])
    for table in (frame, frame.convert_dtypes(), frame.astype(object)):
        market = mnl.Market(table.r, table.u, np.int8(1), names=table.index)
        assert (market.best, market.names) == (((1,), 1), ("7", "1", "0"))


@pytest.mark.parametrize(
    "S", [(0, 2), {0, 2}, range(0, 3, 2), np.uint8([2, 0]), pd.Series([0, 2]), [0.0, 2.0]], ids=str
)
def test_any_collection_of_item_numbers_will_do(S):
    market = mnl.Market([Fraction(1), 5, 2], np.float32([1, 1, 1]), 1e3)
    assert market.K == 3
    assert market.revenue(S) == market.revenue(i for i in S) == pytest.approx(1)


def test_a_mixed_market_averages_its_segments():
    r, segments = [1, 0.6, 0.3, 0.2], [[0.9, 0.1, 0, 0.3], [0, 0.2, 4, 9]]
    market = mnl.MixedMarket(r, segments, [3, 1], 2)
    truth = {
        S: 0.75 * revenue(r, segments[0], S) + 0.25 * revenue(r, segments[1], S)
        for S in assortments(4, 2)
    }
    assert {S: market.revenue(S) for S in truth} == pytest.approx(truth)
    assert market.best.items == max(truth, key=truth.get)
    p = np.array([0.75 * 0.9 / 1.9, 0.25 * 4 / 5, 0.75 / 1.9 + 0.25 / 5])
    assert market.probabilities([0, 2]) == pytest.approx(p)
    choices = market.sample([0, 2], 50_000, 0)
    assert stats.chisquare([(choices == i).sum() for i in (0, 2, -1)], 50_000 * p).pvalue > 1e-4


def test_graded_leaves_something_to_learn():
    for n in [*range(2, 41), 100, 1000]:
        for K in range(1, n, 1 + n // 101 * 4):
            market = mnl.markets.graded(n, K)
            first = mnl.best_assortment(market.r, np.ones(n), K).items
            assert market.revenue(first) < 0.99 * market.best.revenue, (n, K)


def test_the_lower_bound_family_hides_k_items_at_random():
    markets = [mnl.markets.lower_bound(16, 4, 0.5, seed) for seed in range(30)]
    for market in markets:
        assert sorted(market.u) == [0.25] * 12 + [0.375] * 4
        assert market.best.revenue == pytest.approx(1.5 / 2.5)
    assert {i for market in markets for i in market.best.items} == set(range(16))


def test_the_cars():
    data, market = mnl.markets.car_data(), mnl.markets.cars()
    assert market.n == len(data.region) == 131
    assert 1 - data.share.sum() == pytest.approx(0.9078, abs=5e-5)
    assert market.u.max() == 1


MENU = pd.DataFrame({"r": [3, 2, 1], "u": [0.5, 0.1, 0.9]}, ["tea", "抹茶", "bun"])


def test_series_are_matched_by_label():
    for table in (MENU, MENU.reset_index(drop=True)):
        market = mnl.Market(table.r, table.u.sort_values(), 2)
        assert market.u.tolist() == [0.5, 0.1, 0.9]
        assert mnl.best_assortment(table.r, table.u.sort_values(), 1) == ((0,), 1)
    mixed = mnl.MixedMarket([3, 2, 1], [MENU.u, MENU.u.sort_values()], [1, 1], 2)
    assert mixed.segments.tolist() == [[0.5, 0.1, 0.9]] * 2


def test_each_name_stays_with_its_item():
    plain = MENU.reset_index(names="name")
    for market in (
        mnl.Market(MENU.r, MENU.u, 2),
        mnl.Market([3, 2, 1], MENU.u, 2),
        mnl.Market(MENU.r.sort_values(), MENU.u, 2),
        mnl.Market(MENU.r.sort_values(), MENU.u.sort_values(), 2, names=MENU.index),
        mnl.Market(plain.r.sort_values(), plain.u, 2, names=plain.name),
    ):
        rows = set(zip(market.names, market.r, market.u, strict=True))
        assert rows == set(MENU.itertuples(name=None))


@pytest.mark.parametrize(
    ("r", "u", "message"),
    [
        (MENU.r, MENU.u.rename({"bun": "Bun"}), "only u has 'Bun'"),
        (MENU.r, MENU.u[:2], "only r has 'bun'"),
        (MENU.r, MENU.u.reset_index(drop=True), "by position, use .to_numpy"),
        (pd.Series([1, 2, 3], [*"aab"]), pd.Series([1, 2, 3], [*"aba"]), "occurs twice"),
    ],
)
def test_other_labels_are_refused(r, u, message):
    for function in (mnl.Market, mnl.best_assortment):
        with pytest.raises(ValueError, match=message):
            function(r, u, 1)


def test_names_work_wherever_numbers_do():
    shop, names, numbers = mnl.markets.shop(), ["Bun", 1, "Eclair"], [5, 1, 2]
    for function in (
        shop.revenue,
        shop.probabilities,
        lambda S: shop.sample(S, 50, 0),
        lambda S: mnl.sample_epochs(shop, S, 50, 0),
    ):
        np.testing.assert_array_equal(function(names), function(numbers))
    with pytest.raises(ValueError, match="2 items are called 'a'"):
        mnl.Market([1, 1], [1, 1], 1, ["a", "a"]).revenue(["a"])


def test_without_a_seed_every_draw_is_fresh():
    """Two hundred equal draws have a chance below 10⁻⁵⁰."""
    shop = mnl.markets.shop()
    assert len({shop.sample([3, 4], 1)[0] for _ in range(200)}) > 1
    assert len({mnl.sample_epochs(shop, [4], 1)[0, 0] for _ in range(200)}) > 1
