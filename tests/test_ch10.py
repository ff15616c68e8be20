"""What chapter 10 says about its pictures, and its data-frame example."""

import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from cells import run_cell

import mnl_lib as mnl
from mnl_lib import bounds, claims
from mnl_lib.app import notebooks
from mnl_lib.chapters import ch10
from mnl_lib.chapters.ch10.plot_keen import TOPS, capped_choice
from mnl_lib.chapters.ch10.plot_segments import market_and_odds
from mnl_lib.chapters.ch10.plot_shelf import CAPACITIES, PUBLIC, ranked, shares_of_optimum
from mnl_lib.chapters.ch10.showroom import showroom

CARS, NARROW = mnl.markets.cars(), mnl.UCB(8, 4)
each_seed = pytest.mark.parametrize("seed", range(3))


def percentages(top, K):
    return [round(100 * share[CAPACITIES.index(K)]) for share in shares_of_optimum(top).values()]


def late_loss(market, policy, seed):
    """The share of β* lost over the second half of 500,000 visitors, and the result."""
    result = mnl.simulate(market, policy, 500_000, 4, seed, checkpoints=[250e3], allow_large_u=True)
    return (result.mean[1] - result.mean[0]) / (250_000 * market.best.revenue), result


def cost_of_cap(K, top):
    market = showroom(K, top)
    return 1 - market.revenue(capped_choice(market)) / market.best.revenue


def test_the_rescaling_and_the_known_optima():
    share = mnl.markets.car_data().share
    assert round((1 - share.sum()) / share.max()) == 205
    assert share.max() / (1 - share.sum()) == pytest.approx(PUBLIC, rel=0.03)
    optima = [mnl.markets.cars(K).best.revenue / CARS.r.max() for K in (5, 10)]
    assert optima == pytest.approx([0.207275, 0.240904], abs=1e-6)


def test_the_rankings():
    assert percentages(1, 10) == [45, 50, 66] and round(CARS.best.revenue, 1) == 13.6
    assert sum(CARS.r[ranked(CARS, "price × popularity")[:10]] < CARS.best.revenue) == 8
    assert round(1 - CARS.probabilities(CARS.best.items)[-1], 2) == 0.6
    assert percentages(1, 40)[0] == 100 and percentages(1, 131) == [62, 62, 62]
    roomy, public = showroom(131, 1), showroom(10, PUBLIC)
    assert roomy.best.items == tuple(np.flatnonzero(roomy.r > roomy.best.revenue))
    assert len(showroom(131, 2).best.items) < len(roomy.best.items) == 42
    assert set(public.best.items) == set(ranked(public, "price × popularity")[:10])


FIELD = [mnl.UCB(), NARROW, mnl.KLUCB(), mnl.Thompson(), mnl.ExploreThenCommit(), mnl.UCB(16, 16)]


def bills(K, T, runs, seed):
    market = mnl.markets.cars(K)
    results = mnl.sweep([(market, policy, T) for policy in FIELD], runs, seed, progress=False)
    regret = np.array([result.mean[-1] for result in results])
    return regret / 1000, regret / (T * market.best.revenue), results


@each_seed
def test_the_bill(seed):
    millions, lost, results = bills(10, 20_000, 1, seed)
    assert millions[0] == pytest.approx(150, abs=3)
    saved = millions[0] - millions[2], millions[0] - millions[5], millions[5] - millions[2]
    assert saved == pytest.approx([134, 82, 52], abs=2) and round(4 * lost[5], 1) == 1
    assert lost[[1, 2, 4]] == pytest.approx([0.1, 0.053, 0.2], rel=0.12) and 0.01 < lost[3] < 0.02
    cheap = CARS.r < CARS.best.revenue
    assert 0.62 < cheap.mean() < 0.7 and not any(r.N[:, cheap].any() for r in results[:3])
    assert bounds.regret_bound(131, 20_000) > 20_000 and 80 * mnl.log_term(131, 20_000) > 1000
    growth = bills(10, 200_000, 1, seed)[0] / millions
    assert np.all((growth > 1) & (growth < 4))
    assert np.all(bills(3, 20_000, 1, seed)[1] > lost)


def test_what_the_cap_costs():
    costs = {(K, top): cost_of_cap(K, top) for K in range(1, 21) for top in TOPS}
    assert round(costs[3, 5], 3) == 0.034 and costs[3, 2] == costs[3, 10] == 0
    assert max(costs, key=costs.get) == (1, 7) and 0.23 < costs[1, 7] < 0.25
    assert round(np.mean([cost < 1e-12 for cost in costs.values()]), 1) == 0.8
    assert max(costs[10, top] for top in TOPS) < 0.003
    for (K, top), cost in costs.items():
        market = showroom(K, top)
        assert cost == 0 or market.u[list(market.best.items)].max() > 1
    keen, twice = showroom(3, 5), showroom(3, 2)
    assert sum(keen.u[list(keen.best.items)] > 1) == 2
    assert len(set(keen.best.items) - set(capped_choice(keen))) == 1
    assert sum(twice.u > 1) == 9 and twice.r[twice.u > 1].max() < twice.best.revenue
    assert min(CARS.r[list(showroom(3, 10).best.items)]) > 27


