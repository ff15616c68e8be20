"""The search for counterexamples: how readers write, what rounding does, and what is reported."""

import functools
import math
import operator
import random
from contextlib import suppress
from decimal import Decimal, localcontext
from fractions import Fraction
from math import exp, inf, log, sin, sqrt

import numpy as np
import pytest
from scipy import optimize, special, stats

import mnl_lib as mnl
from mnl_lib import bounds
from mnl_lib.claims import conjecture, every_epoch
from mnl_lib.claims.conjectures.rounding import Rounded, Unsure


def d(x, mu):
    return x * log(x / mu) - (1 + x) * log((1 + x) / (1 + mu))


def with_arrays(a, b):
    p, q = np.array([a, 1 - a]), np.array([b, 1 - b])
    return np.sum(p * np.log(p / q))


def with_its_own_import(x):
    import math as m

    return (1 - m.cos(x)) / x**2


def with_a_float_array(x):
    x = np.asarray(x if np.isscalar(x) else x[0], dtype=float)
    return (1 - np.cos(x)) / np.float64(x) ** 2


def with_astype(x):
    x = np.array([x]).astype(float)
    return ((1 - np.cos(x)) / x**2)[0]


def with_a_buffer(x):
    buffer = np.zeros(1)
    buffer[0] = x
    return ((1 - np.cos(buffer)) / buffer**2)[0]


def with_a_loop(n):
    total = 0
    for k in range(1, n + 1):
        total += 1 / (k * (k + 1))
    return total


def shifted_log(x, shift):
    return log(shift + x)


UNIT, SQUARE = {"x": (0, 1)}, {"a": (0, 1), "b": (0, 1)}
# Each is small ≤ large, is tight, and loses its digits somewhere.
TIGHT = {
    "math": (lambda mu, x: (x - mu) ** 2 / (2 * (x + mu)), d, {"mu": (0, 1), "x": (0, 10)}),
    "library": (bounds.divergence_floor, mnl.divergence, {"mu": (0, 1), "x": (0, inf)}),
    "arrays": (lambda a, b: 2 * (a - b) ** 2, with_arrays, SQUARE),
    "import": (lambda x: 0.5 - x * x / 24, with_its_own_import, UNIT),
    "loop": (with_a_loop, lambda n: n / (n + 1), {"n": range(1, 300)}),
    "dtype": (lambda x: 0.5 - x * x / 24, with_a_float_array, UNIT),
    "partial": (lambda x: x / (1 + x), functools.partial(shifted_log, shift=1), UNIT),
    "division": (lambda x: 1 - x / 2, lambda x: x / (exp(x) - 1), UNIT),
    "whole": (lambda n: (1 + 1 / n) ** n, math.e, {"n": range(1, 10**20)}),
    "ufunc": (np.sin, lambda x: x, {"x": (0, inf)}),
    "if": (lambda x: -x * log(x) if x > 0 else 0, 1 / math.e, {"x": (-1, 2)}),
    "where": (lambda x: np.where(x != 0, sin(x) / x, 1), 1, {"x": (-inf, inf)}),
    "max": (lambda x: x / (1 + x), lambda x: max(0, log(1 + x)), UNIT),
    "scipy": (
        lambda a, b: (a - b) ** 2 / (2 * max(a, b)),
        lambda a, b: special.kl_div(a, b),
        SQUARE,
    ),
    "astype": (lambda x: 0.5 - x * x / 24, with_astype, UNIT),
    "sealed": (lambda x: x / (1 + x), lambda x: np.vectorize(lambda v: log(1 + v))(x), UNIT),
}


@pytest.mark.parametrize("name", TIGHT)
def test_a_tight_inequality_passes_and_its_neighbour_falls(name):
    small, large, ranges = TIGHT[name]
    found = conjecture(small, "<=", large, **ranges)
    assert found.passed and found.counterexample is None and "not a proof" in str(found)
    assert found.best_constant == pytest.approx(1, abs=1e-4)

    def raised(**point):
        return 1.0001 * (small(*point.values()) if name == "ufunc" else small(**point))

    assert conjecture(large, ">=", raised, **ranges).counterexample


