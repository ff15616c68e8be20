import math
from decimal import Decimal, localcontext
from itertools import product

import numpy as np
import pytest
import reference
from scipy import optimize, special, stats

import mnl_lib as mnl
from mnl_lib.indices import kl_index, thompson_index

KNOWN = mnl.Market(np.linspace(1, 0.55, 10), np.linspace(0.05, 0.5, 10), 4)


def kl_by_scipy(N, purchases, L):
    if purchases >= N:
        return 1.0
    x = purchases / N

    def excess(q):
        return N * (special.rel_entr(x, q) - special.rel_entr(1 + x, 1 + q)) - 2 * L

    return 1.0 if excess(1) <= 0 else optimize.brentq(excess, max(x, 1e-300), 1, xtol=1e-15)


def kl_by_decimals(N, purchases, L):
    with localcontext(prec=70):
        x, level = Decimal(purchases) / Decimal(N), 2 * Decimal(L) / Decimal(N)
        low, high = x + min(level, 1 - x) / 2, Decimal(1)
        for _ in range(52):
            q = (low * high).sqrt()
            d = (x * (x / q).ln() if x else 0) - (1 + x) * ((1 + x) / (1 + q)).ln()
            low, high = (q, high) if d <= level else (low, q)
        return float(low)


def test_kl_index_agrees_with_scipy():
    rng = np.random.default_rng(0)
    for N in np.append(0, 10 ** rng.uniform(0, 6, 1500)).round():
        arguments = N, round(N * 1.1 * rng.random() ** 3), rng.uniform(0.5, 40)
        assert kl_index(*arguments) == pytest.approx(kl_by_scipy(*arguments), rel=1e-9)


