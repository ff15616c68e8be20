"""Checks of the tail bounds and the good event, C1 to C9, against exact probabilities."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from .. import bounds
from .._validate import Floats
from ..assortment import best_assortment
from ..bounds.walks import MAX_U
from ..engine.trace import Trace
from ..epochs import divergence, log_term, radius
from ..indices import ucb_index
from ..policies import UCB
from . import stated
from .algebra import Algebra
from .evidence import Evidence, Method, agrees, always, compare, compare_pairs, grid
from .ledger import Slip, checks, quote
from .setting import Setting

SIZES = np.array([1, 2, 3, 5, 10, 30, 100, 300, 1_000, 3_000, 10_000, 100_000])
FRACTIONS = np.linspace(0, 1, 21)
MULTIPLES = np.array([1.01, 1.1, 1.25, 1.5, 2, 3, 5, 10, 30, 100])
SHOP_SIZES = np.array([2, 20, 6e3, 1e7])  # nT


def tails(what: str, log_tail: Any, log_bound: Any) -> Evidence:
    """An exact tail against its bound. Only bounds below 0.4 count as tests."""
    counts = log_bound < math.log(0.4)
    return compare(what, Method.TAILS, log_tail, "≤", log_bound, "tails", counts=counts, log=True)


def band_points(means: Floats) -> tuple[Any, Any, Any]:
    """Triples (u, û, z) across the band (**), ends included. z = u/16 puts û = 0 on its edge."""
    u, scale, place = grid(means, np.append(np.geomspace(1e-11, 1e3, 57), 1 / 16), FRACTIONS)
    low, high = (end(u=u, z=u * scale) for end in stated.band("C8"))
    return u, np.maximum(low + place * (high - low), 0), u * scale


def _means(setting: Setting, id: str) -> Floats:
    """The values of μ, for a statement that takes them to be at most 1."""
    quote(id, r"$0<\mu\le1$")
    return setting.means


def _chernoff(setting: Setting, id: str, words: str, lam: Floats, slip: Slip) -> list[Floats]:
    """Points (x, μ, m), and the exponent that C1 or C2 states at each."""
    [exponent] = quote(id, rf"$\mu>0$ … {words}", slip, H=r"H(\lambda)")
    mu, lam, m = grid(setting.means, lam, SIZES)
    return [lam * mu, mu, m, exponent(m=m, H=bounds.H(lam, mu))]


@checks("C1", "The exponent can be 1.1 times as large.", slip={"m": "1.1m"})
def chernoff_above(setting: Setting, slip: Slip = None) -> Iterator[Evidence]:
    words = r"For $\lambda\ge1$, $\Pr[\bar x\ge\lambda\mu]\le e^{?}$"
    x, mu, m, bound = _chernoff(setting, "C1", words, np.append(1 + FRACTIONS, 1 + MULTIPLES), slip)
    yield tails("upper tail", bounds.log_upper_tail(x, mu, m), bound)
    H = quote("C1", r"$H(\lambda)=?$")[0](lam=x / mu, mu=mu)
    ours = bounds.H(x / mu, mu), bounds.log_chernoff_bound(x, mu, m)
    yield agrees("H and bound", *zip(ours, (H, bound), strict=True))
    yield agrees("tails, against sums", *_tails_and_sums())


def _tails_and_sums() -> Iterator[tuple[Any, Any]]:
    """Every later tail comes from the library, so add some up from E2's law alone."""
    k = np.arange(280)
    law = reduce(lambda x, y: np.convolve(x, y)[:30], [stated.geometric(k[:30], 1)] * 500)
    yield bounds.log_lower_tail(k[:30] / 500, 1, 500), np.log(law.cumsum())  # Below 10⁻¹⁰⁰.
    yield bounds.log_upper_tail(0, 1, 5), 0
    yield bounds.log_pmf(k, 1), np.log(stated.geometric(k, 1))
    for mu, m in product((0.1, 1.0), (1, 2, 5)):
        law = reduce(np.convolve, [stated.geometric(k, mu)] * m)[: len(k)]
        below, above, at = np.log(law.cumsum()), np.log(law[::-1].cumsum()[::-1]), k[1:200]
        yield bounds.log_pmf(at, mu, m), np.log(law[at])
        for strict in (False, True):
            yield bounds.log_lower_tail(at / m, mu, m, strict), below[at - strict]
            yield bounds.log_upper_tail(at / m, mu, m, strict), above[at + strict]


