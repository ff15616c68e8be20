"""Checks of the counts in an epoch, E1 to E5."""

import math
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy.special import factorial

from ... import bounds
from ..._validate import Floats
from ...epochs import estimate, sample_epochs
from ...market import Market
from ...policies import UCB
from ..evidence import Method, Rows, compare, equal, sampled
from ..ledger import Claim, checks
from ..setting import Setting
from ..shops import Shop
from ._definitions import geometric

EPOCHS = 30_000
VALUES = np.arange(6)
CELLS = list(product(range(3), repeat=2))


def _poisson(k: Any, u: Any) -> Any:
    return np.exp(-u) * u**k / factorial(k)


def _frequencies(counts: Any) -> list[float]:
    return [np.mean(counts == k) for k in VALUES]


def _joint_frequencies(x: Any, y: Any) -> list[float]:
    return [np.mean((x == a) & (y == b)) for a, b in CELLS]


def _moments(setting: Setting) -> Iterator[tuple[Floats, Floats, Floats]]:
    """For each set: u, and the mean and covariance of its counts, from choice probabilities alone.

    Given k purchases in the epoch, the counts are multinomial; the sum over k is numerical.
    """
    for u, p in setting.choices:
        if u.any():
            k, share = np.arange(int(60 / p[-1])), p[:-1] / p[:-1].sum()
            law = p[-1] * (1 - p[-1]) ** k
            mean = share * (law @ k)
            second = np.outer(share, share) * (law @ (k * (k - 1))) + np.diag(mean)
            yield u, mean, second - np.outer(mean, mean)


def _epochs(setting: Setting, id: str) -> list[tuple[Floats, Any]]:
    """For each of a few sets: u, and a sample of counts with a row for each epoch."""
    rng = setting.rng(id)
    return [
        (shop.utilities[list(S)], sample_epochs(shop.market, S, EPOCHS, rng))
        for shop, S in setting.offers
    ]


@checks("E1")
def length(claim: Claim, setting: Setting) -> Rows:
    [law] = claim.quote(r"$\Pr[E_\ell-1=k]=?$ for $k=0,1,2,\dots$ So $E_\ell-1$ is … mean $U$")
    last = int(claim.is_neighbour)  # It counts the last customer too.
    exact = [p[-1] * (1 - p[-1]) ** VALUES for _, p in setting.choices]
    claimed = [law(k=VALUES + last, U=u.sum()) for u, _ in setting.choices]
    yield compare("law of the length", Method.EXACT, exact, "=", claimed, "values")

    samples = _epochs(setting, "E1")
    seen = [_frequencies(X.sum(axis=1) + last) for _, X in samples]
    claimed = [law(k=VALUES, U=u.sum()) for u, _ in samples]
    yield sampled("frequency of a length", seen, claimed, EPOCHS, EPOCHS * len(samples), "epochs")


@checks("E2")
def count(claim: Claim, setting: Setting) -> Rows:
    law = _poisson if claim.is_neighbour else geometric
    # Ignore the customers who buy another item. Each of the rest buys this one with chance q.
    chances = [q for _, p in setting.choices for q in p[:-1] / (p[:-1] + p[-1])]
    exact = [(1 - q) * q**VALUES for q in chances]
    claimed = [law(VALUES, u_i) for u, _ in setting.choices for u_i in u]
    yield compare("law of a count", Method.EXACT, exact, "=", claimed, "values")

    samples = _epochs(setting, "E2")
    seen = [_frequencies(column) for _, X in samples for column in X.T]
    claimed = [law(VALUES, u_i) for u, _ in samples for u_i in u]
    yield sampled("frequency of a count", seen, claimed, EPOCHS, EPOCHS * len(samples), "epochs")


