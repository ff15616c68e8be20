"""Thompson sampling leaves out draws that cannot matter. Its law must be that of the plain method.

Each comparison is a test at the level 10⁻⁴.
"""

from functools import partial

import numpy as np
import pytest
from scipy import stats

import mnl_lib as mnl
from mnl_lib.engine.plan import plan

MARKETS = {"full shelf": mnl.markets.uniform(30, 3), "room to spare": mnl.markets.uniform(12, 12)}
each_market = pytest.mark.parametrize("market", MARKETS.values(), ids=MARKETS)


class EveryDraw(mnl.Thompson):
    skips_draws = False


def assert_same_law(one, other):
    """The final regret, the switches, and the mean of each item's epochs."""
    for field in ("regret", "switches"):
        ends = (getattr(result, field)[:, -1].round(9) for result in (one, other))
        assert stats.ks_2samp(*ends, method="asymp").pvalue > 1e-4
    error = np.sqrt(np.vstack([one.N, other.N]).var(axis=0) * (1 / len(one.N) + 1 / len(other.N)))
    limit = stats.norm.isf(1e-4 / 2 / one.market.n)
    assert (abs(one.N.mean(axis=0) - other.N.mean(axis=0)) <= limit * error).all()


@each_market
def test_most_draws_are_left_out(market):
    run = plan(market, mnl.Thompson(), 1000).start(0, 0)
    run.serve(500)
    assert np.isnan(run.outcome().indices).mean() > 0.3


@each_market
def test_the_law_is_that_of_the_plain_seller(market):
    slow = mnl.simulate(market, partial(mnl.Seller, policy=mnl.Thompson()), 60, 300, seed=1)
    assert_same_law(slow, mnl.simulate(market, mnl.Thompson(), 60, 3000))


@each_market
def test_the_law_is_that_of_the_engine_with_every_draw(market):
    full = mnl.simulate(market, EveryDraw(), 300, 3000, seed=1)
    assert_same_law(full, mnl.simulate(market, mnl.Thompson(), 300, 3000))


@each_market
def test_a_result_holds_a_posterior_draw_for_every_item(market):
    result = mnl.simulate(market, mnl.Thompson(), 50, 1000)
    assert ((result.index >= 0) & (result.index <= 1)).all()
    cheapest = market.r.argmin()
    assert not result.N[:, cheapest].any()
    theta = 1 / (1 + result.index[:, cheapest])  # Uniform before any epoch, and capped at ½.
    assert stats.binomtest(int((theta == 0.5).sum()), 1000).pvalue > 1e-4
    assert stats.kstest(theta[theta > 0.5], stats.uniform(0.5, 0.5).cdf).pvalue > 1e-4


def test_a_long_trace_is_filled_in_to_its_end():
    trace = mnl.record(MARKETS["full shelf"], mnl.Thompson(), 30_000)
    assert trace.index.size > 200_000 and not np.isnan(trace.index).any()