@checks("C2", "The exponent can be 1.1 times as large.", slip={"m": "1.1m"})
def chernoff_below(setting: Setting, slip: Slip = None) -> Iterator[Evidence]:
    words = r"$0\le\lambda\le1$, $\Pr[\bar x\le\lambda\mu]\le e^{?}$, with equality at $\lambda=0$"
    x, mu, m, bound = _chernoff(setting, "C2", words, FRACTIONS, slip)
    tail = bounds.log_lower_tail(x, mu, m)
    yield tails("lower tail", tail, bound)
    yield compare("at λ = 0", Method.TAILS, tail[x == 0], "=", bound[x == 0], "tails", log=True)


@checks("C3", "The inequality holds for μ up to 1.2.", stretch=1.2)
def exponent(setting: Setting, stretch: float = 1) -> Iterator[Evidence]:
    d, most, floor = quote("C3", r"$d(x,\mu)=?$, … $0<\mu\le?$ and $x\ge0$, $d(x,\mu)\ge?$")
    [c], y = quote("C3", r"\dfrac{(x-\mu)^2}{?(x+\mu)}"), Algebra()
    x, mu = y.reals("x", "μ")
    y.assume(x > 0, mu > 0, mu <= y.number(stretch) * y.of(most))
    curved = 1 / (x * (1 + x)) >= 8 * mu**2 / (y.of(c) * (x + mu) ** 3)
    yield y.decide("d has the larger second derivative", curved)

    lam = np.concatenate([FRACTIONS[:-1], [0.99], MULTIPLES, np.geomspace(1.001, 1e6, 60)])
    mu, lam = grid(stretch * most() * setting.means, lam)
    ratio = divergence(lam * mu, mu) / floor(x=lam * mu, mu=mu)
    yield compare("d, over the right side", Method.GRID, ratio, "≥", 1, "points")
    x, mu = (lam * mu)[lam > 0], mu[lam > 0]
    yield agrees(
        "two sides",
        (divergence(x, mu), d(x=x, mu=mu)),
        (bounds.divergence_floor(x, mu), floor(x=x, mu=mu)),
        (bounds.log_quadratic_bound(x, mu, 3), -3 * floor(x=x, mu=mu)),
    )


@checks("C4", "The constant 1/8 can be 1/5.", constant=1 / 5)
def small_deviations(setting: Setting, constant: float | None = None) -> Iterator[Evidence]:
    words = r"""$0\le\Delta\le1$, each of $\Pr[\bar x\ge(1+\Delta)\mu]$ and
        $\Pr[\bar x\le(1-\Delta)\mu]$ is at most $e^{-m\mu\Delta^2/?}$"""
    [eight] = quote("C4", words)  # Whatever the statement has in place of the "?".
    mu, delta, m = grid(_means(setting, "C4"), FRACTIONS, SIZES)
    bound = -m * mu * delta**2 * (constant or 1 / eight())
    yield tails("upper tail", bounds.log_upper_tail((1 + delta) * mu, mu, m), bound)
    yield tails("lower tail", bounds.log_lower_tail((1 - delta) * mu, mu, m), bound)
    ours = bounds.log_simple_bound([(1 + delta) * mu, (1 - delta) * mu], mu, m)
    yield agrees("bound", (ours, -m * mu * delta**2 / eight()))


@checks("C5", "The exponent keeps Δ² when Δ > 1.", slip={r"\Delta": r"\Delta^2"})
def large_deviations(setting: Setting, slip: Slip = None) -> Iterator[Evidence]:
    [exponent] = quote("C5", r"$\Delta>1$, $\Pr[\bar x\ge(1+\Delta)\mu]\le e^{?}$", slip)
    mu, delta, m = grid(_means(setting, "C5"), MULTIPLES, SIZES)
    x, bound = (1 + delta) * mu, exponent(m=m, mu=mu, Delta=delta)
    yield tails("upper tail", bounds.log_upper_tail(x, mu, m), bound)
    yield agrees("bound", (bounds.log_simple_bound(x, mu, m), bound))


