"""A reader's own class, through `simulate` and its kin."""

import multiprocessing
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from test_simulator import MIXED, assert_offers_are_optimal, assert_same

import mnl_lib as mnl

SHOP = mnl.markets.shop()


class Fixed:
    def __init__(self, r, K, T, rng, S=(0, 2)):
        self.r, self.rng, self.S, self.t = r, rng, S, 0

    def offer(self):
        return self.S

    def observe(self, choice):
        self.t += 1
        assert choice == mnl.NO_PURCHASE or choice in self.S


class Fickle(Fixed):
    def offer(self):
        self.S = self.rng.permutation(len(self.r))[: self.rng.integers(3)]
        return self.S


@pytest.mark.parametrize("market", [SHOP, MIXED], ids=repr)
def test_the_result_adds_up_what_she_offered_and_saw(market):
    seen = []

    class Noting(Fickle):
        def observe(self, choice):
            seen.append((sorted(self.S), choice))

    result = mnl.simulate(market, Noting, 500, checkpoints=range(1, 501))
    sets, items = [S for S, _ in seen], range(market.n)
    gaps = [market.best.revenue - market.revenue(S) for S in sets]
    np.testing.assert_allclose(result.regret[0], np.cumsum(gaps), atol=1e-9)
    assert result.switches[0, -1] == sum(a != b for a, b in zip(sets, sets[1:], strict=False))
    assert result.sold[0].tolist() == [sum(c == i for _, c in seen) for i in items]
    assert result.N[0].tolist() == [sum(c == -1 and i in S for S, c in seen) for i in items]
    assert result.offer == (tuple(sets[-1]),) and np.isnan(result.index).all()
    assert result.policy.label == "Noting, no proof here"


def test_seller_meets_the_customers_of_the_compiled_engine():
    """With room for one, the order of the shelf cannot differ, so the runs are the same."""
    market = mnl.markets.uniform(5, 1)
    plain = mnl.simulate(market, partial(mnl.Seller, policy=mnl.UCB(1, 1)), 3000, 2, seed=4)
    fast = mnl.simulate(market, mnl.UCB(1, 1), 3000, 2, seed=4)
    for field in ("regret", "switches", "N", "sold"):
        np.testing.assert_array_equal(getattr(plain, field), getattr(fast, field))
    assert plain.policy.label == "Seller (MNL-UCB (1, 1)), no proof here"
    assert mnl.SellerPolicy(mnl.Seller, "Plain").label == "Plain"


class Believing(mnl.UCB):
    def index(N, purchases, L, a, b):
        return min(1, purchases / N) if N else 1


class BelievingAt(mnl.KLUCB):
    def index_at(self, N, purchases, L, rng=None):
        return min(1, purchases / N) if N else 1


@pytest.mark.parametrize("policy", [Believing(), BelievingAt()], ids=["index", "index_at"])
def test_a_subclass_of_a_policy_runs_by_its_own_rule_and_has_no_proof(policy):
    market = mnl.markets.uniform(5, 1)
    hers, greedy = mnl.sweep([(market, policy, 500), (market, mnl.Greedy(), 500)], runs=3)
    np.testing.assert_array_equal(hers.regret, greedy.regret)
    assert hers.policy.label == f"{type(policy).__name__}, no proof here"


def test_customers_follow_the_model():
    sold = mnl.simulate(MIXED, Fixed, 40_000).sold[0, [0, 2]]
    assert np.abs(sold - 40_000 * MIXED.probabilities([0, 2])[:2]).max() < 400  # Four deviations.


def test_she_can_neither_disturb_the_customers_nor_damage_the_market():
    class Meddling(Fixed):
        def offer(self):
            assert self.r.base is None
            self.r *= self.rng.random()
            return self.S

    assert_same(mnl.simulate(SHOP, Meddling, 500, 2), mnl.simulate(SHOP, Fixed, 500, 2))
    np.testing.assert_array_equal(SHOP.r, mnl.markets.shop().r)


def test_any_way_of_listing_the_same_items():
    names = [SHOP.names[2], SHOP.names[0]]
    for S in ([2, 0], {0, 2}, range(0, 3, 2), np.array([0, 2]), names, set(names), [0, names[0]]):
        assert_same(mnl.simulate(SHOP, partial(Fixed, S=S), 300), mnl.simulate(SHOP, Fixed, 300))


