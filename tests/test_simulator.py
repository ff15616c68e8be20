import signal
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import reference
from tqdm import tqdm

import mnl_lib as mnl
from mnl_lib import markets
from mnl_lib.engine import shelf, simulation
from mnl_lib.engine.batch import whole_runs
from mnl_lib.engine.plan import plan

INDEXED = [mnl.UCB(1, 1), mnl.LazyUCB(1, 1), mnl.KLUCB(), mnl.Thompson(), mnl.Greedy()]
EPOCHAL = [*INDEXED, mnl.ExploreThenCommit(9)]
POLICIES = [*EPOCHAL, mnl.NaiveUCB()]
MIXED = mnl.MixedMarket([1, 0.6, 0.3, 0.2], [[0.9, 0.1, 0, 0.3], [0, 0.2, 1, 1]], [3, 1], 2)
MARKETS = {
    "shop": markets.shop(),
    "one item": mnl.Market([2], [0.3], 1),
    "no revenue": mnl.Market([0, 0, 0], [0.5, 1, 0], 2),
    "no sales": mnl.Market([1, 2, 3], [0, 0, 0], 2),
    "zeros": mnl.Market([0, 1, 1, 0.5, 0.5, 0], [1, 0, 0.2, 0, 1, 0], 3),
    "twins": mnl.Market([1] * 7, [0.5] * 7, 3),
    "wide": mnl.Market([1e6, 1e3, 1, 1e-6], [1e-6, 1e-3, 1, 1], 2),
    "lower bound": markets.lower_bound(16, 4, 0.3),
    "cars": markets.cars(),
    "long shelf": mnl.Market(np.linspace(0.9, 1, 60), np.linspace(0.1, 0.01, 60), 37),
    "no capacity": markets.uniform(23, 23),
    "mixed": MIXED,
}
each_policy = pytest.mark.parametrize("policy", POLICIES, ids=lambda policy: policy.name)


def assert_same(one, other):
    for field in ("t", "regret", "switches", "N", "sold", "index"):
        np.testing.assert_array_equal(getattr(one, field), getattr(other, field), field)
    assert one.offer == other.offer


def assert_offers_are_optimal(trace):
    """No set beats β = R̄(S) if even the K largest scores at β add up to no more than β."""
    r, K, index = trace.market.r, trace.market.K, trace.index
    beta = (trace.offered * index) @ r / (1 + (trace.offered * index).sum(axis=1))
    scores = np.sort(np.maximum((r - beta[:, None]) * index, 0))
    assert len(trace) > 0
    assert (trace.offered.sum(axis=1) <= K).all()
    assert (scores[:, -K:].sum(axis=1) <= beta * (1 + 1e-12)).all()


@pytest.mark.parametrize("policy", [mnl.UCB(), *INDEXED], ids=lambda policy: policy.name)
@pytest.mark.parametrize("name", MARKETS)
def test_every_offer_is_optimal_under_its_indices(name, policy):
    assert_offers_are_optimal(mnl.record(MARKETS[name], policy, 8000))


@pytest.mark.parametrize("n", [30, 700])
def test_offers_are_optimal_under_indices_of_every_size(n):
    def wild(N, purchases, L):
        return 10.0 ** ((7 * N + 3 * purchases) % 19 - 9)

    market = markets.uniform(n, 10)
    trace = mnl.record(market, wild, 10_000)
    assert len(trace) > 0
    for offered, index in zip(trace.offered, trace.index, strict=True):
        best = mnl.best_assortment(market.r, index, 10).revenue
        assert reference.revenue(market.r, index, np.flatnonzero(offered)) > best * (1 - 1e-13)


def test_markets_full_of_ties():
    rng = np.random.default_rng(0)
    for seed in range(400):
        n = rng.integers(1, 12)
        market = mnl.Market(*rng.integers(0, 11, (2, n)) / 10, rng.integers(1, n + 1))
        policy = INDEXED[seed % len(INDEXED)]
        trace = mnl.record(market, policy, 400, seed)
        assert_offers_are_optimal(trace)
        result = mnl.simulate(market, policy, 400, seed=seed, checkpoints=[trace.lengths.sum()])
        assert result.switches[0, 0] == (trace.offered[1:] != trace.offered[:-1]).any(axis=1).sum()