@checks("C6", "The constant 16 can be 8.", slip={"16": "8"})
def distance(setting: Setting, slip: Slip = None) -> Iterator[Evidence]:
    words = r"""$0<\delta<1$, and put $w=?$. If $w\le\mu$, then
        $\Pr[\lvert\bar x-\mu\rvert\ge w]\le?$. Otherwise $\Pr[\bar x-\mu\ge?]\le?$"""
    mu, delta, m = grid(_means(setting, "C6"), [0.4, 0.1, 1e-2, 1e-4, 1e-8, 1e-30, 1e-150], SIZES)
    w, two, far, one = (part(mu=mu, delta=delta, m=m) for part in quote("C6", words, slip))
    near = w <= mu
    w, level = np.where(near, w, far), np.log(np.where(near, two, one))
    above = bounds.log_upper_tail(mu + w, mu, m)
    both = np.logaddexp(above, bounds.log_lower_tail(mu - w, mu, m))
    yield tails("both tails, if w ≤ μ", both[near], level[near])
    yield tails("upper tail, if w > μ", above[~near], level[~near])
    yield proof_gives(
        bounds.log_simple_bound(mu + w, mu, m) + near * math.log(2) - level, "C4 and C5"
    )
    yield agrees("distance", (bounds.deviation(mu, m, delta), w))


def proof_gives(log_ratio: Any, source: str) -> Evidence:
    """A true tail is far below its bound, so test the step where it is tight: in the proof."""
    ratio = np.exp(np.minimum(log_ratio, 700))
    return compare(f"what {source} give, over the bound", Method.GRID, ratio, "=", 1, "points")


@checks("C7", "The band holds with 4 in place of 16.", slip={"16": "4"})
def one_sample_size(setting: Setting, slip: Slip = None) -> Iterator[Evidence]:
    L, z, chance = quote("C7", r"$u\le1$ … $m\ge1$. … $L=?$ and $z=?$. Except … at most $?$,")
    u, size, m = grid(setting.means, SHOP_SIZES, SIZES)
    log, level = L(n=2, T=size / 2), np.log(chance(n=2, T=size / 2))
    low, high = (end(u=u, z=z(L=log, m=m)) for end in stated.band("C7", slip))
    outside = np.logaddexp(
        bounds.log_lower_tail(low, u, m, True), bounds.log_upper_tail(high, u, m, True)
    )
    yield tails("chance of missing the band", outside, level)
    each = bounds.log_simple_bound(low, u, m)  # The upper end is further away.
    yield proof_gives((math.log(2) + each - level)[low >= 0], "two tails")
    ours = *bounds.band(u, m, log), bounds.log_outside_band(u, m, log)
    yield agrees("band and its chance", *zip(ours, (low, high, outside), strict=True))


@checks("C8", "The radius (12, 80) is wide enough.", constants=(12, 80))
def computable_radius(setting: Setting, constants: stated.Radius = None) -> Iterator[Evidence]:
    constants = constants or setting.radius
    x, u, u_hat = stated.inside_the_band()
    error, least = abs(u_hat - u), quote("C8", r"$\hat u\ge0$, … The pair $(?,?)$ also works")
    a, b = (entry.exact() for entry in least)
    yield x.decide("(∗∗) implies (∗)", error <= stated.radius(constants, x.of)(u_hat, 1))
    yield x.decide(f"the same with ({a}, {b})", error <= stated.radius((a, b), x.of)(u_hat, 1))

    # On the lower edge of the band, a smaller a fails once û is large, and a smaller b at û = 0.
    (lower_a,), (lower_b,) = x.squares("a"), x.reals("b")
    large = (lower_a < a) & (x.sqrt(u_hat) * (x.sqrt(a) - x.sqrt(lower_a)) >= lower_b)
    x.assume(u > 0, u_hat == x.of(stated.band("C8")[0], u=u, z=1))
    x.assume(large | ((lower_b < b) & (u_hat == 0)))
    CI = stated.radius((lower_a, lower_b), x.of)(u_hat, 1)
    yield x.decide("any smaller entry fails", error > CI)

    u, u_hat, z = band_points(setting.means)
    used = abs(u_hat - u) / np.maximum(stated.radius(constants)(u_hat, z), 1e-300)
    yield compare("error, over CI", Method.GRID, used, "≤", 1, "points")
    named = [entry() for entry in quote("C8", "The constants $(?,?)$ are generous")]
    yield agrees(
        "CI and band",
        (radius(u_hat, 7, 7 * z), stated.radius(None)(u_hat, z)),
        (np.vectorize(ucb_index)(7, 7 * u_hat, 7 * z), stated.index(7, 7 * u_hat, 7 * z, None)),
        (UCB().constants, named),
        (bounds.band(u, 7, 7 * z), [end(u=u, z=z) for end in stated.band("C8")]),
    )


