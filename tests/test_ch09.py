"""What chapter 9 says about its pictures, and the race that a reader's function joins."""

import math
from fractions import Fraction

import numpy as np
import pytest
from cells import run_cell

import mnl_lib as mnl
from mnl_lib import bounds
from mnl_lib.chapters import ch09
from mnl_lib.chapters.ch09.plot_race import MARKETS, favourites
from mnl_lib.chapters.ch09.plot_radii import KL, NARROW, WIDE, index
from mnl_lib.chapters.ch09.plot_shrink import every_factor, shrunk
from mnl_lib.chapters.shared.races import TINY

SHOP, GRADED = mnl.markets.shop(), mnl.markets.graded(10, 4)
L = mnl.log_term(10, 10**5)
each_seed = pytest.mark.parametrize("seed", range(3))


def finals(market, policies, T, runs, seed):
    results = mnl.sweep([(market, policy, T) for policy in policies], runs, seed, progress=False)
    return [result.regret[:, -1] for result in results]


@each_seed
def test_the_bakers_complaint(seed):
    trace = mnl.record(SHOP, mnl.UCB(), 20_000, seed)
    first_guess = trace.offered[:, :3].all(axis=1)
    assert trace.lengths[first_guess].sum() == pytest.approx(10_000, rel=0.15)


@each_seed
def test_shrinking_helps_until_runs_get_stuck(seed):
    proved, bolder, tiny = finals(SHOP, map(shrunk, (1, 0.01, 0.001)), 20_000, 30, seed)
    assert proved.mean() / bolder.mean() == pytest.approx(80, rel=0.25)
    assert np.median(tiny) < proved.min() / 10 and np.sum(tiny > 200) >= 3
    longer = mnl.simulate(SHOP, shrunk(0.001), 200_000, 30, seed, checkpoints=[100_000])
    stuck = longer.regret[:, -1] > 2000
    assert stuck.any()
    assert longer.regret[stuck, 1] / longer.regret[stuck, 0] == pytest.approx(2, rel=0.1)
    for upper in longer.index[stuck]:
        assert any(upper[i] < SHOP.u[i] for i in SHOP.best.items)


def test_a_factor_multiplies_the_whole_radius():
    assert mnl.radius(0.3, 50, L, *shrunk(0.1).constants) == pytest.approx(
        0.1 * mnl.radius(0.3, 50, L)
    )


def test_without_b_one_empty_epoch_is_final():
    result = mnl.simulate(SHOP, mnl.UCB(1000, 0), 5000, 200)
    assert np.mean((result.N[:, 1] == 1) & (result.sold[:, 1] == 0)) > 0.5


def test_the_radii():
    assert (round(index(WIDE, 0.1, 2000, L), 2), round(index(KL, 0.1, 2000, L), 2)) == (0.8, 0.17)
    assert 1.8 < index(NARROW, 0, 200, L) / index(KL, 0, 200, L) < 2

    def leaves(policy, u_hat):
        return next(N for N in range(1, 5000) if index(policy, u_hat, N, L) < 1)

    assert leaves(WIDE, 0.1) > 10 * leaves(NARROW, 0.1) > 10 * leaves(KL, 0.1)
    assert [leaves(policy, 0) for policy in (KL, NARROW, WIDE)] == [40, 56, 1106]
    assert ch09.first_lesson.answer == 40
    for u_hat, N in ((0.1, 2000), (0.1, 200), (0, 200), (0.7, 20_000)):
        floor = N * bounds.divergence_floor(u_hat, index(NARROW, u_hat, N, L)) / L
        assert 2 - 1e-9 <= floor < 2.8


@each_seed
def test_the_opening_race(seed):
    my_policy = run_cell(9, "def my_policy")["my_policy"]
    field = [WIDE, NARROW, KL, mnl.Thompson(), mnl.ExploreThenCommit(), my_policy]
    wide, narrow, kl, thompson, commit, mine = finals(GRADED, field, 20_000, 20, seed)
    assert 3.5 < wide.mean() / narrow.mean() < 4 and 5.3 < wide.mean() / kl.mean() < 6.1
    assert 1.6 < min(kl.mean(), commit.mean()) / thompson.mean() < 3
    assert commit.mean() == pytest.approx(kl.mean(), rel=0.3) and commit.std() > 2 * kl.std()
    assert narrow.mean() < mine.mean() < wide.mean()


def test_thompsons_draws_are_too_low_about_half_the_time():
    traces = (mnl.record(GRADED, mnl.Thompson(), 2000, seed) for seed in range(20))
    assert 0.4 < np.mean([np.mean(trace.index < GRADED.u) for trace in traces]) < 0.65


