import io
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from statsmodels.discrete.conditional_models import ConditionalLogit

import mnl_lib as mnl
from mnl_lib.fit import tally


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
    theirs = model.fit(method="newton", disp=False)
    fit = mnl.fit_utilities(offers, choices)
    assert fit.exists
    assert fit.u == pytest.approx(np.exp(theirs.params), rel=1e-6)
    assert fit.stderr / fit.u == pytest.approx(theirs.bse, rel=1e-5)
    assert tally(offers, choices).log_likelihood(fit.u) == pytest.approx(theirs.llf)


def forms():
    """One record of sales, as people keep it."""
    offers, choices = sales(200, 0)
    names = np.array([*mnl.markets.shop().names, None])
    marks = np.array([np.isin(range(6), S) for S in offers])
    frame, bought = pd.DataFrame(marks, columns=names[:6]), pd.Series(names[choices])
    lists = [list(names[S]) for S in offers]
    saved = pd.read_csv(io.StringIO(frame.astype(int).assign(bought=bought).to_csv(index=False)))
    return {
        "Booleans": (marks, choices),
        "lists of Booleans": (marks.tolist(), choices),
        "0 and 1": (marks.astype(int), choices),
        "0.0 and 1.0": (marks.astype(float).tolist(), np.array(choices, float)),
        "None": (offers, [None if i < 0 else i for i in choices]),
        "NaN": (offers, np.where(np.array(choices) < 0, np.nan, choices)),
        "NA": (pd.Series(offers), pd.Series(choices, dtype="Int64").replace(-1, pd.NA)),
        "sets": ([set(S) for S in offers], iter(choices)),
        "padded numbers": (pd.DataFrame(dict(enumerate(S)) for S in offers), choices),
        "names": (lists, bought),
        "untidy names": ([[f" {name}" for name in S] for S in lists], bought.fillna("")),
        "padded names": (
            pd.DataFrame(dict(enumerate(S)) for S in lists),
            bought.astype("category"),
        ),
        "a DataFrame": (frame, bought),
        "a DataFrame and numbers": (frame, choices),
        "numbered columns, reversed": (pd.DataFrame(marks).iloc[:, ::-1], choices),
        "choices in another order": (frame.convert_dtypes(), bought.sort_values()),
        "a CSV file": (saved.drop(columns="bought"), saved.bought),
    }


@pytest.mark.parametrize("form", forms())
def test_every_form_gives_the_fit_of_the_clean_one(form):
    clean, fit = mnl.fit_utilities(*sales(200, 0)), mnl.fit_utilities(*forms()[form])
    order = mnl.markets.shop().items(fit.items)
    assert sorted(order) == list(range(6))
    np.testing.assert_allclose([fit.u, fit.stderr], [clean.u[order], clean.stderr[order]])


def test_a_table_of_two_items():
    table, choices = [[1, 0], [1, 0], [1, 0], [0, 1], [0, 1]], [0, 0, -1, 1, -1]
    for unclear in (table, np.array(table)):
        with pytest.raises(ValueError, match="ambiguous"):
            mnl.fit_utilities(unclear, choices)
    for clear in (np.array(table, bool), pd.DataFrame(table, columns=["tea", "coffee"])):
        assert mnl.fit_utilities(clear, choices).u == pytest.approx([2, 1])
    assert mnl.fit_utilities([*table, [0, 0]], [*choices, -1]).u == pytest.approx([2, 1])
    assert mnl.fit_utilities(table, [1, 1, 0, 0, -1]).u == pytest.approx([2, 2])  # Lists.


def test_a_fit_by_name_goes_into_a_market():
    fit = mnl.fit_utilities([["tea", "coffee"]] * 4, ["tea", "tea", "coffee", None])
    market = mnl.Market(pd.Series({"tea": 3, "coffee": 5}), fit.to_frame().u, 1)
    assert (market.names, market.u.round(9).tolist()) == (("tea", "coffee"), [2, 1])
    assert repr(fit) == "Fit('coffee': 1 ± 1.4, 'tea': 2 ± 2.4)"  # u·√(1/sales + 1/refusals).


