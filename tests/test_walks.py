"""The exact miss probability, against published values, a plain table and every path."""

import math
import random
from itertools import product

import numpy as np
import pytest

import mnl_lib as mnl
from mnl_lib import bounds


def wavy(N, purchases, L):
    return 1.0 if N == 0 or (purchases + N) % 5 else purchases / N


def radius_4_2(N, purchases, L):
    return min(1, purchases / N + math.sqrt(4 * purchases * L) / N + 2 * L / N) if N else 1


def uncompilable(N, purchases, L):
    return float(str(radius_4_2(N, purchases, L)))


def by_table(index, u, n, T, lazy=False):
    """A dictionary from (total, index in use) to its chance."""
    L, missed = math.log(n * T), 0
    states = {(0, index(0, 0, L)): 1.0}
    for m in range(1, T + 1):
        before, states = states, {}
        for ((total, stale), chance), count in product(before.items(), range(45)):
            now = stale if lazy and m not in (1, 2, 4, 8) else index(m, total + count, L)
            chance *= u**count / (1 + u) ** (count + 1)
            if now < u:
                missed += chance
            elif chance > 1e-16:
                states[total + count, now] = states.get((total + count, now), 0) + chance
    return missed


@pytest.mark.parametrize(
    ("a", "b", "chance"), [(8, 4, 1.1e-11), (4, 2, 7.936e-6), (2, 1, 5.127e-3)]
)
def test_known_values(a, b, chance):
    found = bounds.miss_probability(mnl.UCB(a, b), 0.6, 6, 1000)
    assert found == pytest.approx(chance, rel=4e-4, abs=0)


@pytest.mark.parametrize("u", [0.3, 1])
@pytest.mark.parametrize(
    "policy", [mnl.UCB(0.5, 0.2), mnl.LazyUCB(0.5, 0.2), mnl.Greedy(), mnl.KLUCB(), wavy]
)
def test_agrees_with_a_plain_table(policy, u):
    index, lazy = getattr(policy, "index_at", policy), isinstance(policy, mnl.LazyUCB)
    expected = by_table(index, u, 1, 11, lazy)
    assert bounds.miss_probability(policy, u, 1, 11) == pytest.approx(expected, rel=1e-9)


def test_agrees_with_listing_every_path():
    paths = np.array(list(product(range(40), repeat=3))).cumsum(axis=1)
    missed = np.array([any(wavy(m, k, 0) < 0.8 for m, k in enumerate(p, 1)) for p in paths])
    expected = missed @ (0.8 ** paths[:, -1] / 1.8 ** (paths[:, -1] + 3))
    assert bounds.miss_probability(wavy, 0.8, 2, 3) == pytest.approx(expected, rel=1e-10)


def test_a_readers_function_gives_the_librarys_value_however_it_runs():
    for policy, T in [(radius_4_2, 3000), (uncompilable, 250), (mnl.IndexPolicy(radius_4_2), 250)]:
        expected = bounds.miss_probability(mnl.UCB(4, 2), 0.6, 6, T)
        assert bounds.miss_probability(policy, 0.6, 6, T) == pytest.approx(expected, 1e-9, 0)


def test_tiny_chances_keep_their_digits():
    def only_at_the_end(N, purchases, L):
        return 0 if N == 2000 and purchases <= 400 else 1

    exact = math.exp(bounds.log_lower_tail(0.2, 0.6, 2000))
    assert exact < 1e-100
    assert bounds.miss_probability(only_at_the_end, 0.6, 1, 2000) == pytest.approx(exact, 1e-9, 0)


def test_compiling_does_not_change_what_python_means():
    def halving(N, purchases, L):
        return 1 if N != 300 else 2 ** -int(purchases > 150)

    exact = math.exp(bounds.log_upper_tail(151 / 300, 0.6, 300))
    assert bounds.miss_probability(halving, 0.6, 1, 300) == pytest.approx(exact, 1e-9)
    assert bounds.miss_probability(halving, 0.4, 1, 300) == 0


def test_the_ends_of_the_range_of_u():
    assert bounds.miss_probability(mnl.Greedy(), 0, 6, 100) == 0
    assert bounds.miss_probability(mnl.UCB(), 1.5, 6, 100) == 1  # The index stops at 1.
    assert bounds.miss_probability(mnl.ExploreThenCommit(), 0.5, 6, 100) == 1  # It starts at 0.


@pytest.mark.parametrize(
    ("policy", "T", "message"),
    [
        (mnl.Thompson(), 10, "is random"),
        (lambda N, purchases, L, rng: 1, 10, "is random"),
        (lambda N, purchases, L: 1 + random.random(), 10, "is random"),
        (mnl.NaiveUCB(), 10, "keeps no index"),
        (mnl.Seller, 10, "policy must be"),
        (mnl.UCB, 10, "policy must be"),
        (lambda N: 1, 10, r"must take \(N, purchases, L\)"),
        (lambda N, purchases, L: purchases / N, 10, "fails at N=0"),
        (lambda N, purchases, L: math.nan if (N, purchases) == (7, 3) else 1, 300, "N=7.*nan"),
        (lambda N, purchases, L: min(1, math.sqrt(250 - N) + 1), 300, "N=251"),
        (mnl.UCB(), 10**7, "T must be at most 1,000,000"),
        (uncompilable, 10**5, "does not compile"),
    ],
)
def test_refusals(policy, T, message):
    with pytest.raises(ValueError, match=message):
        bounds.miss_probability(policy, 0.6, 6, T)


def test_an_optional_rng_makes_an_index_random():
    def index(N, purchases, L, rng=None):
        return 1.0 if rng is None else rng.random()

    with pytest.raises(ValueError, match="is random"):
        bounds.miss_probability(index, 0.5, 6, 10)
