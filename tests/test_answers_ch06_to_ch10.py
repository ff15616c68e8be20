"""Right answers in many forms, and slips of many kinds, for the exercises of chapters 6 to 10."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, stats

import mnl_lib as mnl
from mnl_lib.chapters import ch06, ch07, ch08, ch09, ch10

SHOP = mnl.markets.shop()
WINDOW = mnl.best_assortment(SHOP.r, [0.31, 0.68, 0.56, 1, 1, 1], 3)
RIGHT = [
    (ch06.next_window, [WINDOW, WINDOW.items, {3, 1, 2}, np.array([1, 2, 3]), "1, 2 and 3"]),
    (ch06.next_window, [["Tart", "Eclair", "Brownie"], "tart, éclair and brownie", range(1, 4)]),
    (ch06.benefit_of_the_doubt, [1474, 1474.0, "1,474", (1, 474), np.ceil(80 * np.log(1e8))]),
    (ch07.cost_of_an_epoch, [0.098, 1.8 * 0.0546, "0,098", np.float32(0.0983), 0.1]),
    (ch07.every_good_run, ["AC", "a, c", ["C", "A"], "A and C", ("Ａ", "Ｃ"), {"A", "C"}]),
    (ch08.customers_needed, [648, 0.9**2 * 4 * 2 / 0.1**2, (0.95 - 0.05) ** 2 * 800, "648"]),
    (ch08.what_the_bound_forbids, ["C", ["c"], "only C", "(C)"]),
    (ch09.first_lesson, [40, math.ceil(2 * math.log2(1e6)), np.int64(40), "40."]),
    (ch09.covered, ["A, C", "CA", ["A", "C"], "A. (16, 16) and C. (8, 400)"]),
    (ch10.from_shares, [0.5, Fraction(1, 2), "1/2", 20 / 40, "50%"]),
    (ch10.keener_visitors, ["B", "b", "B. It shrinks.", "It shrinks.", "shrinks", "Ｂ", ["B"]]),
    (ch10.odds_in_company, [0.25, (1 / 6) / (2 / 3), "1/4", Fraction(1, 4)]),
]
WRONG = [
    (ch06.next_window, [2, 3, 4], "numbered from 0"),
    (ch06.next_window, ["Gateau", "Tart", "Eclair"], "under the estimates"),
    (ch06.next_window, [1, 2], "there is more"),
    (ch06.next_window, [1, 2, 3, 4], "Item 4 does not belong"),
    (ch06.next_window, WINDOW.revenue, "item numbers"),
    (ch06.benefit_of_the_doubt, 80 * np.log(1e8), "whole number"),
    (ch06.benefit_of_the_doubt, 1473.7, "whole number"),
    (ch06.benefit_of_the_doubt, 1475, "too large"),
    (ch07.cost_of_an_epoch, 0.0546, "one customer"),
    (ch07.cost_of_an_epoch, -0.098, "too small"),
    (ch07.every_good_run, "AB", "B is P5"),
    (ch07.every_good_run, ["C", "D"], "D fails"),
    (ch08.customers_needed, 647, "round down"),
    (ch08.customers_needed, 647.5, "whole number"),
    (ch08.customers_needed, 649, "exactly 0.9"),
    (ch08.customers_needed, 722, "gap is 0.9"),
    (ch08.what_the_bound_forbids, "AB", "A does not belong"),
    (ch09.first_lesson, 39.9, "whole number"),
    (ch09.first_lesson, 20, "2L"),
    (ch09.covered, "AD", "Step 4"),
    (ch09.covered, (16, 16), "letters"),
    (ch10.from_shares, 1 / 3, "share of the buyers"),
    (ch10.keener_visitors, "It grows.", "What does β* do"),
    (ch10.keener_visitors, "It stays the same", "weight 1"),
    (ch10.odds_in_company, 0.167, "chance of a sale"),
]


@pytest.mark.parametrize("exercise, answers", RIGHT)
def test_right_answers(exercise, answers):
    assert [answer for answer in answers if not exercise.check(answer)] == []


@pytest.mark.parametrize("exercise, answer, advice", WRONG)
def test_wrong_answers(exercise, answer, advice):
    verdict = exercise.check(answer)
    assert verdict.status == "Not yet" and advice in verdict.message


def test_648_is_the_first_m_that_the_bound_allows():
    assert min(m for m in range(1000) if m * Fraction(1, 100) / 8 >= Fraction(9, 10) ** 2) == 648


def written(source, old="", new=""):
    """The function that a student's cell defines, with one change."""
    assert old in source
    scope = {"np": np, "mnl": mnl, "itertools": itertools, "optimize": optimize, "stats": stats}
    exec(source.replace(old, new) if old else source, scope | vars(ch06.parts), found := {})
    return found["f"]


