"""What students type into the exercises of chapters 0 to 5, right and wrong, and what they hear."""

import copy
import heapq
import itertools
import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import mnl_lib as mnl
from mnl_lib.chapters import ch00, ch01, ch02, ch03, ch04, ch05

SHOP = mnl.markets.shop()
RIGHT = "Correct"


def cases(table):
    """{exercise: {words of the verdict: attempts}}, as one test for each attempt."""
    rows = [
        pytest.param(exercise, words, attempt, id=f"{number}-{words}-{k}")
        for (number, exercise), verdicts in table.items()
        for words, attempts in verdicts.items()
        for k, attempt in enumerate(attempts)
    ]
    return pytest.mark.parametrize(("exercise", "words", "attempt"), rows)


def hears(exercise, words, attempt):
    verdict = exercise.check(attempt)
    assert verdict.status == (RIGHT if words == RIGHT else "Not yet"), verdict
    assert words in repr(verdict)


@cases({
    ("0.1", ch00.price_of_a_habit): {
        RIGHT: [54.6, 55, "54.6", "54,6", (54, 6), 1000 * (0.443 - 0.389), "５４．６"],
        "one customer": [0.0546, 0.055],
        "Subtract": [443.5, -54.6],
        "too small": [50 * 0.0546, 600 * 0.0546, 50, 0],
        "too large": [1000 * (SHOP.best.revenue - SHOP.revenue([3, 4, 5])), 546],
        "is a number": [SHOP.best, SHOP.revenue, "a lot"],
    },
    ("0.2", ch00.best_window): {
        RIGHT: [
            [1, 3], (3, 1), {1, 3}, np.array([1, 3]), "1, 3", ["1", "3"], [1.0, 3.0],
            ["Tart", "Brownie"], "the tart and the brownie", ["tart", 3],
            mnl.markets.shop(2).best, mnl.brute_force(SHOP.r, SHOP.u, 2),
            max(mnl.all_assortments(6, 2), key=SHOP.revenue),
        ],
        "only two fit": [SHOP.best, ["Tart", "Eclair"], [2, 3]],
        "most expensive": [["Gateau", "Tart"]],
        "count from 1": [[2, 4]],
        "there is more": [[1], 3, [1, 1]],
        "does not belong": [[0, 3], [1, 6], 13, [1, -3]],
        "item numbers": [0.39, [], "cheesecake", SHOP, mnl.all_assortments],
    },
    ("0.3", ch00.what_counts_as_learning): {
        RIGHT: [["B", "C"], "CB", "b and c", ("c", "b"), "Ｂ、Ｃ", ["B, C"]],
        "Divide A": [["A", "B"], "AC", "a, b, c"],
        "divide C": ["b", ["B"]],
        "letters": [[1, 2], "all of them", True],
    },
    ("1.2", ch01.from_counts): {
        RIGHT: [286, 285, 285.7, 2000 / 7, "2000/7", 200 + 300 * 2 / 7],
        "out of 1,000": [2 / 7, 0.286, "28.6%"],
        "too small": [200 / 1.2, 280, 300 * 2 / 7],
        "too large": [300, 5000 / 7, 375],
    },
    ("1.3", ch01.twins): {
        RIGHT: [2 / 3, 0.67, 0.66, "2/3", "67%", Fraction(2, 3)],
        "percentage": [67, 66.7],
        "one plate": [0.33],
        "too large": [0.75, 2, 0.7],
    },
    ("1.4", ch01.break_even): {
        RIGHT: [0.354, 0.35, 0.36, 0.92 / 2.6, "23/65", SHOP.revenue(["Brownie", "Scone"])],
        "price of a sale": [0.92 / 1.6],
        "Leave the bun out": [0.34],
        "too small": [0.3, 0.92 / 3.5],
        "too large": [0.92, 0.354 / 0.9, SHOP.best.revenue],
    },
    ("2.1", ch02.one_test): {
        RIGHT: [0.38, 0.2 + 0.18, "0.38", "0,38"],
        "total score": [0.39],
        "too small": [0.2, 0.32, -0.02],
        "too large": [0.4, 0.78, 0.57],
        "is a number": ["no", False, [1, 3]],
    },
    ("2.4", ch02.dropped): {
        RIGHT: [[1, 2], {2, 1}, "1 and 2", mnl.best_assortment([0.6, 1, 1], [1, 0.4, 0.4], 2)],
        "Try leaving it out": [[1, 0], (0, 2)],
        "only two": [range(3)],
        "count from 1": [[2, 3]],
        "there is more": [[1], 2],
        "item numbers": [4 / 9],
    },
    ("3.1", ch03.first_round): {
        RIGHT: [174436, (174, 436), "174,436", "174 436", 174436.0, mnl.count_assortments(30, 5)],
        "Smaller windows": [math.comb(30, 5), (142, 506)],
        "empty": [sum(math.comb(30, k) for k in range(6))],
        "too small": [sum(math.comb(30, k) for k in range(1, 5)), 150, 174_000],
        "too large": [2**30, math.perm(30, 5), math.factorial(200)],
    },
    ("3.3", ch03.locked_out): {
        RIGHT: [5 / 7, 0.71, 0.714, "5/7", "71%", sum((0.4 / 1.8) ** k / 1.8 for k in range(30))],
        "very first": [0.556, "5/9"],
        "does sell": [2 / 7, 0.286],
        "too small": [1 / 1.8 + 0.4 / 1.8**2, 0.6, 0.5],
        "too large": [1.4, 71],
    },
    ("4.1", ch04.two_or_more): {
        RIGHT: [9 / 64, 0.14, 0.141, "9/64", "14%", 1 - 1 / 1.6 - 0.6 / 1.6**2],
        "exactly two": [0.088],
        "at least one": [3 / 8],
        "too small": [(3 / 8) ** 3, 0.1],
        "too large": [55 / 64, (2.5 / 3.5) ** 2, 1 - 0.6 / 1.6**2],
    },
    ("4.3", ch04.fair_rules): {
        RIGHT: [["A", "C"], "ca", "A and C", {"a", "c"}],
        "as in X3": ["ABC", "AB", "B", "BC"],
        "short epochs": ["ACD", "D", "CD"],
        "B does not belong": ["ABCD", "BD"],
        "E does not belong": ["ACE"],
    },
    ("5.1", ch05.poisson_exponent): {
        RIGHT: [2 * np.log(2) - 1, math.log(4) - 1, math.log(4 / math.e), 0.386, 0.39, "0.386"],
        "best θ": [0.693],
        "h is positive": [-0.386, "−0.386"],
        "last 1": [2 * math.log(2) - 2],
        "natural": [2 * np.log10(2) - 1],
        "too large": [2 * math.log(2), 1, 2, 0.4],
        "is a number": ["2*ln(2) - 1", np.log],
    },
    ("5.2", ch05.epochs_needed): {
        RIGHT: [737, 737.0, "737", np.ceil(8 * np.log(1e6) / 0.15)],
        "Round up": [736, int(8 * np.log(1e6) / 0.15)],
        "whole number": [736.8, 8 * np.log(1e6) / 0.15],
        "natural": [320],
        "too small": [93, -737],
        "too large": [738, 1474],
    },
    ("5.4", ch05.what_the_good_event_gives): {
        RIGHT: [["A", "C"], "AC", "a, c", "Ａ，Ｃ"],
        "X4": ["ABC", "B", "BC", "ABCD"],
        "X3": ["ACD", "D", "AD"],
        "A is one": ["a"],
    },
})  # fmt: skip
def test_numbers_and_choices(exercise, words, attempt):
    hears(exercise, words, attempt)