@pytest.mark.parametrize("large", [0, 512], ids=["in a tournament", "all scored"])
def test_shelves_that_end_at_any_place_in_a_block(large, monkeypatch):
    monkeypatch.setattr(shelf, "LARGE", large)
    rng = np.random.default_rng(1)
    for seed in range(300):
        n = rng.choice([31, 32, 33, 63, 64, 65, 128, 200])
        K = rng.choice([1, 2, 7, 31, 32, 33, 64, n])
        r, u = rng.integers(0, 11, (2, n)) / 10 if seed % 2 else rng.random((2, n))
        market = mnl.Market(r + rng.choice([0, 5]), u / rng.choice([1, K]), K)
        assert_offers_are_optimal(mnl.record(market, INDEXED[seed % len(INDEXED)], 1000, seed))


@pytest.mark.parametrize("market", [markets.graded(600, 10), markets.uniform(700, 40)], ids=repr)
def test_without_ties_the_tournament_changes_no_run(market, monkeypatch):
    experiment = market, mnl.UCB(1, 1), 100_000
    large = mnl.simulate(*experiment)
    monkeypatch.setattr(shelf, "LARGE", 1000)
    assert large.switches[0, -1] > 100
    assert_same(large, mnl.simulate(*experiment))


@pytest.mark.parametrize("K", [3, 4])
def test_rounding_does_not_make_tied_sets_take_turns(K):
    """Every index stays at 1, and item 0 pays exactly β = (0.9 + 0.6)/3."""
    market = mnl.Market([0.5, 0.2, 0.9, 0.6], [0.3, 0.2, 0.2, 0.2], K)
    assert mnl.simulate(market, mnl.LazyUCB(), 500).switches[0, -1] == 0


@pytest.mark.parametrize("policy", EPOCHAL, ids=lambda policy: policy.name)
@pytest.mark.parametrize("name", ["shop", "lower bound", "mixed"])
def test_the_result_adds_up_the_recorded_epochs(name, policy):
    market, T = MARKETS[name], 1500
    trace = mnl.record(market, policy, T, seed=2)
    result = mnl.simulate(market, policy, T, seed=2, checkpoints=range(1, T + 1))
    unfinished = result.sold[0] - trace.counts.sum(axis=0)
    assert trace.lengths.sum() + unfinished.sum() == T
    assert set(np.flatnonzero(unfinished)) <= set(result.offer[0])
    assert not trace.counts[~trace.offered].any()
    assert result.N[0].tolist() == trace.offered.sum(axis=0).tolist()
    sets = [tuple(np.flatnonzero(row)) for row in trace.offered] + [result.offer[0]]
    lengths = [*trace.lengths, unfinished.sum()]
    revenues = [market.shares @ [reference.revenue(market.r, u, S) for u in market.segments]
                for S in sets]  # fmt: skip
    regret = np.repeat(market.best.revenue - np.array(revenues), lengths).cumsum()
    np.testing.assert_allclose(result.regret[0], regret, atol=1e-9)
    np.testing.assert_allclose(trace.regret, regret[trace.lengths.cumsum() - 1], atol=1e-9)
    assert trace.total_regret == result.regret[0, -1]
    changes = np.cumsum([before != S for S, before in zip(sets, sets[:1] + sets, strict=False)])
    assert result.switches[0].tolist() == np.repeat(changes, lengths).tolist()


@each_policy
@pytest.mark.parametrize("market", [markets.shop(), MIXED], ids=repr)
def test_what_is_earned_averages_the_optimum_less_the_regret(market, policy):
    """The difference is a martingale of 10⁵ steps within [0, 1]: 2√(10⁵) is four deviations."""
    result = mnl.simulate(market, policy, 25_000, runs=4)
    expected = 25_000 * market.best.revenue - result.regret[:, -1]
    assert abs((result.earned - expected).sum()) < 2 * 1e5**0.5


@each_policy
def test_a_run_depends_only_on_the_seed_and_its_number(policy):
    experiment = markets.shop(), policy, 3000
    result = mnl.simulate(*experiment, 3, seed=7)
    assert len({tuple(sold) for sold in result.sold}) == 3
    for threads in (1, 3):
        with ThreadPoolExecutor(threads) as pool:
            assert_same(result, mnl.simulate(*experiment, 3, seed=7, executor=pool))
    assert_same(result, mnl.sweep([(MIXED, mnl.UCB(), 10), experiment], 3, seed=7)[1])
    more = mnl.simulate(*experiment, 5, seed=7, checkpoints=result.t[::50])
    np.testing.assert_array_equal(more.regret[:3], result.regret[:, np.isin(result.t, more.t)])
    assert not np.array_equal(result.sold, mnl.simulate(*experiment, 3, seed=8).sold)

    run = plan(*experiment).start(7, 2)
    while not run.done:
        run.serve(run.t + 1)
    np.testing.assert_array_equal(run.outcome().regret[0], result.regret[2])
    np.testing.assert_array_equal(run.outcome().sold[0], result.sold[2])