def test_a_counterexample_is_one_in_exact_arithmetic():
    def gap(x, y):
        return (x - y) ** 2 + (10 * x - 73) ** 2 / 10**5 - x / 10**9

    point = conjecture(gap, ">=", 0, x=(0, 10), y=(0, 100)).counterexample
    assert gap(**{name: Fraction(x) for name, x in point.items()}) < 0


def test_code_that_cannot_be_followed_never_gives_a_counterexample():
    found = conjecture(with_a_buffer, ">=", 0.4, x=(1e-20, 1))  # True, but floats give 0.
    assert found.counterexample is None and not found.passed and "Seems false" in str(found)
    assert conjecture(np.vectorize(lambda x: (1 - math.cos(x)) / x**2), ">=", 0.4, **UNIT).passed

    def lambert(y):
        return optimize.brentq(lambda w: w * exp(w) - y, -1, 50)

    found = conjecture(lambert, "<=", lambda y: 0.999 * y, y=(0, 100))
    assert not found.passed and special.lambertw(y := found.tightest["y"]).real > 0.999 * y


@pytest.mark.parametrize(
    ("small", "large"),
    [
        (lambda x: x * (1 - x) - x * log(x), lambda x: stats.bernoulli.entropy(x)),
        (lambda x: 0.4 * x, lambda x: stats.foldnorm.cdf(x, 1)),  # SciPy gives 0 at 10⁻¹⁷.
    ],
)
def test_cancellation_inside_scipy_refutes_nothing(small, large):
    assert conjecture(small, "<=", large, **UNIT).passed


def test_a_far_tail_from_scipy_is_still_trusted():
    def mills(x):  # The classical bound has 1 in place of 0.97. This one fails from x = 8 or so.
        return exp(-x * x / 2) / sqrt(2 * math.pi) * x / (0.97 + x * x)

    x = conjecture(lambda x: stats.norm.sf(x), ">=", mills, x=(0, 10)).counterexample["x"]
    assert math.erfc(x / sqrt(2)) / 2 < mills(x) < 1e-14


def test_a_dip_beside_a_line_of_zeros():
    def dip(x, y):
        return (x - y) ** 2 * ((x - 0.62) ** 2 + (y - 0.6) ** 2 - 1e-6)

    assert dip(**conjecture(dip, ">=", 0, x=(0, 1), y=(0, 1)).counterexample) < 0


def test_a_thin_hypothesis():
    ring = SQUARE | {"given": lambda a, b: abs(a * a + b * b - 1) <= 1e-7}
    found = conjecture(lambda a, b: a + b, "<=", 1.414, **ring)
    assert ring["given"](**found.counterexample) and sum(found.counterexample.values()) > 1.414
    assert found.best_constant == pytest.approx(sqrt(2) / 1.414)
    for given in lambda a, b: a * a + b * b == 1, lambda a, b: math.isclose(a * a + b * b, 1):
        with pytest.raises(ValueError, match="too thin"):
            conjecture(lambda a, b: a + b, "<=", 1.414, **SQUARE, given=given)


@pytest.mark.parametrize("large", [lambda n: 2**n, lambda n: 1 << n, math.factorial])
def test_a_whole_number_too_large_to_work_out_is_left_out(large):
    found = conjecture(lambda n: np.square(n), "<=", large, n=range(4, 10**12))
    assert found.passed and found.left_out


def test_rounding_that_builds_up_in_a_loop_of_plain_floats():
    def tenths(n):
        total = 0
        for _ in range(n):
            total += 0.1
        return total

    assert conjecture(tenths, "<=", lambda n: n / 10, n=10_000).passed
    assert conjecture(tenths, "<=", lambda n: n / 10.000001, n=10_000).counterexample


def test_operators_keep_their_meaning():
    assert conjecture(lambda n: len([0] * n), ">=", lambda n: n, n=range(9)).passed
    assert conjecture(lambda n: len(n * (0,)), "<=", 7, n=range(9)).counterexample == {"n": 8}
    assert conjecture(lambda n: 2**n + 1, "<=", lambda n: 2**n, n=range(60, 70)).counterexample


def test_the_library_at_the_edge_of_its_domain():
    no_sale = lambda mu: stats.nbinom.cdf(0, 1, 1 / (1 + mu))  # noqa: E731
    assert conjecture(no_sale, "<=", lambda mu: exp(-mnl.divergence(0, mu)), mu=(0, 1)).passed


