"""Twenty true inequalities and twenty narrowly false ones, most of them classical."""

import math
from math import atan, cos, cosh, e, exp, inf, log, pi, sin, sqrt, tan

import numpy as np
import pytest
from scipy import special

from mnl_lib.claims import conjecture


def kl(p, q):
    return p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))


def entropy(p):
    return 0.0 if p in (0, 1) else -p * np.log2(p) - (1 - p) * np.log2(1 - p)


def bennett(x):
    return (1 + x) * np.log(1 + x) - x


def harmonic(n):
    return sum(1 / k for k in range(1, n + 1))


def nesbitt(a, b, c):
    return a / (b + c) + b / (a + c) + c / (a + b)


def schur(a, b, c):
    return a * (a - b) * (a - c) + b * (b - a) * (b - c) + c * (c - a) * (c - b)


def hoeffding(p, t):
    return log(1 - p + p * exp(t)) - p * t


def mills(x):
    return math.erfc(x / sqrt(2)) / 2 * sqrt(2 * pi) * exp(x * x / 2)


def lost(r, u, eps):
    return r * (u + eps) / (1 + u + eps) - r * u / (1 + u)


HALF, LINE, UNIT = (0, inf), (-inf, inf), (0, 1)
ABC = {"a": HALF, "b": HALF, "c": HALF}

# small, large, ranges
TRUE = {
    "Bennett": (lambda x: x**2 / (2 + 2 * x / 3), bennett, {"x": (-1, inf)}),
    "Hoeffding": (hoeffding, lambda t: t * t / 8, {"p": UNIT, "t": LINE}),
    "cosh": (lambda x: cosh(x), lambda x: exp(x**2 / 2), {"x": LINE}),
    "Nesbitt": (1.5, nesbitt, ABC),
    "Schur": (0, schur, ABC),
    "Young": (
        lambda a, b: a * b,
        lambda p, b, a: a**p / p + b ** (p / (p - 1)) * (p - 1) / p,
        {"a": (0, 10), "b": (0, 10), "p": (1, 20)},
    ),
    "Bernoulli": (
        lambda n, x: 1 + n * x,
        lambda x, n: (1 + x) ** n,
        {"x": (-1, 5), "n": range(1, 200)},
    ),
    "Jordan": (lambda x: 2 * x / pi, math.sin, {"x": (0, pi / 2)}),
    "Huygens": (lambda x: 3 * x, lambda x: 2 * sin(x) + tan(x), {"x": (0, 1.5)}),
    "Shafer": (lambda x: 3 * x / (1 + 2 * sqrt(1 + x * x)), lambda x: atan(x), {"x": HALF}),
    "entropy": (entropy, lambda p: (4 * p * (1 - p)) ** (1 / log(4)), {"p": UNIT}),
    "chi-squared": (kl, lambda p, q: (p - q) ** 2 / (q * (1 - q)), {"p": UNIT, "q": UNIT}),
    "Bretagnolle-Huber": (
        lambda p, q: abs(p - q),
        lambda p, q: sqrt(1 - exp(-kl(p, q))),
        {"p": UNIT, "q": UNIT},
    ),
    "harmonic": (
        harmonic,
        lambda n: log(n) + np.euler_gamma + 1 / (2 * n),
        {"n": range(1, 2000)},
    ),
    "Robbins": (
        lambda n: special.gammaln(n + 1),
        lambda n: n * log(n) - n + log(2 * pi * n) / 2 + 1 / (12 * n),
        {"n": range(1, 10**9)},
    ),
    "Mills": (lambda x: 2 / (x + sqrt(x * x + 4)), mills, {"x": HALF}),
    "roots": (lambda x: sqrt(x + 1) - sqrt(x), lambda x: 1 / (2 * sqrt(x)), {"x": HALF}),
    "Cauchy-Schwarz": (
        lambda a, b, c, d: np.dot([a, b], [c, d]) ** 2,
        lambda a, b, c, d: (a * a + b * b) * (c * c + d * d),
        dict.fromkeys("abcd", (-5, 5)),
    ),
    "revenue": (
        lost,
        lambda r, u, eps: r * eps / (1 + u) ** 2,
        {"r": UNIT, "u": HALF, "eps": UNIT},
    ),
    "Pade": (lambda x: np.tanh(x), lambda x: x * (15 + x**2) / (15 + 6 * x**2), {"x": HALF}),
}

