import json
import re
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import mnl_lib as mnl
from mnl_lib import claims
from mnl_lib.claims import evidence, ledger, table
from mnl_lib.claims.algebra import Algebra
from mnl_lib.claims.evidence import Method, always, compare, sampled
from mnl_lib.claims.latex import Formula, Misquoted, spaced
from mnl_lib.claims.report import verify_command

TRUE = [id for id, claim in claims.LEDGER.items() if not claim.is_shortcut]
PATHWISE = ["P1", "P2", "P3", "P4", "P6"]


@pytest.fixture(scope="module")
def report():
    return claims.check()


@pytest.fixture(scope="module")
def neighbours():
    return claims.check(*TRUE, neighbour=True)


@pytest.mark.parametrize("id", claims.LEDGER)
def test_the_claim_passes(report, id):
    assert report[id].passed, report[id].evidence


@pytest.mark.parametrize("id", TRUE)
def test_the_same_check_rejects_the_false_neighbour(neighbours, id):
    claim = neighbours[id].claim
    assert claim.is_neighbour and claim.neighbour
    assert all(right in claims.LEDGER[id].statement for right in claim.slip)
    assert not any("can read" in row.what for row in neighbours[id].evidence)
    # That the library's formula differs from the neighbour's would be no reason.
    assert any(not row.held and "library" not in row.what for row in neighbours[id].evidence)


def test_the_ledger_is_complete_and_in_order():
    sizes = {"F": 2, "M": 4, "S": 6, "N": 2, "E": 5, "C": 9, "P": 7, "L": 3, "B": 3, "X": 10}
    ids = list(claims.LEDGER)
    assert set(ids) == {f"{topic}{k + 1}" for topic, size in sizes.items() for k in range(size)}
    chapters = [claim.chapter for claim in claims.LEDGER.values() if not claim.is_foundation]
    assert chapters == sorted(chapters)
    for place, claim in enumerate(claims.LEDGER.values()):
        assert set(claim.rests_on) <= set(ids[:place]) & set(TRUE)
        assert claim.is_shortcut == claim.id.startswith("X")


@pytest.mark.parametrize("id", claims.LEDGER)
def test_a_statement_is_one_quotation(id):
    text = claims.state(id)._repr_markdown_()
    assert text.startswith(f"> **{id}.")
    assert ("This is false" in text) == (id not in TRUE)
    for line in text.splitlines():
        assert line.startswith(">")
        assert line.count("$") % 2 == 0
        assert line.count("{") == line.count("}")


def test_the_false_alarm_budget(report):
    tests = sum(part.relation == "≈" for outcome in report for part in outcome.evidence)
    setting = claims.setting.Setting()
    good_event = sum(2 / (market.n * setting.T) for market in setting.run_markets)
    assert (tests + 2) * evidence.FALSE_ALARM + good_event < 2.1e-5  # N1 and P7 are the other two.


def test_the_allowance_keeps_its_false_alarm_rate():
    from scipy.stats import binom

    size = 400
    for p in (0.001, 0.05, 0.5):
        alarms = [k for k in range(size + 1) if not sampled("", k / size, p, size, 1, "").passed]
        assert 0 < binom.pmf(alarms, size, p).sum() <= evidence.FALSE_ALARM


def test_a_result_depends_on_the_seed_and_not_on_the_other_checks(report):
    for id in ("E2", "P3"):
        assert claims.check(id)[id].evidence == report[id].evidence
        assert claims.check(id, seed=1)[id].evidence != report[id].evidence


def test_a_run_too_short_to_test_a_step_does_not_pass():
    short = claims.check(*PATHWISE, T=500)
    assert {outcome.verdict for outcome in short} == {"NOT TESTED"}
    assert not short.passed
    assert "larger T" in short._repr_markdown_()
    assert (short.failed, short.undermined, short.untested) == ([], [], PATHWISE)
    assert short.summary == "0 of 5 passed. Not tested, and not contradicted: P1, P2, P3, P4, P6."


def test_an_ignored_argument_is_named():
    assert "without this radius: C9, B1." in repr(claims.check("C9", "B1", "C8", radius=(0, 0)))
    text = claims.check("M3", "L1", "X1", market=mnl.markets.shop(), T=10)._repr_markdown_()
    assert "without this market: L1, X1." in text and "without this T: M3, L1, X1." in text


@pytest.mark.parametrize(
    ("name", "value"), [("market", mnl.markets.graded(3, 2)), ("radius", (20, 20)), ("T", 2_000)]
)
def test_an_argument_reaches_just_the_checks_that_are_said_to_use_it(name, value):
    def evidence(**changes):
        return {o.claim.id: repr(o.evidence) for o in claims.check(**{"T": 3_000} | changes)}

    before, after = evidence(), evidence(**{name: value})
    assert {id for id in before if before[id] != after[id]} == claims.setting.ENTERS[name]