@checks("E3")
def moments(claim: Claim, setting: Setting) -> Rows:
    claimed = claim.quote("has mean $?$ and variance $?$")
    rows = [(u, mean, np.diag(covariance)) for u, mean, covariance in _moments(setting)]
    u, mean, variance = np.concatenate(rows, axis=1)
    yield compare("mean", Method.EXACT, mean, "=", claimed[0](u=u), "counts")
    yield compare("variance", Method.EXACT, variance, "=", claimed[1](u=u), "counts")


@checks("E4")
def dependence(claim: Claim, setting: Setting) -> Rows:
    def joint(a: int, b: int, u: float, v: float) -> float:
        if claim.is_neighbour:  # As if independent.
            return geometric(a, u) * geometric(b, v)
        return math.comb(a + b, a) * u**a * v**b / (1 + u + v) ** (a + b + 1)

    [claimed_covariance] = claim.quote(r"{Cov}(X_{\ell,i},X_{\ell,j})=?$")
    pairs = [
        (covariance[i, j], claimed_covariance(u=u[i], u_j=u[j]))
        for u, _, covariance in _moments(setting)
        for i, j in combinations(range(len(u)), 2)
    ]
    yield equal("covariance", Method.EXACT, pairs, "pairs")

    rng, shops, seen, claimed = setting.rng("E4"), setting.shops[:3], [], []
    for shop in shops:
        X, u = sample_epochs(shop.market, range(shop.n), EPOCHS, rng), shop.utilities
        for i, j in combinations(range(shop.n), 2):
            seen += _joint_frequencies(X[:, i], X[:, j])
            claimed += [joint(a, b, u[i], u[j]) for a, b in CELLS]
    yield sampled("joint frequency", seen, claimed, EPOCHS, EPOCHS * len(shops), "epochs")


@checks("E5")
def sequence(claim: Claim, setting: Setting) -> Rows:
    [mean] = claim.quote("are independent and geometric with mean $?$")
    rng, size, real, seen, claimed = setting.rng("E5"), 2_000, 0, [], []
    for trace in setting.traces(UCB()):
        # Choose epochs by when they start: those that end by T are biased towards short (X2).
        early = np.cumsum(trace.lengths) - trace.lengths < trace.T / 2
        kept = early & trace.counts.any(axis=1) if claim.is_neighbour else early
        for i, u in enumerate(bounds.utilities(trace.market)):
            X = trace.counts[kept & trace.offered[:, i], i][: 2 * size]
            real += len(X)
            X = np.append(X, rng.geometric(1 / (1 + u), 2 * size - len(X)) - 1)
            seen += _joint_frequencies(X[::2], X[1::2])
            claimed += [geometric(a, mean(u=u)) * geometric(b, mean(u=u)) for a, b in CELLS]
    # The fresh draws test nothing, and are not counted.
    yield sampled("two successive counts", seen, claimed, size, real, "counts")


@checks("X2")
def completed_epoch(claim: Claim, setting: Setting) -> Rows:
    claim.quote("Take $n=1$, $u=1$ and $T=2$. … its count is 0.")
    shop = Shop(Market([1], [1], 1))
    paths = [(p, epochs[0]) for p, epochs in shop.paths(T=2) if len(epochs) > 1]
    zero = sum(p for p, first in paths if not first.bought) / sum(p for p, _ in paths)
    yield compare("chance of count 0, if not last", Method.FRACTIONS, zero, "=", 1)
    yield compare("against the geometric law", Method.EXACT, float(zero), ">", geometric(0, 1))


@checks("X3")
def optional_stopping(claim: Claim, setting: Setting) -> Rows:
    [quoted] = claim.quote(r"Take $u=1$, … $\mathbb E\hat u=?$")
    first, second = np.indices((80, 80))  # The rest of the series is below 1e-20.
    u_hat = np.where(first > 0, estimate(2, first + second), estimate(1, first))
    mean = np.sum(geometric(first, 1) * geometric(second, 1) * u_hat)
    yield compare("mean of û", Method.EXACT, mean, "=", quoted())
    yield compare("against u", Method.EXACT, mean, "<", 1)
