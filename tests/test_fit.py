import subprocess
import sys

import numpy as np
import pytest
from statsmodels.discrete.conditional_models import ConditionalLogit

import mnl_lib as mnl
from mnl_lib.fit import log_likelihood


def sales(customers, seed):
    rng, shop = np.random.default_rng(seed), mnl.markets.shop()
    offers = [rng.choice(6, rng.integers(1, 5), replace=False).tolist() for _ in range(customers)]
    return offers, [shop.sample(S, 1, rng)[0] for S in offers]


@pytest.mark.parametrize("seed", range(2))
def test_agrees_with_statsmodels(seed):
    offers, choices = sales(300, seed)
    rows = [(t, i) for t, S in enumerate(offers) for i in (*S, mnl.NO_PURCHASE)]
    customer, item = np.array(rows).T
    chosen = (np.array(choices)[customer] == item).astype(int)
    model = ConditionalLogit(chosen, np.eye(7)[item, :6], groups=customer)
    theirs = model.fit(method="newton", disp=False).params
    fit = mnl.fit_utilities(offers, choices)
    assert fit.exists
    assert fit.u == pytest.approx(np.exp(theirs), rel=1e-6)
    assert log_likelihood(fit.u, offers, choices) == pytest.approx(model.loglike(theirs))


def test_a_table_of_offers_gives_the_same_fit():
    offers, choices = sales(200, 0)
    table = np.array([np.isin(range(6), S) for S in offers])
    assert (mnl.fit_utilities(table, choices).u == mnl.fit_utilities(offers, choices).u).all()


def test_very_uneven_sales():
    choices = [0] * 100_000 + [1, -1]
    assert mnl.fit_utilities(np.ones((100_002, 2), bool), choices).u == pytest.approx([1e5, 1])


def test_never_offered_and_never_bought():
    fit = mnl.fit_utilities([[0, 1]] * 3, [0, 0, -1], n=3)
    assert fit.status == ("estimated", "never bought", "never offered")
    np.testing.assert_allclose(fit.u, [2, 0, np.nan])
    assert fit.exists
    assert mnl.fit_utilities([], [], n=2).status == ("never offered",) * 2


def test_a_group_that_nobody_declines_has_no_maximum():
    # Items 0 and 1 each lose a customer, but only to each other.
    fit = mnl.fit_utilities([[0, 1], [0, 1, 2], [2], [2], [2]], [0, 1, 2, -1, -1])
    assert not fit.exists
    assert fit.u == pytest.approx([np.inf, np.inf, 0.5])
    assert "no maximum exists" in repr(fit)
    assert mnl.fit_utilities([[0], [0]], [0, 0]).status == ("unbounded",)


def test_losing_to_a_bounded_item_is_enough():
    fit = mnl.fit_utilities([[0, 1], [0, 1], [1], [1]], [0, 1, 1, -1])
    assert fit.exists
    assert fit.u == pytest.approx([3, 2])  # These predict the 1 and 2 sales observed.


def test_the_likelihood_on_a_grid():
    offers, choices = [[0, 1], [0], [0]], [0, -1, 0]
    surface = log_likelihood([[[1, 2], [0, 1], [1, 0]]], offers, choices)
    np.testing.assert_allclose(surface, [[np.log(1 / 16), -np.inf, np.log(1 / 8)]])
    with pytest.raises(ValueError, match="non-negative"):
        log_likelihood([-1, 1], offers, choices)


@pytest.mark.parametrize(
    ("offers", "choices", "n", "message"),
    [
        ([[0], [1]], [1, 1], None, "not on offer"),
        ([[0], [1]], [0], None, "each of the 2 customers"),
        ([[0], [1]], [0, 0.5], None, "choices must"),
        ([0, 1], [0, 1], None, "one list of items"),
        ([[0, 0]], [0], None, "repeat"),
        ([[3]], [3], 2, "at most 1"),
        (np.ones((1, 3), bool), [0], 2, "a column an item"),
    ],
)
def test_bad_data_is_explained(offers, choices, n, message):
    with pytest.raises(ValueError, match=message):
        mnl.fit_utilities(offers, choices, n)


def test_importing_the_library_leaves_the_slow_parts_of_scipy_alone():
    code = "import sys, mnl_lib; assert not {'scipy.stats', 'scipy.optimize'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
