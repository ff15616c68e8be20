"""What chapter 7 says about its pictures."""

import numpy as np
import pytest
from cells import run_cell

import mnl_lib as mnl
from mnl_lib import bounds, claims
from mnl_lib.chapters import ch07
from mnl_lib.chapters.ch07.plot_chain_of_bounds import chain, disappointment
from mnl_lib.chapters.ch07.plot_ladder import climb
from mnl_lib.chapters.ch07.plot_payments import payments
from mnl_lib.chapters.ch07.plot_proof_map import BOXES
from mnl_lib.chapters.ch07.plot_sales import expected_sales

SHOP = mnl.markets.shop()
seeds = pytest.mark.parametrize("seed", range(3))


def slack(T, seed):
    """Entry k is the factor from rung k to rung k + 1."""
    heights = climb(SHOP, T, seed).heights[:, -1]
    return heights[1:] / heights[:-1]


def test_the_map_leaves_out_nothing_that_the_proof_rests_on():
    drawn = set(" ".join(BOXES).split())
    assert all(set(claims.LEDGER[f"P{k}"].rests_on) <= drawn for k in range(1, 8))
    assert ch07.proof_map.render(removed="C8 C9")[1].endswith("Still standing: P5.")


@seeds
def test_the_chain_holds_with_the_radius(seed):
    run = chain(6, 3, 100_000, False, seed)
    assert run.failures == [0, 0, 0]
    assert SHOP.best.revenue < run.optimistic.min() < SHOP.best.revenue + 0.05 < run.optimistic[0]
    assert run.sides[3].max() > 1000 and np.max(run.sides[3, 3:] / run.sides[3, 2:-1]) > 2
    assert np.any(run.sides[0] < 1e-12)


def test_the_first_link_breaks_without_it():
    runs = [chain(6, 3, 100_000, True, seed) for seed in range(6)]
    broken = [run for run in runs if run.failures[0] > 0.95 * run.epoch[-1]]
    assert len(broken) >= 5 and all(run.failures[2] == 0 for run in runs)
    assert all(run.optimistic[-1] == pytest.approx(run.earned[-1], abs=0.01) for run in broken)


@seeds
@pytest.mark.parametrize("T, unfinished", [(20, False), (2, False), (20, True)])
def test_completed_epochs_pay_for_everyone(T, unfinished, seed):
    paid, length = payments(5, T, unfinished, seed)
    totals = paid[:, -1]
    error = totals.std() / np.sqrt(len(totals))
    assert totals.mean() == pytest.approx(T + unfinished * (length - 1), abs=3.5 * error)
    assert totals.std() > T / 4


@seeds
def test_a_wider_window_does_not_multiply_the_sales(seed):
    narrow, wide = (expected_sales(12, K, 100_000, seed).sum() for K in (3, 12))
    assert narrow < wide < min(100_000, 2 * narrow)


@seeds
def test_where_the_slack_enters(seed):
    run = climb(SHOP, 100_000, seed)
    assert run.good and np.all(np.diff(run.heights[1:], axis=0) >= 0)
    assert run.heights[[0, -1], -1] == pytest.approx([1000, 175_000], rel=0.1)
    short, usual, long = (slack(T, seed) for T in (2000, 100_000, 500_000))
    assert usual.argmax() == 1 and usual[1:3] == pytest.approx([8, 3.5], rel=0.12)
    assert usual[5] < 1.1
    assert short.argmax() == 3 and long[1] > usual[1]


@seeds
def test_regret_flattens_while_disappointment_climbs(seed):
    run = climb(SHOP, 500_000, seed)
    regret, _, disappointment = (h[-1] / np.interp(100_000, run.t, h) for h in run.heights[:3])
    assert regret < 1.4 and disappointment > 1.9


def test_the_first_step_holds_only_on_average():
    steps = [slack(100_000, seed)[0] for seed in range(6)]
    assert steps[0] < 1 < max(steps) and np.mean(steps) == pytest.approx(1, abs=0.02)


def test_the_exact_disappointment():
    trace = mnl.record(SHOP, mnl.UCB(), 20_000)
    margin = SHOP.r - bounds.optimistic_revenue(trace)[:, None]
    exact = bounds.over_offer(trace, margin * (trace.index - SHOP.u))
    np.testing.assert_allclose(disappointment(trace), exact)


@seeds
def test_cakes_that_are_never_shown_have_no_arc(seed):
    assert np.count_nonzero(expected_sales(6, 3, 100_000, seed)) == 4


def test_the_constants():
    assert bounds.regret_bound(6, 220_164) > 220_164 > bounds.regret_bound(6, 220_165) - 1
    T = np.array([650_000, 750_000])
    low, high = 20 * np.sqrt(6 * T * np.log(6 * T)) / bounds.regret_bound(6, T)
    assert low < 0.5 < high
    horizons = [10**4, 10**5, 10**6]
    seen = np.array([mnl.simulate(SHOP, mnl.UCB(), T, 4).mean[-1] for T in horizons])
    assert np.all(100 * seen < bounds.regret_bound(6, np.array(horizons)))
    assert np.all((np.diff(seen) > 200) & (np.diff(seen) < 700))


def test_a_run_in_the_good_event_can_have_more_expected_sales_than_customers():
    market = mnl.Market([1, 1], [1, 1], 2)
    traces = (mnl.record(market, mnl.UCB(), 2, seed) for seed in range(100))
    both_leave = next(trace for trace in traces if len(trace) == 2)
    assert (both_leave.offered @ market.u).sum() == 4
    low, high = bounds.band(1, np.array([1, 2]), both_leave.L)
    assert np.all((low < 0) & (high > 0))


@seeds
def test_close_rivals_bring_the_theorem_closer(seed):
    rivals = mnl.Market([1, 1, 1, 1], [0.3, 0.3, 0.4, 0.3], 1)
    close, usual = (climb(market, 100_000, seed).heights[:, -1] for market in (rivals, SHOP))
    assert close[-1] / close[0] < usual[-1] / usual[0] / 2


def test_the_cell_from_scratch_agrees_with_the_ladder():
    chain = np.array(run_cell(7, "itertools")["chain"])
    assert np.all(np.diff(chain) > -1e-9)
    assert chain.sum(axis=0) == pytest.approx(
        climb(SHOP, 100_000, 0).heights[[1, 3, 4], -1], rel=0.1
    )


@pytest.mark.parametrize(
    "old, new, broken",
    [
        ("32, 80", "0, 0", [True, False]),
        ("[0.1, 0.4,", "[0.1, 3,", [True, False]),
        ("r = np.array", "r = 10 * np.array", [True, False]),
    ],
)
def test_the_suggested_changes_break_the_links(old, new, broken):
    chain = run_cell(7, "itertools", old=old, new=new)["chain"]
    assert list(np.any(np.diff(chain) < -1e-9, axis=0)) == broken