def judged(exercise, source, old, new, advice):
    verdict = exercise.check(written(source, old, new))
    assert verdict.status == ("Not yet" if advice else "Correct"), verdict
    assert advice in repr(verdict)


MNL_UCB = """
def f(r, K, T, sell):
    n = len(r)
    N, purchases, L, shown = np.zeros(n), np.zeros(n), np.log(n * T), []
    while len(shown) < T:
        S = best_set(r, [upper_bound(N[i], purchases[i], L) for i in range(n)], K)
        counts = sell(S)
        N[list(S)] += 1
        purchases += counts
        shown += [S] * (counts.sum() + 1)
    return shown[:T]
"""


@pytest.mark.parametrize(
    "old, new, advice",
    [
        ("sell(S)", "sell(S[::-1])", ""),
        ("sell(S)", "sell(set(S))", ""),
        ("[S] *", "[frozenset(S)] *", ""),
        ("[S] *", "[np.array(S)] *", ""),
        ("shown[:T]", "(tuple(S) for S in shown[:T])", ""),
        ("len(shown) < T", "len(shown) <= T", ""),
        ("        counts =", "        print(S)\n        counts =", ""),
        ("(counts.sum() + 1)", "counts.sum()", "customer who buys nothing"),
        ("[S] * (counts.sum() + 1)", "[S for _ in range(sum(counts))]", "who buys nothing"),
        ("shown += [S] * (counts.sum() + 1)", "shown.append(S)", "each epoch as one customer"),
        ("shown += [S] * (counts.sum() + 1)", "pass", "epoch"),
        ("[S] *", "S *", "not a set of item numbers"),
        ("shown[:T]", "shown", "one set for each customer"),
        ("shown[:T]", "len(shown)", "one set for each customer"),
        ("return shown[:T]", "print(shown[:T])", "`return`"),
        ("purchases += counts", "purchases = counts", "earlier ones"),
        ("purchases += counts", "purchases[S] += counts", "Line 9"),
        ("N[list(S)] += 1", "N += 1", "only for the items"),
        ("N[list(S)] += 1", "N[counts > 0] += 1", "to customer"),
        ("np.log(n * T)", "np.log10(n * T)", "to customer"),
        ("purchases[i], L)", "purchases[i], L, 8, 4)", "to customer"),
        ("sell(S)", "sell(r[S])", "not a set of item numbers"),
        ("sell(S)", "run_epoch(S)", "TypeError"),
    ],
)
def test_6_3(old, new, advice):
    judged(ch06.whole_algorithm, MNL_UCB, old, new, advice)


def test_6_3_accepts_the_seller_of_the_library():
    def mnl_ucb(r, K, T, sell):
        seller, shown = mnl.Seller(r, K, T), []
        while len(shown) < T:
            for choice in [*np.repeat(range(len(r)), sell(seller.offer())), mnl.NO_PURCHASE]:
                shown.append(seller.offer())
                seller.observe(choice)
        return shown[:T]

    assert ch06.whole_algorithm.check(mnl_ucb)


WIDTHS = """
def f(u, N, L):
    return 1 + sum((4 + 32**0.5) * (u * L / m) ** 0.5 + 119 * L / m for m in range(1, N))
"""


@pytest.mark.parametrize(
    "old, new, advice",
    [
        ("(4 + 32**0.5)", "9.657", ""),
        ("range(1, N)", "np.arange(1.0, N)", ""),
        ("range(1, N)", "range(1, N + 1)", "too many"),
        ("1 + sum", "sum", "adds 1"),
        ("range(1, N)", "range(N)", "That width is 1"),
        ("(4 + 32**0.5)", "10", "is right"),
        ("** 0.5 +", "** 1 / 2 +", "is right"),
        ("/ m", "/ N", "is right"),
    ],
)
def test_7_2(old, new, advice):
    judged(ch07.total_width, WIDTHS, old, new, advice)


@pytest.mark.parametrize(
    "body, advice",
    [
        ("P @ (np.log(P) - np.log(Q))", ""),
        ("stats.entropy(P, Q)", ""),
        ("sum(p * np.log(p / q) for p, q in zip(P, Q))", ""),
        ("np.sum(P * np.log2(P / Q))", "natural"),
        ("stats.entropy(Q, P)", "first law"),
        ("np.mean(P * np.log(P / Q))", "is right"),
        ("np.sum(P * np.log(P) / Q)", "is right"),
        ("sum(P * ln(P / Q))", "NameError"),
    ],
)
def test_8_1(body, advice):
    judged(ch08.kl, f"def f(P, Q): return {body}", "", "", advice)


BISECTION = """
def f(N, purchases, L):
    u_hat = purchases / N
    low, high = min(u_hat, 1), 1
    while high - low > 1e-6:
        q = (low + high) / 2
        if N * mnl.divergence(u_hat, q) <= 2 * L:
            low = q
        else:
            high = q
    return low
"""


