import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import assortments, best_set, revenue
from scipy import sparse
from scipy.optimize import linprog

import mnl_lib as mnl

EXACT = [mnl.brute_force, mnl.best_candidate, mnl.best_assortment]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=250)
TIED = st.sampled_from([0, 0.1, 0.2, 0.25, 0.3, 0.5, 0.6, 1, 2])
WIDE = st.floats(-6, 6).map(lambda exponent: 10**exponent)
EXTREME = st.sampled_from([0, 1e-6, 1, 1e6 - 1, 1e6])


@st.composite
def markets(draw):
    n = draw(st.integers(1, 7))
    kinds = st.sampled_from([TIED, WIDE, EXTREME, TIED | WIDE])
    r, u = (draw(st.lists(draw(kinds), min_size=n, max_size=n)) for _ in "ru")
    return r, u, draw(st.integers(1, n + 2))


def exact_revenues(r, u, K):
    r, u = list(map(Fraction, r)), list(map(Fraction, u))
    return {S: Fraction(revenue(r, u, S)) for S in assortments(len(r), K)}


@seeded
@given(markets())
def test_optimisers_agree_with_brute_force_in_fractions(market):
    truth = exact_revenues(*market)
    best = pytest.approx(float(max(truth.values())), rel=1e-14, abs=0)
    for found in [*(method(*market) for method in EXACT), mnl.Market(*market).best]:
        assert float(truth[found.items]) == best
        assert found.revenue == best
    assert float(truth[tuple(sorted(best_set(*market)))]) == best


@seeded
@given(markets(), st.sampled_from([1, 0.25, 0.01, 1e-9]))
def test_bisection_is_within_eta(market, eta):
    truth, top = exact_revenues(*market), max(market[0])
    found = mnl.bisection(*market, eta)
    assert found.revenue == pytest.approx(float(truth[found.items]), rel=1e-14, abs=0)
    assert max(truth.values()) - truth[found.items] <= eta * top
    steps = mnl.bisection_steps(*market, eta)
    assert len(steps) == math.ceil(math.log2(1 / eta))
    for j, (step, after) in enumerate(zip(steps, steps[1:], strict=False)):
        move = top / 2 ** (j + 2) * (1 if step.feasible else -1)
        assert after.beta - step.beta == pytest.approx(move, rel=1e-5, abs=0)


def test_bisection_keeps_the_last_feasible_set():
    """At the upper end of the final interval the top-K set is empty."""
    assert mnl.bisection([1, 1], [1e6, 1e6], 2, 0.25).items == (0, 1)
    assert mnl.bisection([1, 0.49, 0.49], [0, 1, 1], 2, 0.25).items == (1, 2)


@seeded
@given(markets(), st.sampled_from([0, 0.5, 1 - 1e-9, 1 + 1e-9, 2]))
def test_the_decision_test(market, factor):
    r, u, K = market
    best = max(exact_revenues(*market).values())
    beta = float(best) * factor
    step = mnl.can_earn(r, u, K, beta)
    assert step.feasible == (best >= beta)
    scores = [(price - beta) * weight for price, weight in zip(r, u, strict=True)]
    ranked = sorted(range(len(r)), key=lambda i: -scores[i])
    assert step.items == tuple(sorted(i for i in ranked[:K] if scores[i] > 0))


@seeded
@given(markets())
def test_newton_steps_climb_to_the_optimum(market):
    steps = mnl.newton_steps(*market)
    assert steps[0].beta == 0
    assert steps[-1].beta == mnl.best_assortment(*market).revenue
    for step, after in zip(steps, steps[1:], strict=False):
        assert step.beta <= after.beta == pytest.approx(step.revenue, rel=1e-12, abs=0)


@pytest.mark.parametrize("seed", range(5))
def test_candidates_are_all_the_top_k_sets(seed):
    r, u = np.random.default_rng(seed).random((2, 8))
    candidates = [step.items for step in mnl.candidate_steps(r, u, 3)]
    seen = {mnl.can_earn(r, u, 3, beta).items for beta in np.linspace(0, r.max(), 500)[:-1]}
    assert seen <= set(candidates)
    assert len(candidates) == len(set(candidates)) <= 8 * 9 / 2 + 1


@pytest.mark.parametrize(("K", "scale"), [(1, 1), (10, 1), (100, 0.01), (1000, 0.001), (30, 50)])
def test_a_thousand_items_agree_with_the_linear_programme(K, scale):
    """With y_0 the chance of no purchase and u_i·y_i that of item i, the problem is linear."""
    n = 1000
    r, u = np.random.default_rng(K).random((2, n)) * [[1], [scale]]
    below = sparse.bmat([[-np.ones((n, 1)), sparse.eye(n)], [[[-K]], np.ones((1, n))]])
    lp = linprog(-np.append(0, r * u), below, np.zeros(n + 1), [np.append(1, u)], [1])
    for found in (mnl.best_assortment(r, u, K), mnl.bisection(r, u, K)):
        assert len(found.items) <= K
        assert revenue(r, u, found.items) == pytest.approx(-lp.fun, rel=1e-7)


@pytest.mark.parametrize("method", [*EXACT, mnl.bisection])
def test_optima_that_are_not_nested(method):
    found = [method([9.5, 9, 7, 4.5], [0.2, 0.6, 0.3, 5.2], K) for K in (1, 2, 3, 4)]
    assert [best.items for best in found] == [(3,), (1, 3), (0, 1, 2), (0, 1, 2, 3)]
    known = [3.774194, 4.235294, 4.476190, 4.493151]
    assert [best.revenue for best in found] == pytest.approx(known, abs=5e-7)


@pytest.mark.parametrize(("K", "known"), [(5, 0.207275), (10, 0.240904)])
def test_the_best_cars(K, known):
    cars = mnl.markets.cars(K)
    for found in (cars.best, mnl.best_candidate(cars.r, cars.u, K)):
        assert found.revenue / cars.r.max() == pytest.approx(known, abs=5e-7)


def test_one_huge_utility_does_not_stall_newton():
    assert mnl.best_assortment([0.1, 1], [1e30, 1], 1) == ((1,), 0.5)
    assert mnl.best_assortment([1e300, 1e299], [1e200, 1e201], 1).items == (0,)


@pytest.mark.parametrize(("n", "K"), [(1, 1), (5, 2), (6, 6), (4, 9)])
def test_counting_and_listing(n, K):
    masks = [tuple(i for i in range(n) if mask >> i & 1) for mask in range(2**n)]
    small = sorted(S for S in masks if len(S) <= K)
    assert sorted(mnl.all_assortments(n, K)) == small
    assert mnl.count_assortments(n, K) == len(small) - 1


def test_newtons_steps_are_those_taken_even_among_ties():
    rng = np.random.default_rng(0)
    ties = [rng.integers(1, 6, (2, 5)) for _ in range(200)]
    for r, u in [([5, 3, 1, 1, 2], [1, 1, 1, 3, 1]), *ties]:
        first, second, *_ = mnl.newton_steps(r, u, 2)
        assert second.beta == first.revenue


def test_each_of_newtons_steps_earns_the_next_target_even_at_a_tie():
    rng = np.random.default_rng(0)
    for _ in range(3000):
        r, u = rng.integers(0, 6, (2, 6)) / 5
        steps = mnl.newton_steps(r, u, rng.integers(1, 5))
        assert [step.revenue for step in steps[:-1]] == [step.beta for step in steps[1:]]
