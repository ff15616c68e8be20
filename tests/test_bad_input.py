import math
import re

import numpy as np
import pandas as pd
import pytest

import mnl_lib as mnl
from mnl_lib import markets

SHOP, UCB = markets.shop(), mnl.UCB()
TAKE_A_MARKET = [
    mnl.Market,
    mnl.best_assortment,
    mnl.brute_force,
    mnl.bisection,
    mnl.bisection_steps,
    mnl.best_candidate,
    mnl.candidate_steps,
    mnl.newton_steps,
    lambda r, u, K: mnl.can_earn(r, u, K, 0.5),
    lambda r, u, K: mnl.MixedMarket(r, [u], [1], K),
]
NOT_AMOUNTS = [
    [1, math.nan], [1, math.inf], [1, -1e-9], [1, None], [1e308, 1e308], [1, 10**400], [], 0.5,
    None, "12", ["1", "2"], [[1, 2]], [1, [2]], {1, 2}, {0: 1, 1: 2}, iter([1, 2]),
    np.array([1, 1j]), pd.Series([1, None], dtype="Float64"), pd.Series(["$1", "$2"]),
    pd.Series(pd.to_datetime(["2020", "2021"])), pd.DataFrame({"price": [1, 2]}),
]  # fmt: skip
NOT_COUNTS = [0, -1, 2.5, math.nan, math.inf, True, np.True_, "3", None, [3], 3j]


def refused(start):
    return pytest.raises(ValueError, match="^" + re.escape(start))


@pytest.mark.parametrize("bad", NOT_AMOUNTS)
def test_revenues_and_utilities(bad):
    for function in TAKE_A_MARKET:
        with refused("r "):
            function(bad, [1, 1], 1)
        with refused("u "):
            function([1, 1], bad, 1)


@pytest.mark.parametrize("function", TAKE_A_MARKET)
def test_the_message_says_where(function):
    with pytest.raises(ValueError, match=r"non-negative.*u\[2\] is -3"):
        function([1, 1, 1], [1, 1, -3], 1)
    with refused("r and u must have the same length; r has 2 and u has 1"):
        function([1, 1], [1], 1)


@pytest.mark.parametrize("bad", NOT_COUNTS, ids=repr)
def test_counts(bad):
    for function in TAKE_A_MARKET:
        with refused("K must be"):
            function([1], [1], bad)
    for function in (markets.graded, markets.uniform, mnl.count_assortments, mnl.all_assortments):
        with refused("n must be"):
            function(bad, 2)
    for function in (mnl.simulate, mnl.record):
        with refused("T must be"):
            function(SHOP, UCB, bad)
    with refused("runs must be"):
        mnl.simulate(SHOP, UCB, 10, bad)
    with refused("runs must be"):
        next(mnl.stream([(SHOP, UCB, 10)], bad))


@pytest.mark.parametrize(
    "S",
    [[1, 1], [-1], [6], [0.5], [math.nan], [10**30], ["Pie"], ["Tart", 1], [[0, 1]], "01",
     b"\0", 2, None, np.array(2), [True, False], SHOP.u > 0.5, pd.Series(SHOP.u) > 0.5],
)  # fmt: skip
def test_assortments(S):
    for function in (
        SHOP.revenue,
        SHOP.probabilities,
        lambda S: SHOP.sample(S, 1),
        lambda S: mnl.sample_epochs(SHOP, S, 1),
    ):
        with pytest.raises(ValueError, match="S must"):
            function(S)


@pytest.mark.parametrize(
    "bad", [-1, math.nan, math.inf, 10**400, "1", None, True], ids=lambda bad: repr(bad)[:6]
)
def test_real_numbers(bad):
    for name, function in {
        "a": mnl.UCB,
        "b": lambda b: mnl.LazyUCB(1, b),
        "eta": lambda eta: mnl.bisection([1], [1], 1, eta),
        "beta": lambda beta: mnl.can_earn([1], [1], 1, beta),
        "epsilon": lambda epsilon: markets.lower_bound(8, 2, epsilon),
    }.items():
        with refused(f"{name} must be"):
            function(bad)


