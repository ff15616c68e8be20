"""What chapter 6 says about its pictures."""

import numpy as np
import pytest
from cells import run_cell

import mnl_lib as mnl
from mnl_lib.chapters import ch06
from mnl_lib.chapters.ch06.exercises import assembled
from mnl_lib.chapters.ch06.plot_scrub import moments
from mnl_lib.chapters.ch06.plot_wait import first_fall
from mnl_lib.chapters.shared.bakery import bakery

SHOP, PROVED = mnl.markets.shop(), (32, 80)
GATEAU, TART, ECLAIR, BROWNIE, SCONE, BUN = range(6)


def regrets(market, policy, T, runs=3):
    return mnl.simulate(market, policy, T, runs).regret[:, -1]


def test_greedy_nearly_always_fails():
    offers = mnl.simulate(SHOP, mnl.Greedy(), 20_000, 100).offer
    assert offers.count(SHOP.best.items) < 10
    runs = [moments(SHOP, 100_000, (0, 0), seed) for seed in range(3)]
    assert np.sum((runs[0].N[-1] == 1) & (runs[0].u_bar[-1] == 0)) == 3
    assert all(run.regret[-1] == pytest.approx(2 * run.regret[50], rel=0.02) for run in runs)


@pytest.mark.parametrize("seed", range(3))
def test_the_three_stages(seed):
    run = moments(SHOP, 100_000, PROVED, seed)
    assert run.regret[-1] == pytest.approx(mnl.simulate(SHOP, mnl.UCB(), 10**5, 1, seed).mean[-1])
    assert not run.N[:, [SCONE, BUN]].any()
    assert np.all((run.lower <= SHOP.u) & (SHOP.u <= run.u_bar))
    for indices, on in zip(run.u_bar, run.offered, strict=True):
        assert mnl.Market(SHOP.r, indices, 3).revenue(np.flatnonzero(on)) > SHOP.best.revenue

    assert np.all(run.u_bar[2] == 1) and np.all(run.lower[2] == 0)
    assert run.u_hat[2, :3] == pytest.approx(SHOP.u[:3], abs=0.06)
    assert run.u_bar[10].argmin() == GATEAU and run.u_bar[10, :3].max() < 0.85
    assert run.share[:3, :10] == pytest.approx(1)
    assert np.flatnonzero(run.share[BROWNIE] > 0.5)[0] in (12, 13, 14)
    assert run.regret[25] - run.regret[15] < run.regret[10] / 4

    early, late = run.share[:, 15:35].mean(axis=1), run.share[:, 80:].mean(axis=1)
    assert early[GATEAU] > late[GATEAU] == pytest.approx(0.1, abs=0.05)
    assert 1 - run.share[ECLAIR, 15:].mean() > 0.5 * run.share[GATEAU, 15:].mean()


def test_the_opening_picture_catches_the_gateau_on_show():
    run = moments(SHOP, 100_000, PROVED, 0)
    assert list(np.flatnonzero(run.offered[ch06.scrub.values()["now"]])) == [GATEAU, TART, BROWNIE]


def test_more_recipes_and_more_customers():
    twelve = mnl.simulate(bakery(12, 3), mnl.UCB(), 200_000, 3)
    assert np.all(twelve.N[:, 6:] > 0)
    assert np.all(twelve.regret[:, -1] > 2 * regrets(SHOP, mnl.UCB(), 200_000))
    assert np.all(regrets(SHOP, mnl.UCB(), 500_000) < 2 * regrets(SHOP, mnl.UCB(), 50_000))


def test_the_wait():
    L = mnl.log_term(6, 10**5)
    assert first_fall(0, L) - 1 == int(80 * L) == 1064
    assert [round(first_fall(u, L), -2) for u in (0.1, 0.6)] == [1500, 5700]
    assert 0.1 + mnl.radius(0.1, 52, L, 32, 0) > 1 > 0.1 + mnl.radius(0.1, 53, L, 32, 0)
    assert first_fall(0, mnl.log_term(6, 500)) > 500
    assert first_fall(0.1, mnl.log_term(6, 10**9)) < 2 * first_fall(0.1, L)