def test_a_wide_range_is_searched_to_its_end_and_no_further():
    assert conjecture(lambda x: x, ">=", -1e50, x=(-1e50, 0)).passed
    peak = (300 / math.e) ** 3  # At T = exp(300).
    assert conjecture(
        lambda T: log(T) ** 3 / T**0.01, "<=", 0.9999 * peak, T=(1, 1e200)
    ).counterexample


def test_cancellation_against_zero():
    assert conjecture(lambda x: sin(x) - x + (1 / 6) * x**3, ">=", 0, x=(0, inf)).passed
    assert conjecture(lambda x: sin(x) - x + 0.16666 * x**3, ">=", 0, x=(0, inf)).counterexample


def test_the_error_bound_covers_the_value_to_300_digits():
    arithmetic = [
        (step, step) for step in (operator.add, operator.sub, operator.mul, operator.truediv)
    ]
    functions = [(np.log, Decimal.ln), (np.exp, Decimal.exp), (np.sqrt, Decimal.sqrt)]
    rng, compared = random.Random(0), 0
    for _ in range(400):
        starts = [rng.choice([0, 1]) + rng.random() * 10.0 ** rng.randint(-20, 1) for _ in range(3)]
        pairs = [(Rounded(x), Decimal(x)) for x in starts]
        for step in rng.choices(2 * arithmetic + functions, k=10):
            floats, decimals = zip(*rng.choices(pairs, k=1 + (step in arithmetic)), strict=True)
            with (
                suppress(Unsure, ArithmeticError),
                localcontext(prec=300),
                np.errstate(all="ignore"),
            ):
                computed, exact = step[0](*floats), step[1](*decimals)
                if math.isfinite(computed.value):
                    error = abs(Decimal(computed.value) - exact)
                    assert error <= 2 * computed.error + 1e-280 * abs(computed.value)
                    pairs.append((computed, exact))
                    compared += 1
    assert compared > 3000


def test_ties_wide_ranges_and_caches():
    assert conjecture(lambda k: k / 6 == 0.5, "<=", 0, k=range(6)).counterexample == {"k": 3}
    assert conjecture(lambda x: min(x * x, x**2), "<=", 0.9, x=(0, 1)).counterexample
    assert conjecture(
        lambda x: x * exp(-abs(x) / 1e6), "<=", 367_879, x=(-1e300, 1e300)
    ).counterexample

    @functools.cache
    def ways(n, k):
        return 1 if k in (0, n) else ways(n - 1, k - 1) + ways(n - 1, k)

    assert conjecture(ways, "<=", lambda n: 2**n, n=range(20, 60), k=range(20)).passed
    assert type(ways(30, 10)) is int


def test_best_constants_that_are_known():
    def upper_tail(mu, delta):
        return bounds.H(1 + delta, mu)

    found = conjecture(upper_tail, ">=", lambda mu, delta: mu * delta**2, mu=(0, 1), delta=(0, 1))
    assert found.best_constant == pytest.approx(log(32 / 27), rel=1e-6)
    assert conjecture(lambda x: sqrt(x), "<=", lambda x: x, x=(0, 1)).best_constant == inf
    assert conjecture(-1, "<=", lambda x: x, x=(-1, 1)).best_constant is None


def test_whole_numbers_fixed_values_and_a_hypothesis():
    found = conjecture(bounds.regret_bound, ">=", lambda T: T, n=10, T=range(2, 410_467))
    assert found.counterexample == {"n": 10, "T": 410_466}
    sides = lambda a, b: a * a, "<=", lambda a, b: a * b  # noqa: E731
    assert conjecture(*sides, **SQUARE, given=lambda a, b: a <= b).passed
    assert conjecture(*sides, **SQUARE).counterexample
    assert not conjecture(*sides, **SQUARE, given=lambda a: a > 2).passed


@pytest.mark.parametrize(
    "side",
    [
        math.nan,
        lambda x: np.sqrt(x - 1e-9),
        lambda x: min(1, (x - 0.5) ** 0.5),
        lambda x: log(0.999 - x),
        lambda x: 0 * (x - 0.5) / (x - 0.5),
    ],
)
def test_a_nan_is_reported_and_never_passed(side):
    found = conjecture(side, "<=", 5, x=(0, 1))
    assert not found.passed and found.counterexample is None
    assert found.undefined and "NaN" in str(found)