def overwriting(r, u, S):
    r *= u
    return r[S].sum() / (1 + u[S].sum())


def return_inside_the_loop(r, u, S):
    for i in S:
        return r[i] * u[i] / (1 + u[S].sum())


@cases({
    ("1.1", ch01.build_revenue): {
        RIGHT: [
            lambda r, u, S: r[S] @ u[S] / (1 + u[S].sum()),
            lambda r, u, S: sum(r[i] * u[i] / (1 + sum(u[S])) for i in S),
            lambda r, u, S: np.average([*r[S], 0], weights=[*u[S], 1]),
            lambda r, u, S: mnl.Market(r, u, 3).revenue(S),
            overwriting,
        ],
        "adds 1 to the denominator": [
            lambda r, u, S: sum(r[i] * u[i] for i in S) / sum(u[i] for i in S),
            lambda r, u, S: np.dot(r[S], u[S]) / np.sum(u[S]),
            lambda r, u, S: np.dot(r[S], u[S]) / np.sum(u[S]) if S else 0,
            lambda r, u, S: np.average(r[S], weights=u[S]),
        ],
        "brackets": [lambda r, u, S: sum(r[S] * u[S]) / 1 + sum(u[S])],
        "over S only": [lambda r, u, S: sum(r[S] * u[S]) / (1 + sum(u))],
        "is right": [
            lambda r, u, S: r[S] * u[S] / (1 + sum(u[S])),
            lambda r, u, S: sum(r[S] * u[S]) / sum(1 + u[S]),
            lambda r, u, S: round(sum(r[S] * u[S]) / (1 + sum(u[S])), 3),
            lambda r, u, S: SHOP.revenue(S),
            lambda r, u, S: r[: len(S)] @ u[: len(S)] / (1 + u[: len(S)].sum()),
            return_inside_the_loop,
        ],
        "`return` missing": [lambda r, u, S: print(r[S] @ u[S] / (1 + u[S].sum()))],
        "Line ": [lambda r, u, S: r(S), lambda r, u, S: r[np.array(S)] @ u[S] / (1 + sum(u[S]))],
    },
    ("3.2", ch03.one_window_fit): {
        RIGHT: [
            lambda bought, T: bought / (T - sum(bought)),
            lambda bought, T: [b / (T - bought.sum()) for b in bought],
            lambda bought, T: (b / T / (1 - bought.sum() / T) for b in bought),
        ],
        "raw rates": [lambda bought, T: [b / T for b in bought]],
        "refusals only": [lambda bought, T: bought / T / (1 - bought / T)],
        "is right": [
            lambda bought, T: bought / T - bought.sum(),
            lambda bought, T: bought.sum() / (T - bought.sum()),
            lambda bought, T: bought / (1 + T - bought.sum()),
            lambda bought, T: (T - bought.sum()) / bought,
            lambda bought, T: bought / (T - len(bought)),
        ],
    },
    ("5.3", ch05.upper_bound): {
        RIGHT: [
            lambda N, p, L: min(1, p / N + math.sqrt(32 * p * L) / N + 80 * L / N) if N else 1,
            lambda N, p, L: np.clip(p / N + mnl.radius(p / N, N, L), 0, 1) if N > 0 else 1,
            lambda N, p, L: min(1, (p + (32 * p * L) ** 0.5 + 80 * L) / max(N, 1e-9)),
        ],
        "before you divide": [lambda N, p, L: min(1, p / N + mnl.radius(p / N, N, L))],
        "the index 1": [lambda N, p, L: min(1, p / N + mnl.radius(p / N, N, L)) if N else np.inf],
        "Cap the result": [lambda N, p, L: p / N + mnl.radius(p / N, N, L) if N else 1],
        "must fall": [lambda N, p, L: min(1, p / N + mnl.radius(p / N, N, L)) if p else 1],
        "is right": [
            lambda N, p, L: min(1, p / N + (32 * p * L / N**2 + 80 * L / N) ** 0.5) if N else 1,
            lambda N, p, L: min(1, p / N + mnl.radius(p, N, L)) if N else 1,
            lambda N, p, L: min(1, p / N + mnl.radius(p / N, N, np.log(L))) if N else 1,
            lambda N, p, L: min(1, p / N + mnl.radius(p / N, N, L, 80, 32)) if N else 1,
            lambda N, p, L: min(1, p / (N + 1) + mnl.radius(p / (N + 1), N + 1, L)),
            lambda N, p, L: max(1, p / N + mnl.radius(p / N, N, L)) if N else 1,
        ],
        "TypeError": [lambda N, p, L: min(1, (32 * p * L) ^ 0.5), lambda N, p: 1],
    },
})  # fmt: skip
def test_formulas(exercise, words, attempt):
    hears(exercise, words, attempt)


