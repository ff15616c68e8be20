"""Checkers never crash, hang or misjudge."""

import itertools
import sys
import threading
import time
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mnl_lib import markets
from mnl_lib.ui import Fault, Function, Number, OneOf, reading

SHOP = markets.shop()
THIRD = Number(1 / 3, "", {3: "upside down"})
LETTERS = OneOf({"B", "C"}, "", {"BCD": "D is too bold."})
CAKES = OneOf((1, 2, 3), "", {}, SHOP.names)


def total(mistakes=None, **options):
    cases = [([1, 2],), ([4, 5],), ([],)]
    return Function(sum, "", mistakes or {}, cases, **options)


@pytest.mark.parametrize(
    ("meant", "forms"),
    [
        (174_436, [(174, 436), "174,436", "174 436", "１７４，４３６", 174436.0, "174_436"]),
        (0.25, ["0.25", ".25", "1/4", "25%", "25 ％", "０．２５", "¼", "0,25", (0, 25), "≈ 0.25"]),
        (0.25, [np.array(0.25), [0.25], Fraction(1, 4), Decimal("0.25"), pd.Series([0.25])]),
        (1_500_000, [(1, 500, 0), "1.5e6", "1.5×10^6", "1.5·10⁶", "1.5 * 10**6", "1,500,000"]),
        (-0.386, ["−0.386", "-0,386"]),
        (1474, ["N = 1474", "about 1,474", "1474 epochs.", "$1474"]),
        (1e-6, ["10⁻⁶"]),
        (3.14, [(3, 14)]),
        (None, [True, "1/0", "1 1/2", "one", "", float("nan"), [1, 2], "1,2,3", "2*ln(2)"]),
        (None, ["1.5 million", "N > 3", "2N = 6"]),
    ],
)
def test_numbers_are_read_as_they_were_meant(meant, forms):
    assert [reading.number(form) for form in forms] == [meant] * len(forms)


@settings(derandomize=True, deadline=None)
@given(st.integers(-(10**12), 10**12), st.floats(allow_nan=False, allow_infinity=False))
def test_printed_numbers_are_read_back(n, x):
    assert reading.number(f"{n:,}") == n and reading.number(repr(x)) == x


@pytest.mark.parametrize(
    ("exercise", "said", "attempts"),
    [
        (THIRD, "Correct", [Fraction(1, 3), np.float32(0.333), "33.3%"]),
        (THIRD, "upside down", [3, "3"]),
        (THIRD, "more digits", [0.3, 0.33]),
        (THIRD, "percentage", [33]),
        (THIRD, "too small", [0.31, -(10**400)]),
        (THIRD, "too large", [10**400, np.inf]),
        (THIRD, "a comma separates", [(1, 000 * 0.05)]),
        (THIRD, "Not attempted", [..., None]),
        (Number(737, "", {}), "whole number", [736.8]),
        (Number(737, "", {}), "too small", [736]),
        (LETTERS, "Correct", ["cb", "B and C", "(b), (c)", ("C", "b"), "Ｂ、Ｃ", "b & c."]),
        (LETTERS, "Correct", ["B. A bad bound on D. C) Another", ["B. One.", "C: two"], "B, C."]),
        (LETTERS, "Correct", [{"A": False, "B": True, "C": True}]),
        (LETTERS, "there is more", ["B", "B. It shrinks.", "The answer is B", "**B.** It does"]),
        (LETTERS, "A does not belong", ["AB", "abc"]),
        (LETTERS, "D does not belong. D is too bold.", ["BD", "D"]),
        (LETTERS, "Answer with letters", ["not B", "B or C", 2, "", []]),
        (CAKES, "Correct", [["Tart", "Eclair", "Brownie"], "the tart, éclairs and brownie"]),
        (
            CAKES,
            "Correct",
            [SHOP.best, np.array([3.0, 1, 2]), "1 2 3", range(1, 4), {3, "tart", 2}],
        ),
        (CAKES, "Correct", [np.isin(range(6), [1, 2, 3]), [0, 1, 1, 1, 0, 0], iter([1, 2, 3])]),
        (CAKES, "does not belong", [[123], [-1, 2, 3]]),
        (CAKES, "Item 4 does not belong: it is Scone", [("Scone", "Tart")]),
        (CAKES, "or with the names Gateau, Tart", [["Tart", "Browny"]]),
        (CAKES, "Answer with item numbers", ["tart, eclair, muffin", [1.5, 2, 3], "B"]),
        (total(), "Correct", [np.sum, lambda x: sum(x.pop() for _ in x[:])]),
        (total(), "([4, 5]) your function returned 3, but 9 is right", [lambda x: 3]),
        (total(), "`return` missing", [lambda x: None]),
        (total(), "returned 'three'", [lambda x: "three"]),
        (total(), "raised TypeError", [lambda: 0, lambda x, y: 0]),
        (total(), "raised SystemExit", [sys.exit]),
        (total(), "Not attempted", [lambda x: ...]),
        (total(), "Three dots are still left", [lambda x: x[0] + ...]),
        (total(), "the function itself", [3]),
    ],
)
def test_verdicts(exercise, said, attempts):
    for attempt in attempts:
        verdict = exercise.check(attempt)
        assert said in repr(verdict), attempt
        assert bool(verdict) == (said == "Correct")