def test_what_the_constants_cost():
    radii = (PROVED, (16, 16), (8, 4), (2, 1), (0, 0))
    wide, c8, sharp, bold, none = (regrets(SHOP, mnl.UCB(*ab), 10**5, 20).mean() for ab in radii)
    assert wide / c8 == pytest.approx(3, abs=0.3)
    assert wide / sharp == pytest.approx(9, abs=1) and bold < sharp < wide < none


@pytest.mark.parametrize(
    "n, K, T, low, high",
    [(10, 4, 200_000, 2.8, 3.7), (10, 1, 200_000, 0.25, 0.42), (20, 5, 10_000, 0.5, 0.7)]
    + [(20, 5, 10**6, 4.5, 5.5)],
)
def test_the_race(n, K, T, low, high):
    market = mnl.markets.graded(n, K)
    ratio = regrets(market, mnl.NaiveUCB(), T, 2) / regrets(market, mnl.UCB(), T, 2)
    assert np.all((low < ratio) & (ratio < high))


def test_the_curves_cross():
    market, times = mnl.markets.graded(10, 4), [9000, 17_000, 100_000]
    ours, naive = (
        mnl.simulate(market, policy, 200_000, 3, checkpoints=times).regret
        for policy in (mnl.UCB(), mnl.NaiveUCB())
    )
    assert np.all(naive[:, 0] < ours[:, 0]) and np.all(naive[:, 1] > ours[:, 1])
    assert np.all(naive[:, 3] > 1.8 * naive[:, 2])


def test_the_race_goes_on_without_the_naive_policy():
    _, caption = ch06.race.render(n=100, K=10, T=1000)
    assert "naive UCB is not run" in caption and "MNL-UCB" in caption


def test_the_assembled_algorithm_matches_the_simulator():
    rng, T = np.random.default_rng(0), 20_000
    shown = assembled(SHOP.r, 3, T, lambda S: ch06.parts.run_epoch(SHOP, S, rng))
    theirs = regrets(SHOP, mnl.UCB(), T, 20)
    ours = sum(SHOP.best.revenue - SHOP.revenue(S) for S in shown)
    assert abs(ours - theirs.mean()) < 4 * theirs.std()


def test_the_check_notices_that_a_part_has_been_mended():
    def mnl_ucb(r, K, T, sell):
        return assembled(r, K, T, sell) + surplus

    surplus = [[0]]
    assert ch06.whole_algorithm.check(mnl_ucb).status == "Not yet"
    surplus = []
    assert ch06.whole_algorithm.check(mnl_ucb).status == "Correct"


def test_the_seller_in_the_text_underrates_nothing():
    scope = run_cell(6, "seller = mnl.Seller", "range(8)", "range(10_000)")
    assert all(scope["seller"].index(i) >= SHOP.u[i] for i in range(6))
    assert all(scope["seller"].index(i) < 1 for i in range(3))


def scratch(old="", new=""):
    """The regret of each radius, halfway and at the end."""
    lines = run_cell(6, "itertools", old=old, new=new)["plt"].gca().lines
    return np.array([line.get_ydata()[[24_999, -1]] for line in lines])


def test_the_cell_from_scratch_agrees_with_the_library():
    wide, narrow, none = scratch()
    for (_, end), policy in ((wide, mnl.UCB()), (narrow, mnl.UCB(8, 4))):
        theirs = regrets(SHOP, policy, 50_000, 20)
        assert abs(end - theirs.mean()) < 4 * theirs.std()
    assert wide[1] < 1.3 * wide[0] and none[1] == pytest.approx(2 * none[0], rel=0.01)


def test_a_huge_first_term_does_not_replace_the_second():
    ((half, end),) = scratch("(32, 80), (8, 4), (0, 0)", "[(1000, 0)]")
    assert end == pytest.approx(2 * half, rel=0.01) and end > 1000