@checks("C9", "The good event is as likely with 1 in place of 16.", c=1)
def good_event(setting: Setting, c: float | None = None) -> Iterator[Evidence]:
    words = r"$u_i\le1$. … size $m\le T$. … at most $?$, which is at most $?$ for $n\ge?$"
    chance, simpler, fewest = quote("C9", words)
    c = c or quote("C7", r"$$u-\sqrt{?uz}")[0]()
    pairs, between = [], []
    for u, (n, T) in product(np.minimum(setting.means, MAX_U), ((1, 3), (2, 10), (6, 100))):
        # n times one item's chance of ever leaving the band; a union bound over the items only.
        ever = bounds.ever_outside_band(u, T, log_term(n, T), c)[-1]
        pairs.append((n * ever / chance(n=n, T=T), 1))
        each = np.exp(bounds.log_outside_band(u, np.arange(1, T + 1), log_term(n, T), c))
        between.append(each.max() * (1 - 1e-6) <= ever <= each.sum() * (1 + 1e-6))
    yield compare_pairs("chance that G fails, over 2/(nT)", Method.TAILS, pairs, "≤")
    yield always("it lies between one m and all", Method.TAILS, between)

    n, T = grid([fewest(), 10, 1_000], [2, 1e3, 1e9])
    low, _ = bounds.band(1, 1e6, np.log(n * T), c)
    union = np.log(2 * n * T) + bounds.log_simple_bound(low, 1, 1e6)
    bound = np.where(n == fewest(), simpler(T=T), chance(n=n, T=T))
    yield proof_gives(union - np.log(bound), "2nT tails")

    traces = setting.traces(UCB())
    good = np.concatenate([bounds.good_so_far(trace, c) for trace in traces])
    yield always("G holds on recorded runs", Method.SAMPLED, good, "epochs")
    walks = [np.log(bounds.ever_outside_band(1, 5, 1, *given)) for given in ((), (c,))]
    yield agrees("G and its chance", *_at_the_edges(traces[0]), walks)


def _at_the_edges(trace: Trace) -> Iterator[tuple[Any, Any]]:
    """`good_so_far` on made-up histories: untried, just inside (**), just outside, and back."""
    u = bounds.utilities(trace.market)
    for m, end in product((1, 1_000), stated.band()):
        N = np.outer([0, m, m, m], np.ones(len(u)))
        u_hat = u + np.outer([0, 0.999, 1.001, 0], end(u=u, z=trace.L / m) - u)
        yield bounds.good_so_far(replace(trace, N=N, purchases=N * u_hat)), [1, 1, 0, 0]
    yield bounds.good_so_far(replace(trace, N=0 * N, purchases=0 * N), c=1e-9), 1


@checks("X4")
def conditioning(setting: Setting) -> Iterator[Evidence]:
    quote(
        "X4",
        """$2/(nT)^2$. … $n=2$, $K=1$, $T=1000$, $u=(1,1)$ and $r=(1,0.9999)$. After 610 epochs, …
        exactly 609 times only if all its 609 counts were 0.""",
    )
    L, N = log_term(2, 1000), 609

    def stays(N: int, purchases: int) -> bool:
        return best_assortment([1, 0.9999], [ucb_index(N, purchases, L), 1], 1).items == (0,)

    # The index grows with the purchases, so none is the hardest case before epoch 609.
    story = [stays(m, 0) for m in range(N)] + [stays(N, k) == (k > 0) for k in range(1000 - N)]
    yield always("it switches only after 609 zeros", Method.EXACT, story, "states")
    yield compare("error of û = 0, against CI", Method.EXACT, 1, ">", radius(0, N, L))


@checks("X5")
def large_mean(setting: Setting) -> Iterator[Evidence]:
    tail, bound = bounds.log_upper_tail(4, 2, 93), bounds.log_simple_bound(4, 2, 93)
    words = r"""$\mu>0$ and $0\le\Delta\le1$, $\Pr[\bar x\ge(1+\Delta)\mu]\le e^{-m\mu\Delta^2/8}$.
        For $\mu=2$, $\Delta=1$ and $m=93$, the tail is $?$ and the bound is $?$"""
    digits = quote("X5", words)
    quoted = abs(np.exp([tail, bound]) - [number() for number in digits]) < 0.0005e-11
    yield compare("tail, against the bound", Method.EXACT, tail, ">", bound, log=True)
    yield always("the four digits quoted", Method.EXACT, quoted)