@pytest.mark.parametrize(
    ("S", "cause"),
    [
        ([0, 1, 2, 3], "4 items.*K = 3"),
        ([1, 1], "repeat"),
        ([6], "at most 5"),
        ([-1], "at least 0"),
        (["soup"], "none is called 'soup'"),
        ([[0, 1]], "whole number"),
        (SHOP.r > 0, "whole number"),
        (None, "must be a list"),
        (3, "must be a list"),
    ],
)
def test_a_bad_offer_names_the_customer_and_the_cause(S, cause):
    class Late(Fixed):
        def offer(self):
            return S if self.t == 41 else self.S

    with pytest.raises(mnl.PolicyError, match=rf"customer 42, Late.offer\(\) returned .*{cause}"):
        mnl.simulate(SHOP, Late, 100)


def test_her_exception_shows_her_line():
    class Broken(mnl.Seller):
        def index(self, i):
            return self.purchases[i] / self.N[i]

    with pytest.raises(mnl.PolicyError, match=r"(?s)customer 1,.*ZeroDiv.*return self.purchases"):
        mnl.simulate(SHOP, Broken, 100)


def test_what_is_not_a_sellers_class():
    class NoRng(Fixed):
        def __init__(self, r, K, T): ...

    for policy, message in [
        (mnl.Seller(SHOP.r, 3, 10), "the class Seller itself"),
        (NoRng, r"__init__\(self, r, K, T, rng\)"),
        (dict, "has no offer"),
        (mnl.UCB, r"write UCB\(\)"),
    ]:
        with pytest.raises(ValueError, match=message):
            mnl.simulate(SHOP, policy, 10)
    with pytest.raises(ValueError, match="allow_large_u"):
        mnl.simulate(mnl.Market([1], [2], 1), mnl.Seller, 10)


def test_a_notebooks_class_runs_alike_everywhere():
    cell = {"__name__": "__main__", "mnl": mnl}
    exec("class Mine(mnl.Seller):\n def index(self, i): return C * self.rng.random()\nC = 2", cell)
    experiments = [(SHOP, cell["Mine"], 400), (SHOP, mnl.UCB(), 400)]
    here = mnl.sweep(experiments, 3, seed=5)
    assert_same(here[0], list(mnl.stream(experiments, 3, seed=5))[-1][0])
    for pool in ThreadPoolExecutor(2), ProcessPoolExecutor(1, multiprocessing.get_context("spawn")):
        with pool:
            assert_same(here[0], mnl.sweep(experiments, 3, seed=5, executor=pool)[0])


def test_a_class_that_works_in_epochs_can_be_recorded():
    seller = partial(mnl.Seller, policy=mnl.UCB(1, 1))
    trace, result = mnl.record(SHOP, seller, 2000), mnl.simulate(SHOP, seller, 2000)
    assert_offers_are_optimal(trace)
    assert trace.offered.sum(axis=0).tolist() == result.N[0].tolist()
    assert trace.total_regret == result.regret[0, -1]
    with pytest.raises(mnl.PolicyError, match="whole epoch"):
        mnl.record(SHOP, Fickle, 500)


def test_prints_do_not_flood(capsys):
    class Chatty(Fixed):
        def observe(self, choice):
            print("saw", choice)

    mnl.simulate(SHOP, Chatty, 5000, runs=3, progress=False)
    out = capsys.readouterr().out
    assert out.startswith("saw") and out.endswith("not shown.)\n") and len(out) < 2100


def test_ctrl_c_stops_an_endless_loop():
    class Stuck(Fixed):
        def offer(self):
            signal.raise_signal(signal.SIGINT)
            while True:
                pass

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            mnl.simulate(SHOP, Stuck, 10, runs=4)
    finally:
        signal.signal(signal.SIGINT, before)


def test_a_subclass_of_seller_may_offer_by_name():
    class Naming(mnl.Seller):
        def offer(self):
            return [SHOP.names[i] for i in super().offer()]

    named, plain = mnl.sweep([(SHOP, Naming, 300), (SHOP, mnl.Seller, 300)])
    assert_same(named, plain)