def test_large_item_numbers_cost_nothing_until_u_is_asked_for():
    offers, choices = sales(30, 0)
    clean = mnl.fit_utilities(offers, choices)
    tracemalloc.start()
    fit = mnl.fit_utilities(
        [np.add(S, 10**7) for S in offers], [i + 10**7 * (i >= 0) for i in choices]
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**6
    np.testing.assert_allclose(fit.u[10**7 :], clean.u)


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
    surface = tally(offers, choices).log_likelihood([[[1, 2], [0, 1], [1, 0]]])
    np.testing.assert_allclose(surface, [[np.log(1 / 16), -np.inf, np.log(1 / 8)]])
    with pytest.raises(ValueError, match="non-negative"):
        tally(offers, choices).log_likelihood([-1, 1])


@pytest.mark.parametrize(
    ("offers", "choices", "n", "message"),
    [
        ([[0], [1]], [1, 1], None, "not on offer"),
        ([[0], [1]], [0], None, "2 customers, but 1 choices"),
        ([[0], [1]], [0, 0.5], None, "customer 1: .*whole number"),
        ([0, 1], [0, 1], None, "offer must be a list of items"),
        (["tea, coffee"], ["tea"], None, "offer must be a list of items, got 'tea, coffee'"),
        ([[2, 2]], [2], None, "repeats"),
        ([[3]], [3], 2, "n is 2, but the offers are of 4 items"),
        ([["tea"]], ["Tea"], None, "'Tea' was not on offer"),
        ([["tea", 2]], [2], None, "mixes item numbers"),
        ([[4006381333931]], [-1], None, "not a name must be at most"),
        ([range(5001)], [-1], None, "different items must be at most 5,000"),
        (pd.DataFrame({"a": [1, None], "b": [None, 1]}), ["a", "b"], None, "empty cells"),
        (pd.DataFrame([[1, 1]], columns=["a", "a"]), ["a"], None, "a different item"),
        (pd.Series([[0], [1]]), pd.Series([0, 1], [1, 2]), None, "matched by label"),
        (np.ones((1, 3), bool), [0], 2, "a column an item"),
    ],
)
def test_bad_data_is_explained(offers, choices, n, message):
    with pytest.raises(ValueError, match=message):
        mnl.fit_utilities(offers, choices, n)


def test_importing_the_library_leaves_the_slow_parts_of_scipy_alone():
    code = "import sys, mnl_lib; assert not {'scipy.stats', 'scipy.optimize'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("header", ["1,2,3", "2,0,1", "101,205,7"])
def test_item_numbers_in_a_header_are_not_places(header):
    first, second, _ = columns = header.split(",")
    rows = "".join(f"\n1,1,1,{bought}" for bought in (first, first, second, ""))
    table = pd.read_csv(io.StringIO(f"{header},bought{rows}"))
    assert mnl.fit_utilities(table[columns], table.bought).u == pytest.approx([2, 1, 0])


def test_a_table_that_cannot_be_read_names_the_cause():
    table = pd.DataFrame({"tea": [1, 1, 0], "cake": [0, 1, 1], "bun": [0, "#DIV/0!", 1]})
    with pytest.raises(ValueError, match="column 'bun' has '#DIV/0!'"):
        mnl.fit_utilities(table, ["tea", None, "cake"])
    with pytest.raises(ValueError, match="must be a list of items, got {'tea': 1, 'cake': 0}"):
        mnl.fit_utilities(table[["tea", "cake"]].to_dict("records"), ["tea", None, "cake"])


def test_a_fit_goes_into_a_market_by_name():
    names = ["tea ", " cake"]
    u = mnl.fit_utilities([names] * 4, ["tea ", "tea ", " cake", None]).to_frame().u
    market = mnl.Market(pd.Series([3, 5], names), u, 1)
    assert market.names == ("tea", "cake") and market.u == pytest.approx([2, 1])
    u = mnl.fit_utilities(pd.DataFrame({"tea": [1, 1], "bun": [0, 0]}), ["tea", None]).to_frame().u
    with pytest.raises(ValueError, match=r"u\['bun'\] is nan"):
        mnl.Market([3, 5], u, 1)


def test_a_table_of_segments_has_a_row_for_each():
    segments = pd.DataFrame([[0.9, 0.3], [0.1, 0.2], [1, 0]], columns=["tea", "bun"])
    market = mnl.MixedMarket(pd.Series({"bun": 3, "tea": 2}), segments, [1, 1, 2], 1)
    assert market.segments.tolist() == [[0.3, 0.9], [0.2, 0.1], [0, 1]]