@pytest.mark.parametrize("N", [2, 1e3, 1e12, 1e18])
@pytest.mark.parametrize("L", [1e-20, 1e-9, 0.7, 40])
def test_kl_index_agrees_with_seventy_digits(N, L):
    for purchases in (0, 1, N // 2, 0.999 * N):
        truth = kl_by_decimals(N, purchases, L)
        assert kl_index(N, purchases, L) == pytest.approx(truth, rel=1e-11, abs=0)


def test_kl_index_always_ends():
    sizes, levels = 10.0 ** np.arange(0, 19, 2), [0, 1e300, *10.0 ** np.arange(-300, 9, 3)]
    for N, u_hat, L in product(sizes, [0, 1e-18, 1e-9, 0.1, 0.9, 1 - 1e-15, 1, 7], levels):
        assert min(u_hat, 1) * (1 - 1e-15) <= kl_index(N, u_hat * N, L) <= 1
    assert math.isnan(kl_index(10, 1, math.nan))


def assert_indices(trace, definition, epochs=slice(None)):
    truth = np.vectorize(definition)(trace.N[epochs], trace.purchases[epochs], trace.L)
    assert (truth < 1).any()
    np.testing.assert_allclose(trace.index[epochs], truth, rtol=1e-9)


@pytest.mark.parametrize(
    ("policy", "definition"),
    [
        (mnl.UCB(), reference.upper_bound),
        (mnl.UCB(3, 7), lambda *record: reference.upper_bound(*record, 3, 7)),
        (mnl.Greedy(), lambda N, purchases, L: min(1.0, purchases / N) if N else 1.0),
        (mnl.KLUCB(), kl_by_scipy),
    ],
)
def test_recorded_indices_equal_their_definition(policy, definition):
    trace = mnl.record(mnl.markets.shop(), policy, 8000)
    assert math.log(6 * 8000) == pytest.approx(trace.L)
    assert_indices(trace, definition, slice(None, None, 11))


def test_lazy_indices_date_from_the_last_power_of_two():
    trace = mnl.record(KNOWN, mnl.LazyUCB(8, 4), 5000)
    for i in range(KNOWN.n):
        sold = dict(zip(trace.N[:, i], trace.purchases[:, i], strict=True))
        sizes = [2 ** (int(N).bit_length() - 1) if N else 0 for N in trace.N[:, i]]
        truth = [reference.upper_bound(N, sold[N], trace.L, 8, 4) for N in sizes]
        np.testing.assert_allclose(trace.index[:, i], truth, rtol=1e-14)


def test_thompson_redraws_every_item_from_its_posterior():
    """Kolmogorov–Smirnov at the level 10⁻⁴, on the draws that the cap at 1 left alone."""
    trace = mnl.record(KNOWN, mnl.Thompson(), 4000)
    free = trace.index < 1
    assert not (trace.index[1:] == trace.index[:-1])[free[1:]].any()
    law = stats.beta(1 + trace.N[free], 1 + trace.purchases[free])
    assert stats.kstest(law.sf(1 / (1 + trace.index[free])) / law.sf(0.5), "uniform").pvalue > 1e-4
    assert thompson_index(1, 1000, 1, np.random.default_rng(0)) == 1


@pytest.mark.parametrize(
    ("policy", "T", "runs", "known", "error"),
    [
        (mnl.UCB(), 10**4, 200, 734.8, 0.6),
        (mnl.UCB(), 10**5, 60, 2378, 3),
        (mnl.UCB(), 10**6, 12, 6007, 18),
        (mnl.UCB(8, 4), 10**4, 200, 190.4, 1.1),
        (mnl.UCB(8, 4), 10**5, 60, 550, 3),
        (mnl.UCB(8, 4), 10**6, 12, 1102, 18),
        (mnl.KLUCB(), 10**4, 60, 123, 3),
        (mnl.KLUCB(), 10**5, 30, 365, 6),
        (mnl.KLUCB(), 10**6, 10, 700, 25),  # Known only as "about 700".
        (mnl.Thompson(), 10**4, 60, 67, 4),
        (mnl.Thompson(), 10**5, 24, 105, 6),
        (mnl.Thompson(), 10**6, 8, 162, 8),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_known_mean_regrets(policy, T, runs, known, error):
    """Within four standard errors of the difference from figures that other simulators gave."""
    result = mnl.simulate(KNOWN, policy, T, runs, checkpoints=[])
    assert abs(result.mean[-1] - known) <= 4 * math.hypot(error, result.stderr[-1])


SMALL = [9, 8.5, 8, 7.5, 7], [0.05, 0.3, 0.6, 0.2, 1], 2


@pytest.mark.parametrize(
    ("policy", "plain", "options", "T"),
    [
        (mnl.UCB(), reference.reference_regret, {}, 3000),
        (mnl.UCB(1, 1), reference.reference_regret, {"a": 1, "b": 1}, 600),
        (mnl.ExploreThenCommit(15), reference.explore_then_commit_regret, {"m": 15}, 400),
        (mnl.NaiveUCB(), reference.naive_regret, {}, 1000),
    ],
    ids=["UCB", "narrow UCB", "explore then commit", "naive"],
)
def test_regret_has_the_law_that_the_plain_simulator_gives(policy, plain, options, T):
    """Welch's test and Kolmogorov–Smirnov, each at the level 10⁻⁴."""
    rng = np.random.default_rng(0)
    slow = np.round([plain(*SMALL, T, rng, **options) for _ in range(60)], 6)
    fast = mnl.simulate(mnl.Market(*SMALL), policy, T, 300, checkpoints=[]).regret[:, -1].round(6)
    assert stats.ttest_ind(slow, fast, equal_var=False).pvalue > 1e-4
    assert stats.ks_2samp(slow, fast).pvalue > 1e-4


@pytest.mark.parametrize(("m", "epochs"), [(7, 7), (None, math.ceil(20 * math.log(3000)))])
def test_explore_then_commit_follows_its_schedule(m, epochs):
    trace = mnl.record(KNOWN, mnl.ExploreThenCommit(m), 3000)
    u_hat = trace.counts[: 3 * epochs].sum(axis=0) / epochs
    offers = [np.flatnonzero(row).tolist() for row in trace.offered]
    blocks = [[0, 1, 2, 3]] * epochs + [[4, 5, 6, 7]] * epochs + [[8, 9]] * epochs
    final = sorted(reference.best_set(KNOWN.r, u_hat, 4))
    assert offers == blocks + [final] * (len(trace) - 3 * epochs)


def test_indices_take_over_after_an_opening():
    class WarmStart(mnl.UCB):
        def opening(self, n, K, T):
            return [(range(9, 10), 5)]

    trace = mnl.record(KNOWN, WarmStart(), 5000)
    assert trace.N[5].tolist() == [0] * 9 + [5]
    assert np.flatnonzero(trace.offered[5]).tolist() == [0, 1, 2, 3]
    assert_indices(trace, reference.upper_bound, slice(5, None))


def test_naive_ucb_tries_every_arm_once():
    sets = reference.assortments(5, 2)[1:]
    revenues = np.array([reference.revenue(*SMALL[:2], S) for S in sets])
    result = mnl.simulate(mnl.Market(*SMALL), mnl.NaiveUCB(), 15, checkpoints=range(1, 16))
    gaps = np.diff(result.regret[0], prepend=0)
    assert sorted(gaps) == pytest.approx(sorted(revenues.max() - revenues))
    assert result.switches[0].tolist() == list(range(15))


def test_each_policy_says_whether_a_theorem_covers_it():
    for policy in (mnl.UCB(), mnl.UCB(8, 4), mnl.LazyUCB(), mnl.KLUCB(), mnl.NaiveUCB()):
        assert policy.proved and "no proof" not in policy.label
    narrow = mnl.UCB(7.9, 80), mnl.LazyUCB(32, 3.9)
    for policy in (*narrow, mnl.Thompson(), mnl.Greedy(), mnl.ExploreThenCommit()):
        assert not policy.proved and "no proof" in policy.label