# small, large, ranges, and a counterexample worked out without the search
FALSE = {
    "Bennett": (lambda x: x**2 / (2 + 0.666 * x), bennett, {"x": HALF}, [0.003]),
    "Hoeffding": (hoeffding, lambda t: t * t / 8.0001, {"p": UNIT, "t": LINE}, [0.5, 0.005]),
    "cosh": (lambda x: cosh(x), lambda x: exp(0.49999 * x**2), {"x": LINE}, [0.005]),
    "Nesbitt": (1.5000001, nesbitt, ABC, [1, 1, 1]),
    "Schur": (lambda a, b, c: 1e-7 * a * b * c, schur, ABC, [2, 2, 2]),
    "Bernoulli": (
        lambda n, x: 1 + n * x,
        lambda x, n: (1 + x) ** n,
        {"x": (-2.01, 5), "n": range(1, 1000)},
        [-2.01, 999],
    ),
    "Jordan": (lambda x: 2 * x / pi, lambda x: sin(x), {"x": (0, 1.5708)}, [1.5708]),
    "sinc": (-0.2172336, lambda x: sin(x) / x, {"x": HALF}, [4.4934094579]),
    "x^x": (0.6922007, lambda x: x**x, {"x": HALF}, [1 / e]),
    "exp": (lambda x: exp(x), lambda x: 1 + x + x * x, {"x": (-inf, 1.7933)}, [1.7933]),
    "entropy": (entropy, lambda p: (4 * p * (1 - p)) ** 0.7214, {"p": UNIT}, [0.495]),
    "Hellinger": (
        lambda p, q: 1.001 * ((sqrt(p) - sqrt(q)) ** 2 + (sqrt(1 - p) - sqrt(1 - q)) ** 2),
        kl,
        {"p": UNIT, "q": UNIT},
        [1e-20, 1e-4],
    ),
    "harmonic": (
        lambda n: log(n) + 0.5775,
        harmonic,
        {"n": range(1, 2000)},
        [1999],
    ),
    "divisors": (
        lambda n: sum(n % k == 0 for k in range(1, n + 1)),
        lambda n: 1.732 * sqrt(n),
        {"n": range(1, 300)},
        [12],
    ),
    "log": (lambda T: log(T), lambda T: 36.787 * T**0.01, {"T": (1, inf)}, [exp(100)]),
    "Mills": (mills, lambda x: 4 / (3 * x + sqrt(x * x + 8.1)), {"x": HALF}, [20]),
    "Motzkin": (
        lambda x, y: 3.00001 * x * x * y * y,
        lambda x, y: x**4 * y**2 + x**2 * y**4 + 1,
        {"x": LINE, "y": LINE},
        [1, -1],
    ),
    "triangle": (
        lambda a, b: cos(a) + cos(b) - cos(a + b),
        1.499999,
        {"a": (0, pi), "b": (0, pi)},
        [pi / 3, pi / 3],
    ),
    "revenue": (
        lost,
        lambda r, u, eps: r * eps / (1.0001 + u) ** 2,
        {"r": UNIT, "u": HALF, "eps": UNIT},
        [1, 0, 1e-5],
    ),
    "box": (
        lambda x, y, z: x * y**2 * z**3 * exp(-x - y - z),
        0.267705,
        {"x": HALF, "y": HALF, "z": HALF},
        [1, 2, 3],
    ),
}


def at(side, point):
    if not callable(side):
        return side
    return side(*(point[name] for name in side.__code__.co_varnames[: side.__code__.co_argcount]))


@pytest.mark.parametrize("name", TRUE)
def test_true(name):
    small, large, ranges = TRUE[name]
    found = conjecture(small, "<=", large, **ranges)
    assert found.passed, found


@pytest.mark.parametrize("name", FALSE)
def test_narrowly_false(name):
    small, large, ranges, known = FALSE[name]
    known = dict(zip(ranges, known, strict=True))
    assert at(small, known) > at(large, known), "the test itself is wrong"
    found = conjecture(large, ">=", small, **ranges)
    assert found.counterexample, found
    assert at(small, found.counterexample) > at(large, found.counterexample)