@pytest.mark.parametrize(
    "old, new, advice",
    [
        ("return low", "return high", ""),
        ("return low", "return (low + high) / 2", ""),
        ("<= 2 * L", "< 2 * L", ""),
        ("while high - low > 1e-6", "for _ in range(20)", ""),
        ("min(u_hat, 1), 1", "0, 1", "search from 0"),
        ("min(u_hat, 1), 1", "1e-9, 1", "search from 0"),
        ("min(u_hat, 1), 1", "u_hat, 1", "stop at 1"),
        ("min(u_hat, 1), 1", "u_hat, 50", "is right"),
        ("1e-6", "1e-4", "is right"),
        ("N * mnl", "mnl", "N times"),
        ("2 * L", "L", "2L, not L"),
        ("(u_hat, q)", "(q, u_hat)", "not symmetric"),
        ("<= 2 * L", "> 2 * L", "is right"),
        ("high = q", "hihg = q", "move one end"),
    ],
)
def test_9_3(old, new, advice):
    judged(ch09.kl_by_bisection, BISECTION, old, new, advice)


def test_9_3_accepts_a_search_from_0_that_keeps_the_candidates_below_the_estimate():
    source = BISECTION.replace("min(u_hat, 1), 1", "0, 1")
    judged(ch09.kl_by_bisection, source, "if N *", "if q <= u_hat or N *", "")


CHALLENGER = """
def f(N, purchases, L):
    if N == 0:
        return 1.0
    u_hat, z = purchases / N, L / N
    return min(1.0, u_hat + (u_hat * z) ** 0.5 + 0.5 * z)
"""


@pytest.mark.parametrize(
    "old, new, advice",
    [
        ("min(1.0, u_hat + (u_hat * z) ** 0.5 + 0.5 * z)", "np.clip(u_hat + z, 0, 1)", ""),
        ("if N == 0:", "try:\n        1 / N\n    except ZeroDivisionError:", ""),
        ("    return min(1.0, u_hat + (u_hat * z) ** 0.5", "    import math\n    return min(1.0, u_hat + math.sqrt(u_hat * z)", ""),  # noqa: E501
        ("    u_hat, z", "    print(N)\n    u_hat, z", ""),
        ("(u_hat * z) ** 0.5", "math.sqrt(u_hat * z)", "NameError"),
        ("N == 0", "N < 0", "N = 0"),
        (" + 0.5 * z", "", "bad luck"),
        ("0.5 * z", "50 * z", "come down sooner"),
        ("u_hat + (", "-u_hat - (", "returned -"),
        ("return min", "min", "returned None"),
        ("f(N, purchases, L)", "f(N, purchases)", "must take"),
        ("    u_hat, z", "    while N == 7:\n        pass\n    u_hat, z", "loops end"),
    ],
)  # fmt: skip
def test_9_4(old, new, advice, monkeypatch):
    monkeypatch.setattr(ch09.challenge, "RUNS", 4)  # The notebook's solution runs all twenty.
    judged(ch09.beat_kl, CHALLENGER, old, new, advice)


def test_9_4_shows_the_failing_line_apart():
    verdict = ch09.beat_kl.check(lambda N, purchases, L: purchases / N)
    assert "ZeroDivisionError" in verdict.message and "purchases / N" in verdict.detail


def test_9_4_takes_any_kind_of_policy(monkeypatch):
    class Stubborn:
        def __init__(self, r, K, T, rng):
            pass

        def offer(self):
            return [0]

        def observe(self, choice):
            pass

    monkeypatch.setattr(ch09.challenge, "RUNS", 4)
    assert ch09.beat_kl.check(mnl.Thompson())
    assert "does at least as well" in ch09.beat_kl.check(Stubborn).message
    tie = ch09.beat_kl.check(mnl.KLUCB())
    assert "does at least as well" in tie.message and tie.detail.endswith("on the bakery.")


UNCAPPED = """
def f(N, purchases, L):
    if N == 0:
        return 100
    u = purchases / N
    return u + np.sqrt(8 * u * L / N) + 4 * L / N
"""


@pytest.mark.parametrize(
    "old, new, advice",
    [
        ("N == 0", "not N", ""),
        ("np.sqrt(8 * u * L / N) + 4 * L / N", "mnl.radius(u, N, L, a=8, b=4)", ""),
        ("np.sqrt(8 * u * L / N) + 4 * L / N", "mnl.radius(u, N, L)", "(32, 80)"),
        ("return 100", "return 1", "Start it at 100"),
        ("return u + ", "return ", "is right"),
        ("N == 0", "purchases == 0", "is right"),
        ("N == 0", "False", "ZeroDivisionError"),
        ("return u + ", "return mnl.UCB(8, 4).index_at(N, purchases, L)  # ", "at 1"),
    ],
)  # fmt: skip
def test_10_3(old, new, advice):
    judged(ch10.no_cap, UNCAPPED, old, new, advice)