def test_singular_ends_and_overflow_are_mentioned():
    found = conjecture(lambda x: x * log(x), "<=", 0, x=(0, 1))
    assert found.passed and found.undefined == {"x": 0} and "only approached" in str(found)
    assert not conjecture(lambda n: 1 / n, "<=", 1, n=range(5)).passed
    found = conjecture(lambda n: n, "<=", lambda n: exp(n), n=range(1000))
    assert found.passed and "cannot settle were left out, such as n = 710" in str(found)


@pytest.mark.parametrize(
    ("arguments", "ranges", "message"),
    [
        ((2, "=<", 1), UNIT, "relation must be"),
        ((2, "<", 1), UNIT, "relation must be"),
        (("x", "<=", 1), UNIT, "left must be a number or a function"),
        ((0, "<=", lambda y: y), UNIT, "right takes y, which has no range"),
        ((0, "<=", 1), {}, "give ranges"),
        ((0, "<=", 1), {"x": (1, 0)}, "from low to high"),
        ((0, "<=", 1), {"x": (0, math.nan)}, "from low to high"),
        ((0, "<=", 1), {"x": (0, 1, 2)}, "x must be a range"),
        ((0, "<=", 1), {"x": range(0)}, "x must be a range"),
        ((lambda x: None, "<=", 1), UNIT, "expected one real number"),
        ((lambda x: math.factorial(x), "<=", 1), UNIT, r"range\(1, 101\)"),
    ],
)
def test_bad_input(arguments, ranges, message):
    with pytest.raises(ValueError, match=message):
        conjecture(*arguments, **ranges)


def test_the_picture_shows_both_sides_through_the_counterexample():
    found = conjecture(lambda x: x * x, "<=", lambda a, x: a * x, a=(1, 2), x=(0, 1.5))
    left, right, mark = found.figure().axes[1].lines
    x = left.get_xdata()
    assert left.get_ydata() == pytest.approx(x * x)
    assert right.get_ydata() == pytest.approx(found.counterexample["a"] * x)
    assert mark.get_xdata()[0] == found.counterexample["x"]
    assert conjecture(math.nan, "<=", 1, x=(0, 1)).figure() is None


def test_the_picture_closes_in_on_a_narrow_failure():
    found = conjecture(lambda x: (x - 3) ** 2 + 1, ">=", 1 + 1e-6, x=(0, 10))
    room = found.figure().axes[1].lines[0].get_ydata()
    assert -room.min() > room.max() / 30 > 0


OPTIMISM = lambda trace: trace.index, ">=", lambda trace: trace.market.u  # noqa: E731


def test_every_epoch_gives_a_counterexample_that_can_be_repeated():
    assert every_epoch(*OPTIMISM, policy=mnl.UCB(8, 4), T=3000).passed
    for policy in (mnl.Thompson(), lambda N, purchases, L: (purchases + 1) / (N + 1)):
        found = every_epoch(*OPTIMISM, policy=policy, T=500, seed=3)
        market, seed, epoch, item = found.counterexample.values()
        assert mnl.record(market, policy, 500, seed).index[epoch, item] < market.u[item]
        assert found.figure().axes[1].get_xlabel() == "epoch"


def test_every_epoch_with_identities_hypotheses_and_nan():
    shop = {"markets": mnl.markets.shop(), "T": 500}
    sold = lambda trace: trace.u_hat * trace.N, "<=", lambda trace: trace.purchases  # noqa: E731
    assert every_epoch(*sold, **shop).passed
    assert every_epoch(lambda trace: trace.lengths, "<=", 3, **shop).counterexample
    mean = lambda trace: trace.purchases / trace.N, ">=", 0  # noqa: E731
    assert "NaN" in str(every_epoch(*mean, **shop)) and not every_epoch(*mean, **shop).passed
    assert every_epoch(*mean, given=lambda trace: trace.N > 0, **shop).passed
    assert not every_epoch(*mean, given=False, **shop).passed
    with pytest.raises(ValueError, match="has shape"):
        every_epoch(lambda trace: np.diff(trace.regret), ">=", 0, **shop)