@pytest.mark.parametrize(
    ("radius", "failed", "undermined"),
    [
        ((8, 4), ["C8"], []),
        ((100, 200), ["P4"], []),
        ((16, 16), [], []),
        ((8, 3.9), ["C8"], ["P1", "P2", "P3", "P4", "P6", "P7"]),
    ],
)
def test_a_radius_leaves_in_doubt_only_what_b1_does_not_prove(radius, failed, undermined):
    result = claims.check("C8", "P4", radius=radius, T=5_000)
    assert (result.failed, result.undermined) == (failed, undermined)
    assert ("B1 proves this radius" in repr(result)) == (not undermined)


@pytest.mark.parametrize("broken", claims.ASSUMPTIONS)
def test_no_broken_assumption_rescues_a_false_neighbour(broken):
    ids = ["C3", "C4", "C5", "C6", "C7", "S4", "S5", "S6", "B2"]
    assert claims.check(*ids, neighbour=True, broken=broken, T=2_000).failed == ids


@pytest.mark.parametrize("radius", [(15.999, 1000), (1000, 15.999)])
def test_a_counterexample_to_the_algebra_is_exact(radius):
    result = claims.check("C8", radius=radius)
    found = result["C8"].evidence[0].counterexample
    u, u_hat = (Fraction(part.split(" = ")[1]) for part in found.split(", "))
    a, b = (Fraction(str(x)) for x in radius)
    assert u_hat <= u and (u - u_hat) ** 2 <= 16 * u  # In the band,
    assert u - u_hat > b and (u - u_hat - b) ** 2 > a * u_hat  # and outside the radius.
    assert found in result._repr_markdown_()


def test_hypotheses_that_nothing_satisfies_decide_nothing():
    x = Algebra()
    [y] = x.reals("y")
    assert x.decide("", y * y >= 0).passed and not x.sharp(y * y >= 0).passed
    x.assume(y * y < 0)
    assert not x.decide("", y > 1).passed


@pytest.mark.parametrize(
    ("latex", "value"),
    [
        (r"-m\mu\Delta^2/8", -3 * 0.5 * 4 / 8),
        (r"2/(m\mu)^2-1-1", 2 / 1.5**2 - 2),
        (r"\dfrac{(m-\mu)^2}{2(m+\mu)}", 6.25 / 7),
        (r"m\ln\dfrac m\mu", 3 * np.log(6)),
        (r"4+4\sqrt2\,m", 4 + 12 * 2**0.5),
        (r"\lceil\log_2(1/\mu^m)\rceil", 3),
        (r"\min(1,\hat u_i+u_j)\lvert\beta^*-m\rvert", 0.75 * 2),
        (r"8.5\times10^{-2}", 0.085),
    ],
)
def test_formulas_are_read_as_a_mathematician_reads_them(latex, value):
    letters = {"m": 3, "mu": 0.5, "Delta": 2, "u_hat": 0.5, "u_j": 0.25, "beta_star": 1}
    assert Formula(spaced(latex))(**letters) == pytest.approx(value)


@pytest.mark.parametrize("latex", ["", "1+", "(1", "1)", r"1\le2", r"\sin 1", "y", r"\min(1)"])
def test_a_formula_that_cannot_be_read_is_refused(latex):
    with pytest.raises(Misquoted):
        Formula(spaced(latex))()


def test_no_number_of_a_true_statement_can_be_changed_unnoticed(monkeypatch):
    setting, unnoticed = claims.setting.Setting(T=3_000), []
    for id in TRUE:
        claim = claims.LEDGER[id]
        for number in re.finditer(r"(?<![A-Z\d])\d+", claim.statement):
            head, tail = claim.statement[: number.start()], claim.statement[number.end() :]
            changed = replace(claim, statement=f"{head}{int(number[0]) + 1}{tail}")
            monkeypatch.setitem(claims.LEDGER, id, changed)
            with np.errstate(all="ignore"):
                if all(row.held for row in claims.outcome.rows(changed, setting)):
                    unnoticed.append((id, head[-20:]))
        monkeypatch.undo()
    assert not unnoticed


def test_comparisons_fail_when_they_should():
    assert not compare("", Method.GRID, [], "≤", []).passed
    assert not always("", Method.GRID, []).passed
    assert not compare("", Method.GRID, [0, np.nan], "≤", 1).passed
    assert not compare("", Method.GRID, [0, 2], "≤", 1, counts=[True, False]).passed
    assert not compare("", Method.GRID, 1, "<", 1).passed
    assert not compare("", Method.FRACTIONS, 1 + Fraction(1, 10**30), "=", 1).passed
    assert not compare("", Method.GRID, 5, "≥", np.inf).passed
    assert not always("", Method.GRID, [True, np.nan]).passed
    for relation, passes in ("<=", False), ("<", False), ("==", False), (">=", True), (">", True):
        assert compare("", Method.GRID, 2, relation, 1).passed == passes
    for relation in "", "=<", "≤<", "≠", None:
        with pytest.raises(ValueError, match="relation must be one of"):
            compare("", Method.GRID, 2, relation, 1)
    assert not sampled("", [np.nan], [0.5], 100, 1, "").passed