def scored(pick):
    """A top_k that picks from the scores."""
    return lambda r, u, K, beta: pick((r - beta) * u, K)


def newton(stop=lambda earned, beta: earned <= beta, give=lambda step: step.items, start=0):
    def best_set(r, u, K):
        step = mnl.can_earn(r, u, K, start)
        while not stop(step.revenue, step.beta):
            step = mnl.can_earn(r, u, K, step.revenue)
        return give(step)

    return best_set


def halving(top):
    def best_set(r, u, K):
        low, high = 0, top(r)
        for _ in range(40):
            beta = (low + high) / 2
            low, high = (beta, high) if mnl.can_earn(r, u, K, beta).feasible else (low, beta)
        return mnl.can_earn(r, u, K, low).items

    return best_set


def one_at_a_time(r, u, K):
    market, S = mnl.Market(r, u, K), []
    for _ in range(K):
        S = max([S, *([*S, i] for i in range(len(r)) if i not in S)], key=market.revenue)
    return S


def every_set(r, u, K):
    sets = (list(S) for k in range(K + 1) for S in itertools.combinations(range(len(r)), k))
    return max(sets, key=lambda S: r[S] @ u[S] / (1 + u[S].sum()))


def impatient(exercise):
    """The same exercise, with less time for a loop that will never end."""
    exercise = copy.copy(exercise)
    exercise.seconds = 0.3  # The answer and the mistakes are still run by the original.
    return exercise


