"""The plain algorithm, and the compiled engine held to it on the same customers."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
import reference
from scipy import stats

import mnl_lib as mnl

SHOP = mnl.markets.shop()
POLICIES = [
    mnl.UCB(), mnl.UCB(2, 1), mnl.LazyUCB(2, 1), mnl.KLUCB(), mnl.Greedy(), mnl.ExploreThenCommit(9)
]  # fmt: skip


def serve(seller, market, customers, rng):
    offers = []
    for _ in range(customers):
        offers.append(seller.offer())
        bought = reference.customer(market.u, offers[-1], rng)
        seller.observe(mnl.NO_PURCHASE if bought is None else bought)
    return offers


@pytest.mark.parametrize("policy", POLICIES, ids=lambda policy: policy.name)
@pytest.mark.parametrize(("n", "K"), [(1, 1), (7, 3), (9, 9), (25, 4)])
def test_the_engine_makes_the_sellers_offers_to_the_same_customers(policy, n, K):
    """Random revenues, so that no two sets tie."""
    market, T = mnl.markets.uniform(n, K, seed=n), 4000
    trace, seller = mnl.record(market, policy, T), mnl.Seller(market.r, K, T, policy=policy)
    indices = []
    for offered, counts in zip(trace.offered, trace.counts, strict=True):
        for choice in [*np.repeat(range(n), counts), mnl.NO_PURCHASE]:
            assert seller.offer() == tuple(np.flatnonzero(offered))
            seller.observe(choice)
        indices.append(list(seller.u_bar))
    first = -1 if policy.opening(n, K, T) else 0  # An opening consults no index.
    np.testing.assert_allclose(indices[first:], trace.index[first:], rtol=1e-12)


def test_the_seller_is_the_definition():
    seller = mnl.Seller(SHOP.r, 3, 9000)
    serve(seller, SHOP, 9000, np.random.default_rng(0))
    seller.observe(mnl.NO_PURCHASE if seller.offer() else None)
    L = np.log(6 * 9000)
    upper = [
        reference.upper_bound(*both, L) for both in zip(seller.N, seller.purchases, strict=True)
    ]
    assert min(upper) < 1
    assert list(seller.offer()) == sorted(reference.best_set(SHOP.r, upper, 3))


def test_thompson_has_the_engines_law():
    """Kolmogorov–Smirnov on the regret, at the level 10⁻⁴."""
    rng, T, gaps = np.random.default_rng(0), 150, []
    for _ in range(80):
        offers = serve(mnl.Seller(SHOP.r, 3, T, rng, mnl.Thompson()), SHOP, T, rng)
        gaps.append(sum(SHOP.best.revenue - reference.revenue(SHOP.r, SHOP.u, S) for S in offers))
    fast = mnl.simulate(SHOP, mnl.Thompson(), T, 1000).regret[:, -1]
    assert stats.ks_2samp(gaps, fast).pvalue > 1e-4


@pytest.mark.parametrize("kind", ["Thompson", "own"])
def test_pickled_in_mid_epoch_and_asked_twice(kind):
    own = kind == "own" and mnl.IndexPolicy(lambda N, sold, L: (sold + 1) / (N + 1))
    seller = mnl.Seller(SHOP.r, 3, 400, 1, own or mnl.Thompson())
    serve(seller, SHOP, 100, np.random.default_rng(0))
    seller.observe(seller.offer()[0])
    twin = pickle.loads(pickle.dumps(seller))
    assert len({twin.offer() for _ in range(20)}) == 1
    ours, theirs = (serve(s, SHOP, 300, np.random.default_rng(1)) for s in (seller, twin))
    assert ours == theirs and len(set(ours)) > 1


@pytest.mark.parametrize(
    "choice", [5, 6, -2, 0.5, True, None, "Bun", "Pie", [0], np.array([0])], ids=str
)
def test_a_choice_that_was_not_on_offer_changes_nothing(choice):
    seller = mnl.Seller(pd.Series(SHOP.r, SHOP.names), 3, 100)
    with pytest.raises(ValueError, match=r"call offer\(\)"):
        seller.observe(0)
    assert seller.offer() == (0, 1, 2)
    before = copy.deepcopy([seller.N, seller.purchases, seller.S, seller.epochs])
    with pytest.raises(ValueError, match="^choice must"):
        seller.observe(choice)
    assert [seller.N, seller.purchases, seller.S, seller.epochs] == before
    seller.observe("Tart")
    assert seller.purchases == [0, 1, 0, 0, 0, 0]


@pytest.mark.parametrize("policy", [mnl.NaiveUCB(), mnl.UCB, "UCB"], ids=str)
def test_only_an_epoch_policy_will_do(policy):
    with pytest.raises(ValueError, match="policy must work in epochs"):
        mnl.Seller(SHOP.r, 3, 100, policy=policy)