def test_rounding_errors_do_not_reach_the_table():
    def row(relation, noise):
        observed = np.array([0.3125, 0.125]) + noise
        return table.cells(compare("", Method.EXACT, observed, relation, [0.3125, 0.125]))

    for relation in "=≤":
        assert row(relation, 0) == row(relation, [1e-15, -1e-15]) == row(relation, [-1e-15, 1e-15])


def test_every_row_of_the_table_has_the_same_columns(report, neighbours):
    for result in (report, neighbours):
        rows = [line for line in result._repr_markdown_().splitlines() if line.startswith("|")]
        assert {row.count("|") for row in rows} == {9}


@pytest.mark.parametrize(
    ("broken", "first", "later", "survivor"),
    [("mnl", "M1", "C9", "C4"), ("small_u", "C3", "P1", "E2"), ("radius", "C8", "P1", "C9")],
)
def test_a_broken_assumption_shows_which_step_falls_first(broken, first, later, survivor):
    result = claims.check(first, survivor, later, broken=broken)
    assert result.failed == [first, later]
    assert result.first_to_fall == [first]
    assert "P7" in result.undermined


def test_dependants():
    assert claims.dependants("L1") == ["L3"]
    assert claims.dependants("P5") == ["P7", "B1", "B2", "B3"]
    assert claims.dependants() == []


def test_a_readers_market_in_any_unit():
    market = mnl.Market([30, 24, 0, 18, 9], [0.1, 0.5, 1, 0.7, 0], 2)
    assert claims.check(*TRUE, market=market).failed == []


def test_the_largest_utility_that_is_allowed():
    keen = mnl.Market([1, 2], [100, 3], 2)
    assert claims.check("C9", market=keen, allow_large_u=True, T=1_000).failed == ["C9"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"market": [1, 2]}, "must be a Market"),
        ({"market": mnl.Market([1], [2], 1)}, "allow_large_u=True"),
        ({"market": mnl.Market([1], [1e6], 1), "allow_large_u": True}, "largest u"),
        ({"market": mnl.Market([1, 0], [0, 1], 1)}, "nothing to check"),
        ({"market": mnl.markets.graded(2000, 2)}, "at most 1,000"),
        ({"market": mnl.markets.shop(), "broken": "mnl"}, "one or the other"),
        ({"broken": "luck"}, "mnl, small_u, radius"),
        ({"neighbour": "M1"}, "being checked"),
        ({"radius": 3}, "pair"),
        ({"seed": -1}, "seed"),
        ({"T": 10**9}, "T must be at most"),
    ],
)
def test_bad_arguments_are_explained(arguments, message):
    with pytest.raises(ValueError, match=message):
        claims.check("P1", **arguments)


def test_verify_prints_a_table(capsys):
    assert verify_command(["m4", "X5"], 3, False) == 0
    text = capsys.readouterr().out
    assert "8.12e-11" in text
    assert "Seed 3: 2 of 2 passed." in text


def test_verify_prints_strict_json_and_reports_a_failure(capsys, monkeypatch):
    def untested(claim, setting):
        yield compare("nothing", Method.GRID, [], "≤", [])

    monkeypatch.setitem(ledger.CHECKS, "M3", untested)
    assert verify_command(["M3", "C2", "X6"], 0, True) == 1
    rows = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert {row["id"]: row["passed"] for row in rows} == {"M3": False, "C2": True, "X6": True}
    assert {"observed", "claimed", "slack", "method", "tested"} <= set(rows[1]["evidence"][0])


def test_verify_names_the_valid_ids():
    with pytest.raises(ValueError, match="Z9.*M1, M2.*B3"):
        verify_command(["Z9"], 0, False)


def test_the_ledger_loads_no_plotting_and_z3_only_when_it_decides():
    code = (
        "import sys, mnl_lib.claims.report; mnl_lib.claims.check('C4');"
        "assert not {'matplotlib', 'ipywidgets', 'z3'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_case_on_show_is_a_telling_one(report, neighbours):
    for id in ("M1", "E1", "E2"):
        assert 0 < report[id].evidence[0].claimed < 1
    for part in (part for id in TRUE for part in neighbours[id].evidence if not part.held):
        _, _, observed, claimed, *_ = table.cells(part)
        assert observed != claimed[2:], part