@cases({
    ("2.2", ch02.build_top_k): {
        RIGHT: [
            scored(lambda s, K: [i for i in np.argsort(s)[-K:] if s[i] > 0]),
            scored(lambda s, K: np.argsort(-s)[: min(K, sum(s > 0))]),
            scored(lambda s, K: set(heapq.nlargest(K, np.flatnonzero(s > 0), key=s.__getitem__))),
            scored(lambda s, K: filter(lambda i: s[i] > 0, s.argsort()[::-1][:K])),
            mnl.can_earn,
        ],
        "spare places": [scored(lambda s, K: np.argsort(-s)[:K])],
        "exactly 0": [scored(lambda s, K: [i for i in np.argsort(-s)[:K] if s[i] >= 0])],
        "top scores": [scored(lambda s, K: sorted(s[s > 0])[-K:])],
        "at most K": [scored(lambda s, K: np.flatnonzero(s > 0))],
        "Those are scores": [scored(lambda s, K: sorted(s)[-K:])],
        "smallest scores": [
            scored(lambda s, K: [i for i in np.argsort(s)[:K] if s[i] > 0]),
            scored(lambda s, K: s.argsort()[:K]),
        ],
        "is right": [
            scored(lambda s, K: np.argsort(-s[s > 0])[:K]),
            scored(lambda s, K: [i + 1 for i in np.argsort(-s)[:K] if s[i] > 0]),
            scored(lambda s, K: [i for i in np.argsort(-s)[: K - 1] if s[i] > 0]),
            scored(lambda s, K: np.flatnonzero(s > 0)[:K]),
            scored(lambda s, K: np.where(s > 0)),
            scored(lambda s, K: s > 0),
            scored(lambda s, K: s.argmax()),
        ],
    },
    ("2.3", ch02.build_best_set): {
        RIGHT: [
            newton(),
            newton(stop=lambda earned, beta: abs(earned - beta) < 1e-9),
            newton(stop=lambda earned, beta: earned == beta, give=lambda step: set(step.items)),
            newton(give=lambda step: step),
            halving(max),
            mnl.best_assortment,
        ],
        "go round again": [newton(stop=lambda earned, beta: earned > beta)],
        "stops at 1": [halving(lambda r: 1)],
        "is right": [
            newton(give=lambda step: step.revenue),
            newton(give=lambda step: (step.items, step.revenue)),
            newton(start=1),
            one_at_a_time,
        ],
        "too many assortments": [mnl.brute_force],
    },
})  # fmt: skip
def test_searches(exercise, words, attempt):
    hears(exercise, words, attempt)


