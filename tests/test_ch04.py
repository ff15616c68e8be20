"""What chapter 4 says about its pictures."""

import numpy as np
import pytest

import mnl_lib as mnl
from mnl_lib.chapters import ch04
from mnl_lib.chapters.ch04.plot_joint import column_means, joint_shares, pairs
from mnl_lib.chapters.ch04.plot_staying_put import with_brownie
from mnl_lib.chapters.ch04.plot_timeline import counts, customers
from mnl_lib.chapters.ch04.rivals import ALL_RIVALS, geometric, window
from mnl_lib.chapters.shared.bakery import SHOP

each_seed = pytest.mark.parametrize("seed", range(3))


def test_the_quoted_shares_and_lengths():
    alone, two, five = (SHOP.probabilities(window(r)) for r in [(), (3, 4), ALL_RIVALS])
    assert [alone[0], two[0], five[0]] == pytest.approx([0.38, 0.17, 0.14], abs=0.0051)
    assert "brownie\n38%" in [t.get_text() for t in ch04.staying_put.render()[0].axes[0].texts]
    assert [round(50 * p[0]) for p in (alone, two)] == [19, 9]
    assert [1 / alone[-1], 1 / five[-1]] == pytest.approx([1.6, 4.3])
    assert [36 * alone[-1], 36 * five[-1]] == pytest.approx([22, 8], abs=0.51)


@each_seed
def test_the_timeline(seed):
    alone, crowded = (customers(rivals, 36, seed) for rivals in [(), ALL_RIVALS])
    assert len(counts(alone)) > len(counts(crowded))
    assert np.array_equal(customers(ALL_RIVALS, 10, seed), crowded[:10])
    assert np.array_equal(counts(crowded[np.isin(crowded, [3, -1])]), counts(crowded))


def test_counts_by_hand():
    assert counts(np.array([3, 4, 3, -1, -1, 5, -1, 3])).tolist() == [2, 0, 0, 1]


@each_seed
@pytest.mark.parametrize("u", [0.6, 1])
@pytest.mark.parametrize("rivals", [(), (3, 4), ALL_RIVALS])
def test_the_count_stays_put_while_the_length_moves(rivals, u, seed):
    X, law = mnl.sample_epochs(with_brownie(u), window(rivals), 5000, seed), geometric(range(5), u)
    assert np.bincount(X[:, 0])[:5] / 5000 == pytest.approx(law, abs=0.025)
    assert (law[0] - np.mean(X.sum(axis=1) == 0) > 0.2) == bool(rivals)


@each_seed
def test_counts_rise_together_only_within_an_epoch(seed):
    same, apart = (pairs(0.6, 1, 20_000, apart, seed) for apart in (False, True))
    assert column_means(*same)[4, 1] == pytest.approx(3, abs=0.5)
    excess = joint_shares(*same)[1]
    assert np.all(np.diag(excess)[[0, 2, 3, 4]] == 1)
    assert np.all(excess[0, 2:] == -1) and np.all(excess[1:5, 0] == -1)
    _, mean, error = column_means(*apart).T
    assert np.all(np.abs(mean - 1) < 4 * error)
    assert 0.03 < np.cov(*pairs(0.6, 0.1, 20_000, False, seed))[0, 1] < 0.09


def test_the_unfair_rules_come_out_low():
    X = mnl.sample_epochs(SHOP, [3, 4, 5], 40_000, 0).reshape(-1, 20, 3)
    brownies, order = X[..., 0], np.argsort(X.sum(axis=2), kind="stable")
    assert np.take_along_axis(brownies, order[:, :10], 1).mean() < 0.5
    assert np.mean([row[: row.argmin() + 1].mean() for row in brownies]) < 0.5


def test_the_small_example_of_a_list():
    """Play the baker's rule, and compare the lists that begin 0, 1 with the product f(0)·f(1)."""
    runs, rng = 40_000, np.random.default_rng(0)
    first, tart, beside_tart, beside_scone = (
        mnl.sample_epochs(SHOP, S, runs, rng)[:, 0] for S in ([3], [1], [3, 1], [3, 4])
    )
    second, f = np.where(tart > 0, beside_tart, beside_scone), geometric([0, 1], 0.6)
    assert f == pytest.approx([0.625, 0.234], abs=5e-4)
    assert np.mean(tart > 0) == pytest.approx(2 / 7, abs=0.01)
    assert np.mean((first == 0) & (second == 1)) == pytest.approx(f.prod(), abs=0.008)