class Awkward:
    def _fail(self, *_):
        raise RuntimeError

    __repr__ = __eq__ = __float__ = __iter__ = __len__ = __bool__ = __array__ = _fail


def test_any_object_gets_a_short_verdict():
    (nested := []).append(nested)
    odd = [Awkward(), nested, itertools.count(), range(10**5), 10**5000, "x" * 10**6, np, object]
    odd += [SHOP, {1: 2}, b"\xff", 1j, np.zeros((50, 50)), pd.DataFrame({"a": [1]}), [[1], [2, 5]]]
    for k, attempt in enumerate(odd):
        returned = total().check(lambda x, value=attempt: value)
        for verdict in (returned, *(e.check(attempt) for e in (THIRD, LETTERS, CAKES, total()))):
            assert verdict.status == "Not yet" and len(verdict._repr_html_()) < 900, k


def spins(x):
    while True:
        print("here")


def idles(x):
    while True: pass  # noqa: E701  # fmt: skip


def swallows(x):
    while True:
        try:  # noqa: SIM105
            [item for item in x].index(7)  # noqa: C416
        except:  # noqa: E722
            pass


def sleeps(x):
    while True:
        time.sleep(0.01)


def branches(x, depth=99):
    return depth and branches(x, depth - 1) + branches(x, depth - 1)


@pytest.mark.parametrize("attempt", [spins, idles, swallows, sleeps, branches])
def test_an_endless_function_is_stopped_on_any_thread(attempt, capsys):
    verdicts = []
    exercise = total(endless="Mind the loop.", seconds=0.1)
    thread = threading.Thread(target=lambda: verdicts.append(exercise.check(attempt)), daemon=True)
    thread.start()
    thread.join(60)
    (verdict,) = verdicts
    assert "still running" in verdict.message and "Mind the loop." in verdict.message
    assert f"in {attempt.__name__}" in verdict.detail
    assert len(repr(verdict).splitlines()) < 16 and not capsys.readouterr().out


def test_one_slow_step_such_as_compiling_is_not_an_endless_loop():
    def slow(x):
        sum(range(10**8 if x == [1, 2] else 0))
        return sum(x)

    assert total(seconds=0.5).check(slow)


def test_an_error_gives_her_line_and_her_prints_follow():
    def attempt(x):
        print("x is", x)
        return np.reshape(x, (7, 7))

    verdict = total().check(attempt)
    assert "raised ValueError" in verdict.message
    assert verdict.detail.splitlines()[:3] == [
        f"Line {attempt.__code__.co_firstlineno + 2}, in attempt: return np.reshape(x, (7, 7))",
        "Your code printed:",
        "x is [1, 2]",
    ]


def test_a_mistake_is_recognised_though_it_raises_or_hangs():
    exercise = total({(lambda x: np.mean(x) if x else 0): "mean", spins: "loop"}, seconds=0.5)
    assert exercise.check(lambda x: sum(x) / len(x)).message == "mean"
    assert exercise.check(np.mean).message == "mean"
    assert exercise.check(swallows).message == "loop"
    assert "raised IndexError" in exercise.check(lambda x: x[9]).message


def test_an_error_of_her_own_is_not_hidden_behind_a_mistake_that_she_shares():
    exercise = total({(lambda x: sum(x) * len(x) / len(x)): "Mind the empty list."})
    assert "NameError" in exercise.check(lambda x: 1 / len(x) * summ(x)).message  # noqa: F821


def test_advice_is_about_the_option_that_is_named():
    exercise = OneOf("C", "", {"BC": "On B.", "A": "On A."})
    assert exercise.check("AB").message == "A does not belong. On A."


def test_the_checkers_own_error_is_not_blamed_on_her():
    for broken in (total(observe=lambda f, x: f(x) / 0), Function(max, "", {}, [([],)])):
        assert broken.check(sum).status == "Not checked"


def test_a_checker_can_observe_many_calls_and_use_its_own_words():
    def same(got, expected):
        if got != expected:
            raise Fault("Twice differs.")
        return True

    exercise = total(observe=lambda f, x: [f(x), f(2 * x)], same=same)
    assert exercise.check(sum) and "Twice differs." in exercise.check(len).message