@each_seed
def test_the_presets(seed):
    narrow, tiny = mnl.sweep(
        [(GRADED, p, 200_000) for p in (NARROW, TINY)], 10, seed, checkpoints=[100_000]
    )
    assert tiny.mean[1] / tiny.mean[0] > 1.9 and narrow.mean[1] / narrow.mean[0] < 1.4
    assert tiny.mean[1] > 2 * narrow.mean[1]

    field = [KL, mnl.Thompson(), mnl.Greedy()]
    kl, thompson, greedy = finals(favourites(2, 1), field, 20_000, 20, seed)
    assert np.sum(greedy < min(np.median(kl), np.median(thompson)) / 2) >= 3
    assert np.sum(greedy > 3000) >= 5 and np.all((greedy < 50) | (greedy > 3000))

    field = [mnl.Thompson(), KL, NARROW, WIDE, mnl.ExploreThenCommit()]
    thompson, *others = finals(mnl.markets.graded(50, 10), field, 50_000, 2, seed)
    assert thompson.mean() < min(other.mean() for other in others)


@each_seed
def test_the_price_of_laziness(seed):
    eager, lazy = (mnl.simulate(GRADED, p, 10**5, 8, seed) for p in (NARROW, mnl.LazyUCB(8, 4)))
    assert 1 < lazy.mean[-1] / eager.mean[-1] < 1.5
    assert 20 < lazy.switches[:, -1].mean() < 60 and eager.switches[:, -1].min() > 2000
    assert math.floor(10 * (1 + math.log2(10**5))) == 176


@pytest.mark.parametrize("n, K", [(2, 1), (3, 1), (5, 2), (7, 3), (10, 4), (12, 11), (15, 7)])
def test_no_rule_for_ties_finds_the_favourites(n, K):
    """Whatever order the items are in, a seller who learns nothing shows the same ones."""
    market, rng = favourites(n, K), np.random.default_rng(0)
    assert sum(market.u == 1) == K and set(market.u[list(market.best.items)]) == {1}
    for order in (np.arange(n), np.arange(n)[::-1], rng.permutation(n)):
        shuffled = mnl.Market(market.r[order], market.u[order], K)
        result = mnl.simulate(shuffled, learns_nothing, 100)
        assert sorted(order[list(result.offer[0])]) == list(range(K))
        assert result.mean[-1] > 0.1
    assert sum(market.u[:K] == 1) <= K * K / n  # No more than a blind guess holds.
    assert all(make(n, K).u.max() <= 1 for make in MARKETS.values())


def test_the_prices_do_not_tell_where_the_favourites_are():
    assert all(np.array_equal(favourites(10, K).r, favourites(10, 10).r) for K in range(1, 10))
    market = favourites(10, 4)
    for guess in np.argsort(market.r)[:4], np.argsort(market.r)[-4:]:
        assert market.revenue(guess) < market.best.revenue - 0.05


def learns_nothing(N, purchases, L):
    return 1.0


def test_finished_runs_are_remembered_and_abandoned_ones_are_not():
    *_, finished = every_factor(3, 100, 0)
    assert next(every_factor(3, 100, 0))[0] is finished[0]
    assert next(every_factor(3, 10**10, 0))[0] is not next(every_factor(3, 10**10, 0))[0]


def test_a_readers_function_joins_the_race():
    def guess(N, purchases, L, rng):
        return min(1.0, rng.gamma(1 + purchases) / (1 + N))

    assert "guess" in ch09.race_with(guess).render(T=1000)[1]
    assert "Lazy UCB (32, 80)" in ch09.race_with(mnl.LazyUCB()).render(T=1000)[1]
    with pytest.raises(mnl.PolicyError, match="N=0"):
        ch09.race_with(lambda N, purchases, L: purchases / N)
    assert "returned -1" in ch09.beat_kl.check(lambda N, purchases, L: -1).message


def test_a_function_in_plain_python_joins_too():
    def exact(N, purchases, L):
        return float(Fraction(int(purchases) + 1, int(N) + 1))

    with pytest.warns(mnl.SlowPolicyWarning):
        assert "exact" in ch09.race_with(exact).render(T=1000)[1]


def test_the_two_indices_almost_agree_on_a_popular_cake():
    record = 20_000, 14_000, mnl.log_term(10, 10**5)
    assert 0 < mnl.indices.ucb_index(*record, 8, 4) - mnl.indices.kl_index(*record) < 0.01


def test_the_papers_radius():
    PaperSeller = run_cell(9, "class PaperSeller")["PaperSeller"]
    for T in (10, 10**9):
        seller = PaperSeller([1, 1, 1, 1], 2, T)
        seller.N[0], seller.purchases[0], seller.epochs = 4800, 1200, 5000
        w = math.log(10_001) / 100
        assert seller.index(0) == pytest.approx(0.25 + w**0.5 / 2 + w)
    assert "PaperSeller" in ch09.race_with(PaperSeller).render(T=1000)[1]
    for seed in range(2):
        wide, paper, narrow = map(
            np.mean, finals(SHOP, [WIDE, PaperSeller, NARROW], 30_000, 5, seed)
        )
        assert paper / wide == pytest.approx(2 / 3, abs=0.06) and 4 < paper / narrow < 6
    assert 0.45 < 48 * math.log(6**0.5 * 4000 + 1) / (80 * mnl.log_term(6, 30_000)) < 0.55
