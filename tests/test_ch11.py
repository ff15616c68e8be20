"""What chapter 11 says about its pictures, and that its map is the ledger's."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

import mnl_lib as mnl
from mnl_lib import bounds, claims
from mnl_lib.chapters import ch11
from mnl_lib.chapters.ch11 import layout
from mnl_lib.chapters.ch11.plot_one_claim import allowed, gap
from mnl_lib.chapters.ch11.plot_proof_map import standing
from mnl_lib.chapters.ch11.verdicts import TRUE, verdict
from mnl_lib.claims.setting import Setting

SEEDS = range(3)


def states(broken="", neighbour="", seed=0, ids=claims.LEDGER):
    return standing(claims.Report(tuple(verdict(i, seed, broken, i == neighbour) for i in ids)))


def having(found, state):
    return {id for id in found if found[id] == state}


def test_the_map_draws_every_dependency_and_no_other():
    assert set(layout.PLACES) == set(claims.LEDGER)
    above = {id: set() for id in claims.LEDGER}
    for support, id in layout.links():
        assert support in claims.LEDGER[id].rests_on
        above[id] |= {support} | above[support]
    for id in TRUE:
        assert {other for other in TRUE if id in above[other]} == set(claims.dependants(id))


def test_no_arrow_climbs_or_runs_through_a_box():
    for link in layout.links():
        x, y = layout.path(*link).T
        assert (np.diff(y) <= 1e-9).all(), link
        for id, box in layout.PLACES.items():
            inside = (abs(x - box.x) < box.half_width) & (abs(y - box.y) < layout.HALF_HEIGHT)
            assert id in link or not inside.any(), (link, id)


def test_no_boxes_overlap():
    for a, b in itertools.combinations(layout.PLACES.values(), 2):
        assert a.row != b.row or abs(a.x - b.x) > a.half_width + b.half_width


def test_no_seller_can_fail_the_obvious_test():
    best = mnl.markets.graded(10, 4).best.revenue
    assert (round(best * 10**6), round(bounds.regret_bound(10, 10**6))) == (404_348, 538_096)
    assert best * 10**7 > bounds.regret_bound(10, 10**7)


@pytest.mark.parametrize("seed", SEEDS)
def test_optimism_tells_the_two_sellers_apart(seed):
    market = mnl.markets.graded(10, 4)

    def run(policy, T):
        return mnl.simulate(market, policy, T, seed=seed, progress=False)

    proved, tiny = run(mnl.UCB(), 10**6), run(mnl.UCB(0.02, 0.02), 10**6)
    assert (proved.index[0] >= market.u).all()
    assert 80 < bounds.regret_bound(10, 10**6) / proved.mean[-1] < 100
    assert (tiny.index[0] < market.u).sum() >= 2
    assert seed or (tiny.index[0] < market.u / 2).sum() == 5
    assert run(mnl.UCB(0.02, 0.02), 10**7).mean[-1] < bounds.regret_bound(10, 10**7)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_slack_of_single_claims(seed):
    def rows(id, neighbour=False):
        return verdict(id, seed, "", neighbour).evidence

    decided, sharp, on_grid, library, on_runs = map(gap, rows("P4"))
    assert decided == sharp == 0 and min(on_grid, library) > -0.01 and on_runs < -0.2
    assert [part.passed for part in rows("P4", True)] == [False, True, False, False, True]
    assert all(allowed(part) == (0, 0) for part in rows("P5"))
    low, high = allowed(rows("E2")[1])
    assert low < 0 < high
    assert gap(rows("P7")[-1]) < -0.98
    assert 0 < gap(rows("P7", True)[-1]) < 0.3


@pytest.mark.parametrize("id", ["M1", "S6", "E2", "C2", "C4", "C8", "L1", "P5"])
def test_a_dot_is_on_the_green_bar_exactly_if_it_passed(id):
    for neighbour in (False, True):
        for part in verdict(id, 0, "", neighbour).evidence:
            low, high = allowed(part)
            assert (low - 1e-8 <= gap(part) <= high + 1e-8) == part.passed


def test_the_map_agrees_with_the_ledger():
    for broken in ("", "small_u"):
        expected = claims.check("C3", "E2", seed=1, broken=broken or None)
        for outcome in expected:
            assert verdict(outcome.claim.id, 1, broken, False).evidence == outcome.evidence


def test_one_wrong_constant():
    found = states(neighbour="C4", ids=["C3", "C4", "C6"])
    assert having(found, "first to fall") == {"C4"} and not having(found, "failed")
    assert len(having(found, "left without a proof")) == 12
    assert found["P7"] == "left without a proof"


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_the_broken_assumptions(seed):
    concentration = [f"C{k}" for k in range(1, 10)]
    ids = ["M1", "E1", "E2", "E5", *concentration, "P1", "P7"]

    found = states("small_u", seed=seed, ids=ids)
    assert having(found, "first to fall") == {"C3"}
    assert having(found, "failed") == {"C4", "C5", "C6", "C7", "P1"}
    assert found["P7"] == "left without a proof"

    found = states("mnl", seed=seed, ids=ids)
    assert having(found, "first to fall") == {"M1"}
    assert having(found, "passed") == set(concentration) - {"C7", "C9"}
    assert found["C9"] == "failed"
    tested = [verdict("P1", seed, "mnl", False).evidence[row].tested for row in (0, 1)]
    assert tested[0] < tested[1] / 4  # Only the first of these rows waits on the good event.
    assert found["P1"] == found["P7"] == "left without a proof"

    found = states("radius", seed=seed, ids=ids)
    assert having(found, "first to fall") == {"C8"}
    assert (found["C9"], found["P1"]) == ("passed", "failed")
    assert having(found, "left without a proof") == {"P2", "P3", "P4", "P6", "P7"}


def test_the_verdicts_fill_in(monkeypatch):
    monkeypatch.setitem(ch11.proof_map.draw.__globals__, "PATIENCE", -1)
    frames = ch11.proof_map.frames(ch11.proof_map.canvas(), ch11.proof_map.values())
    assert [frame.progress for frame in itertools.islice(frames, 2)] == [1 / 51, 2 / 51]


def test_a_failed_comparison_is_not_drawn_as_a_true_one():
    canvas = ch11.one_claim.canvas()
    list(ch11.one_claim.frames(canvas, ch11.one_claim.values(id="P5")))
    true, false = ([text.get_text() for text in ax.texts] for ax in canvas.axes)
    assert "6 = 6" in true and "7.26 ≠ 6" in false


def test_the_largest_market_of_your_own():
    market = mnl.markets.graded(1000, 4)
    assert Setting(market=market, T=30_000).T == 30_000
    with pytest.raises(ValueError, match="at most 30,000"):
        Setting(market=market, T=30_001)


def test_a_grid_accepts_a_false_constant():
    constant, m = 0.16993, 10**6
    assert constant > math.log(32 / 27)
    false = replace(claims.LEDGER["C4"], slip={"/8": rf"\times{constant}"}).falsified()
    upper, lower, library = claims.outcome.rows(false, Setting())
    assert upper.passed and lower.passed and not library.held
    assert bounds.log_upper_tail(2, 1, m) > bounds.log_simple_bound(2, 1, m, constant)


def by_recursion(fallen, rests_on):
    def shaken(id):
        return any(support == fallen or shaken(support) for support in rests_on[id])

    return [id for id in rests_on if shaken(id)]


def by_search(fallen, rests_on):
    """It empties its argument, and yields."""
    queue = [fallen]
    while queue:
        support = queue.pop()
        for id in [id for id in rests_on if support in rests_on[id]]:
            del rests_on[id]
            queue.append(id)
            yield id


def one_pass(test, keep=False):
    def undermined(fallen, rests_on):
        found = {fallen}
        for id, supports in rests_on.items():
            if test(found, supports):
                found.add(id)
        return found if keep else frozenset(found - {fallen})

    return undermined


def never_empty(fallen, rests_on):
    queue = [fallen]
    while queue:
        queue = [id for id in rests_on if queue[0] in rests_on[id]] or queue


RIGHT = [
    (ch11.best_constant, [math.log(32 / 27), 0.17, 0.1699, "0,1699", np.float32(0.1699)]),
    (ch11.best_constant, [bounds.H(2, 1), np.array(0.1699), "０.１７"]),
    (ch11.runs_needed, [1.5e6, 1_497_865, "1,500,000", (1, 500, 0), "1.5e6", 3 / 2e-6]),
    (ch11.what_falls, [by_recursion, by_search, one_pass(lambda found, on: found & set(on))]),
]
WRONG = [
    (ch11.best_constant, "1/8", "that we proved"),
    (ch11.best_constant, 0.167, "Use H itself"),
    (ch11.best_constant, -0.17, "minus sign"),
    (ch11.best_constant, 0.844, "logarithm"),
    (ch11.best_constant, 2 * math.log10(2) - 3 * math.log10(1.5), "natural"),
    (ch11.best_constant, math.log(2), "lower tail"),
    (ch11.best_constant, 0.16, "too small"),
    (ch11.best_constant, "H(2)", "a number"),
    (ch11.best_constant, math.log, "a number"),
    (ch11.runs_needed, 500_000, "1/e"),
    (ch11.runs_needed, 3e6, "2/(nT)"),
    (ch11.runs_needed, 1.5e11, "customers"),
    (ch11.runs_needed, math.log(0.05) / 2e-6, "positive"),
    (ch11.runs_needed, 0.05 / 2e-6, "too small"),
    (ch11.runs_needed, 1.5, "too small"),
    (ch11.what_falls, lambda id, on: {k for k in on if id in on[k]}, "directly"),
    (ch11.what_falls, one_pass(lambda found, on: found & set(on), keep=True), "Leave out"),
    (ch11.what_falls, one_pass(lambda found, on: on and found >= set(on)), "One doubtful"),
    (ch11.what_falls, one_pass(lambda found, on: found & on), "TypeError"),
    (ch11.what_falls, lambda id, on: on[id], "returned"),
    (ch11.what_falls, lambda id, on: len(by_recursion(id, on)), "returned 2"),
    (ch11.what_falls, lambda id, on: "".join(by_recursion(id, on)), "returned"),
    (ch11.what_falls, lambda id, on: print(id), "`return`"),
    (ch11.what_falls, lambda id: set(), "TypeError"),
    (ch11.what_falls, {"B", "C"}, "the function itself"),
    (ch11.what_falls, never_empty, "still running"),
]


@pytest.mark.parametrize("exercise, answers", RIGHT)
def test_right_answers(exercise, answers):
    for answer in answers:
        assert exercise.check(answer), answer


@pytest.mark.parametrize("exercise, answer, advice", WRONG)
def test_slips(exercise, answer, advice):
    said = exercise.check(answer)
    assert said.status == "Not yet" and advice in said.message


def test_the_claims_with_a_decided_row():
    decided = [
        id
        for id in TRUE
        if any(part.method is claims.Method.DECIDED for part in verdict(id, 0, "", False).evidence)
    ]
    assert decided == ["M4", "S1", "C3", "C8", "P2", "P3", "P4", "L1", "B1"]


def test_a_false_neighbour_is_never_green():
    assert claims.check("C4", broken="mnl").passed
    assert states("mnl", "C4", ids=["C3", "C4"])["C4"] == "first to fall"
