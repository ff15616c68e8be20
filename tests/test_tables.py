"""Results and traces as pandas tables and as plots."""

from functools import partial

import numpy as np
import pytest
from matplotlib.figure import Figure
from test_own_class import Fixed

import mnl_lib as mnl

SHOP = mnl.markets.shop()


def test_a_result_has_a_row_for_each_run_and_checkpoint():
    result = mnl.simulate(SHOP, mnl.UCB(2, 1), 500, runs=3, checkpoints=[10, 100])
    frame = result.to_frame()
    assert list(frame) == ["policy", "run", "t", "regret", "switches"]
    assert set(frame.policy) == {"MNL-UCB (2, 1)"}
    np.testing.assert_allclose(frame.groupby("t").regret.sem(), result.stderr, atol=1e-12)
    wide = frame.pivot(index="run", columns="t", values="switches")
    assert list(wide) == [10, 100, 500] and (wide == result.switches).all(axis=None)


@pytest.mark.parametrize("names", [SHOP.names, "aabbcc"])
def test_a_trace_has_a_row_for_each_epoch_and_item(names):
    trace = mnl.record(mnl.Market(SHOP.r, SHOP.u, 3, list(names)), mnl.UCB(2, 1), 500)
    frame = trace.to_frame()
    epochs, items = frame.groupby("epoch"), frame.groupby("item")
    assert list(items.name.first()) == list(names)
    assert (epochs.sold.sum() + 1 == epochs.length.first()).all()
    assert (items.sold.cumsum() - frame.sold == frame.purchases).all()
    assert (items.offered.cumsum() - frame.offered == frame.N).all()
    last = epochs.get_group(len(trace) - 1)
    assert last.u_bar.tolist() == trace.index[-1].tolist()
    assert last.revenue.iloc[0] == pytest.approx(SHOP.revenue(last.item[last.offered]))


def test_the_plot_has_the_mean_and_two_standard_errors():
    result = mnl.simulate(SHOP, mnl.UCB(2, 1), 500, runs=4, checkpoints=[100])
    ax = result.plot(Figure().add_subplot(), label=r"$\nonsense$")
    ax.figure.draw_without_rendering()
    last = result.regret[:, -1]
    assert ax.lines[0].get_xydata()[-1] == pytest.approx([500, last.mean()])
    top = ax.collections[0].get_paths()[0].vertices[:, 1].max()
    assert top == pytest.approx(last.mean() + last.std(ddof=1))
    assert not mnl.simulate(SHOP, mnl.UCB(), 50).plot(Figure().add_subplot()).collections


def test_policies_with_other_settings_have_other_names():
    policies = [mnl.ExploreThenCommit(m) for m in (None, 3, 9)]
    policies += [partial(Fixed, S=S) for S in ([0], [1])]
    with pytest.warns(mnl.SlowPolicyWarning):
        policies += [mnl.IndexPolicy(partial(lambda N, p, L, c: c, c=c)) for c in (1, 0.5)]
    results = mnl.sweep([(SHOP, policy, 10) for policy in policies])
    assert len({result.to_frame().policy[0] for result in results}) == len(policies)