@each_policy
@pytest.mark.parametrize("name", ["shop", "mixed", "no revenue"])
def test_short_runs_made_together_equal_those_made_alone(name, policy):
    experiment = MARKETS[name], policy, 60
    *_, (alone,) = mnl.stream([experiment], 40, seed=3)
    assert_same(mnl.simulate(*experiment, 40, seed=3), alone)


def test_one_compiled_call_reseeds_the_generator_for_each_run():
    """This fails if NumPy changes how SFC64 keeps its state."""
    job = plan(markets.shop(), mnl.Thompson(), 200)
    together = whole_runs(job.start(0, 0), 9, range(5, 8))
    alone = [simulation.finish(job.start(9, j)).indices[0] for j in range(5, 8)]
    np.testing.assert_array_equal(together.indices, alone)


@each_policy
@pytest.mark.parametrize("name", ["one item", "no revenue", "no sales", "shop"])
def test_one_customer(name, policy):
    market = MARKETS[name]
    result = mnl.simulate(market, policy, 1)
    assert result.t.tolist() == [1]
    assert result.mean[0] == pytest.approx(market.best.revenue - market.revenue(result.offer[0]))
    assert np.isnan(result.stderr).all()


@each_policy
def test_the_unit_of_revenue_only_scales_the_regret(policy):
    shop = markets.shop()
    dear = mnl.Market(shop.r * 2**20, shop.u, shop.K)
    plain, scaled = mnl.sweep([(shop, policy, 3000), (dear, policy, 3000)])
    np.testing.assert_array_equal(plain.regret * 2**20, scaled.regret)


def test_a_stream_grows_into_the_sweep():
    experiments = [(markets.shop(), policy, 200_000) for policy in POLICIES]
    final, frames = mnl.sweep(experiments, 2, seed=1), list(mnl.stream(experiments, 2, seed=1))
    for frame in frames:
        for part, whole in zip(frame, final, strict=True):
            np.testing.assert_array_equal(part.regret, whole.regret[:, : len(part.t)])
    for last, whole in zip(frames[-1], final, strict=True):
        assert_same(last, whole)
        assert last.progress == 1


def test_a_huge_stream_yields_early_and_leaves_nothing_running():
    threads = set(threading.enumerate())
    assert 0 < next(mnl.stream([(markets.shop(), mnl.UCB(), 10**12)]))[0].progress < 1e-3
    assert set(threading.enumerate()) <= threads


def test_memory_is_flat_in_the_horizon():
    def peak(T):
        tracemalloc.start()
        try:
            mnl.simulate(markets.shop(), mnl.UCB(), T, progress=False)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(10)
    assert peak(10**7) < peak(10**4) + 100_000  # One bit a customer would be 1,250,000 bytes.


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_a_second_process_compiles_nothing_and_loads_no_plotting():
    code = """
import sys
from numba.core import event
with event.install_recorder("numba:compile") as compiled:
    import mnl_lib as mnl
    for name in "UCB LazyUCB KLUCB Thompson Greedy ExploreThenCommit NaiveUCB".split():
        mnl.simulate(mnl.markets.shop(), getattr(mnl, name)(), 2000)
    mnl.sample_epochs(mnl.markets.shop(), [0], 5)
print(len(compiled.buffer), {"matplotlib", "ipywidgets"} & {*sys.modules})
"""
    assert "0 set()" in (python(code) for _ in range(2))


def test_a_progress_bar_appears_and_ctrl_c_stops_a_huge_run(monkeypatch, capsys):
    """The interrupt is sent once the bar shows. A run that ignored it would take hours."""

    class Bar(tqdm):
        interrupted = False

        def update(self, customers):
            if super().update(customers) and not self.interrupted:
                self.interrupted = True
                signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(simulation, "tqdm", Bar)
    threads = set(threading.enumerate())
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            mnl.simulate(markets.shop(), mnl.UCB(), 10**12, runs=50)
    finally:
        signal.signal(signal.SIGINT, before)
    assert " customers/s" in "".join(capsys.readouterr())
    assert not [new for new in set(threading.enumerate()) - threads if "ThreadPool" in new.name]