@each_seed
def test_the_capped_seller_pays_for_ever_and_the_uncapped_does_not(seed):
    keen = showroom(3, 5)
    loss, capped = late_loss(keen, NARROW, seed)
    assert loss == pytest.approx(cost_of_cap(3, 5), rel=0.1) and capped.mean[-1] > 400_000
    _, free = late_loss(keen, ch10.no_cap.answer, seed)
    assert free.mean[-1] < 100_000
    # An optimist never stops exploring, so judge by what she shows most, not by her last offer.
    assert {tuple(sorted(N.argsort()[-3:])) for N in free.N} == {keen.best.items}


def test_which_claim_falls_first():
    ids = ("E2", "C1", "C2", "C3", "P1", "P7")
    report = claims.check(*ids, market=showroom(3, 5), allow_large_u=True)
    assert (report.failed, report.first_to_fall) == (["C3", "P1"], ["C3"])
    report = claims.check("M1", "M3", "M4", "S1", "E2", "C3", "P7", market=ch10.two_crowds(0.8, 4))
    assert (report.failed, report.first_to_fall) == (["M1", "M3", "M4", "S1", "E2"], ["M1"])


def test_counts_depend_on_company_unless_there_is_one_crowd_or_one_place():
    for loyalty, K, varies in ((0.8, 4, True), (0.5, 4, True), (0, 4, False), (0.8, 1, False)):
        market, low, high = market_and_odds(loyalty, K)
        assert np.all((high > 1.01 * low) == varies) and market.segments.max() <= 1
    market = ch10.two_crowds(0.8, 4)
    p = market.probabilities([0, 1, 6])
    counts = mnl.sample_epochs(market, [0, 1, 6], 50_000, 0)
    assert counts.mean(axis=0) == pytest.approx(p[:-1] / p[-1], rel=0.04)


def test_mnl_misjudges_who_takes_buyers_from_whom():
    market = ch10.two_crowds(0.8, 4)
    model = mnl.Market(market.r, bounds.utilities(market), 4)

    def kept(m, newcomer):
        return m.probabilities([0, 1, 3, newcomer])[:3].sum() / m.probabilities([0, 1, 3])[:3].sum()

    assert kept(market, 2) < kept(model, 2) and kept(market, 6) > kept(model, 6)


@each_seed
def test_two_crowds_mislead_the_seller(seed):
    market, mild = ch10.two_crowds(0.8, 4), ch10.two_crowds(0.5, 4)
    assert [i for i in market.best.items if market.r[i] < 15] == [6]
    assert market.names[6] == CARS.names[CARS.u.argmax()]
    assert late_loss(market, NARROW, seed)[0] == pytest.approx(0.08, abs=0.006)
    trace = mnl.record(market, NARROW, 200_000, seed)
    assert np.mean(trace.offered[:, :6].sum(axis=1) == 4) > 0.7
    assert late_loss(mild, NARROW, seed)[0] < 0.001


def example(start):
    """The block of Python in the chapter's text that begins so."""
    (path,) = (path for path in notebooks.paths() if path.stem.startswith("10_"))
    text = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
    return re.search(rf"```python\n({start}.*?)```", text, re.S)[1]


@pytest.mark.parametrize("name", ["ch06.scrub", "ch07.ladder", "ch09.race"])
def test_the_other_chapters_pictures_take_the_stall_as_printed(name):
    imports, *_, call = example("from mnl_lib.chapters").splitlines()
    exec(imports, scope := run_cell(10, "teas ="))
    assert "n = 5, K = 3" in " ".join(
        ax.get_title("left")
        for ax in eval(call.replace("ch06.scrub", name), scope).render(T=1000)[0].axes
    )


def test_the_data_frame_example_runs_as_printed(tmp_path, monkeypatch, capsys):
    scope = run_cell(10, "teas =")
    from_lists = scope.pop("stall")
    columns = {"name": scope["teas"], "margin": scope["margin"], "sales": scope["sales"]}
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(columns).to_csv("teas.csv", index=False)
    capsys.readouterr()
    exec(example("import pandas"), scope)
    assert scope["stall"].best == from_lists.best and scope["stall"].names == from_lists.names
    printed = capsys.readouterr().out
    assert all(from_lists.names[i] in printed for i in from_lists.best.items)


@pytest.mark.parametrize("rate", [1 / 128, 1024])
def test_the_currency_changes_no_decision(rate):
    dollars, other = (
        mnl.simulate(mnl.Market(unit * CARS.r, CARS.u, 10), NARROW, 5000) for unit in (1, rate)
    )
    assert other.offer == dollars.offer and other.mean == pytest.approx(rate * dollars.mean)