def epoch(
    goes_on=lambda choice: choice != mnl.NO_PURCHASE,
    draw=lambda market, S, rng: market.sample(S, 1, rng)[0],
    empty=lambda market, S: np.zeros(market.n, int),
    give=lambda counts, S: counts,
    longest=math.inf,
    again=True,
):
    def run_epoch(market, S, rng):
        counts, choice, length = empty(market, S), draw(market, S, rng), 1
        while goes_on(choice) and length <= longest:
            counts[choice] += 1
            choice, length = draw(market, S, rng) if again else choice, length + 1
        return give(counts, S)

    return run_epoch


def independent_counts(market, S, rng):
    return (rng.geometric(1 / (1 + market.u)) - 1) * np.isin(range(market.n), S)


def length_first(market, S, rng):
    u = market.u * np.isin(range(market.n), S)
    return rng.multinomial(rng.geometric(1 / (1 + u.sum())) - 1, u / u.sum())


def two_draws_a_pass(market, S, rng):
    counts = np.zeros(market.n + 1)
    while market.sample(S, 1, rng)[0] != mnl.NO_PURCHASE:
        counts[market.sample(S, 1, rng)[0]] += 1
    return counts[:-1]


@cases({
    ("4.2", ch04.run_epoch): {
        RIGHT: [
            epoch(),
            epoch(goes_on=lambda choice: choice >= 0, empty=lambda market, S: [0] * market.n),
            epoch(draw=lambda market, S, rng: rng.choice([*S, -1], p=market.probabilities(S))),
            length_first,
        ],
        "one count for each": [
            epoch(give=lambda counts, S: counts[S]),
            epoch(give=lambda counts, S: (counts, counts.sum() + 1)),
            epoch(give=lambda counts, S: counts.sum()),
            epoch(empty=lambda market, S: Counter()),
            epoch(empty=lambda market, S: np.zeros(6)),
            lambda market, S, rng: mnl.sample_epochs(market, S, 1, rng),
        ],
        "the mean counts": [
            epoch(goes_on=lambda choice: choice > 0),
            epoch(longest=6),
            two_draws_a_pass,
            lambda market, S, rng: market.u,
        ],
        "no sale at all": [independent_counts],
        "one customer": [epoch(longest=1)],
        "Line ": [epoch(empty=lambda market, S: np.zeros(len(S)))],
    },
})  # fmt: skip
def test_epochs(exercise, words, attempt):
    hears(exercise, words, attempt)


@cases({
    ("2.3", ch02.build_best_set): {
        "exactly β": [newton(stop=lambda earned, beta: earned < beta)],
        "do not try every set": [every_set],
    },
    ("4.2", ch04.run_epoch): {
        "Draw a new customer": [epoch(again=False), epoch(goes_on=lambda c: c is not None)],
    },
})  # fmt: skip
def test_loops_that_never_end(exercise, words, attempt):
    hears(impatient(exercise), words, attempt)