@pytest.mark.parametrize(
    ("start", "call"),
    [
        ("names must", lambda: mnl.Market([1, 1], [1, 1], 1, "ab")),
        ("names must", lambda: mnl.Market([1, 1], [1, 1], 1, ["a"])),
        ("names must", lambda: mnl.Market([1, 1], [1, 1], 1, 2)),
        ("segments must", lambda: mnl.MixedMarket([1], 1, [1], 1)),
        ("shares must", lambda: mnl.MixedMarket([1], [], [1], 1)),
        ("shares must", lambda: mnl.MixedMarket([1], [[1], [2]], [0, 0], 1)),
        ("eta must", lambda: mnl.bisection([1], [1], 1, 0)),
        ("m must", lambda: mnl.ExploreThenCommit(0)),
        ("market must", lambda: mnl.simulate(markets.shop, UCB, 10)),
        ("market must", lambda: mnl.simulate(UCB, SHOP, 10)),
        ("policy must", lambda: mnl.simulate(SHOP, mnl.UCB, 10)),
        ("policy must", lambda: mnl.simulate(SHOP, "UCB", 10)),
        ("policy must", lambda: mnl.record(SHOP, mnl.NaiveUCB(), 10)),
        ("seed must", lambda: mnl.simulate(SHOP, UCB, 10, seed=-1)),
        ("seed must", lambda: mnl.simulate(SHOP, UCB, 10, seed=None)),
        ("policy Policy needs an index", lambda: mnl.simulate(SHOP, mnl.Policy(), 10)),
        ("seed must", lambda: SHOP.sample([0], 1, seed=0.5)),
        ("each checkpoint must", lambda: mnl.simulate(SHOP, UCB, 10, checkpoints=[0])),
        ("each checkpoint must", lambda: mnl.simulate(SHOP, UCB, 10, checkpoints=[11])),
        ("executor must", lambda: mnl.simulate(SHOP, UCB, 10, executor=4)),
        ("experiments must", lambda: mnl.sweep(SHOP)),
        ("each experiment must", lambda: mnl.sweep((SHOP, UCB, 10))),
        ("each experiment must", lambda: mnl.sweep([(SHOP, UCB, 10, 5)])),
        # Each of these would otherwise take hours, or all the memory.
        ("n=100 and K=50 give too many", lambda: mnl.brute_force([1] * 100, [1] * 100, 50)),
        ("n=1000000000 and K=1000000000 give", lambda: mnl.all_assortments(1e9, 1e9)),
        ("n=131 and K=10 give too many", lambda: mnl.simulate(markets.cars(), mnl.NaiveUCB(), 1)),
        ("n=99 and K=9 give too many", lambda: mnl.MixedMarket([1] * 99, [[1] * 99], [1], 9).best),
        ("K, for counting, must", lambda: mnl.count_assortments(10**6, 10**6)),
        ("n, for the candidate method,", lambda: mnl.best_candidate([1] * 9999, [1] * 9999, 1)),
        ("n must be at most", lambda: markets.graded(10**12, 1)),
        ("n, for a simulation,", lambda: mnl.simulate(markets.graded(200_000, 1), UCB, 1)),
        ("K, for a simulation,", lambda: mnl.simulate(markets.graded(9000, 9000), UCB, 1)),
        ("T must be at most", lambda: mnl.simulate(SHOP, UCB, 1e19)),
        ("runs must be at most", lambda: mnl.simulate(SHOP, UCB, 10, 10**9)),
        ("runs × (items", lambda: mnl.simulate(markets.graded(10**5, 1), UCB, 1, 10**5)),
        ("n·T, for a recorded run,", lambda: mnl.record(SHOP, UCB, 10**9)),
        ("customers must be at most", lambda: SHOP.sample([0], 10**12)),
        ("epochs must be at most", lambda: mnl.sample_epochs(mnl.Market([1], [1e12], 1), [0], 1)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_mistakes(start, call):
    with refused(start):
        call()


@pytest.mark.parametrize("policy", [UCB, mnl.LazyUCB(), mnl.KLUCB(), mnl.Thompson(), mnl.Greedy()])
def test_large_utilities_need_permission(policy):
    market = mnl.Market([1, 1], [0.5, 1.5], 1)
    for function in (mnl.simulate, mnl.record):
        with pytest.raises(ValueError, match=r"u\[1\] is 1.5.*at most 1.*allow_large_u"):
            function(market, policy, 10)
        assert function(market, policy, 10, allow_large_u=True).index.max() <= 1


@pytest.mark.parametrize("policy", [mnl.NaiveUCB(), mnl.ExploreThenCommit(200)])
def test_policies_without_a_cap_learn_large_utilities(policy):
    market = mnl.Market([1, 0.7], [1.1, 30], 1)
    assert mnl.simulate(market, policy, 10**5).sold[0].argmax() == 1


def test_numpy_numbers_and_whole_floats_are_welcome():
    policy, times = mnl.UCB(np.float32(32), np.int8(80)), pd.Series([100, 10, 10])
    odd = mnl.simulate(SHOP, policy, 1e3, np.int16(2), np.uint64(3), checkpoints=times)
    plain = mnl.simulate(SHOP, UCB, 1000, 2, 3, checkpoints=[10, 100])
    assert odd.t.tolist() == [10, 100, 1000]
    assert odd.regret.tolist() == plain.regret.tolist()
