"""Checks of the tail bounds and the good event, C1 to C9, against exact probabilities."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from ... import bounds
from ..._validate import Floats
from ...assortment import best_assortment
from ...bounds.walks import MAX_U
from ...engine.trace import Trace
from ...epochs import divergence, log_term, radius
from ...indices import ucb_index
from ...policies import UCB
from ..algebra import Algebra
from ..evidence import Method, Rows, agrees, always, compare, grid, proof_gives, tails
from ..ledger import LEDGER, Claim, checks
from ..setting import SHARES, SHOP_SIZES, SIZES, Setting
from . import _definitions as stated

BAND = r"$$?\le\hat u\le?.\qquad(\ast\ast)$$"  # In C7.
MULTIPLES = np.array([1.01, 1.1, 1.25, 1.5, 2, 3, 5, 10, 30, 100])


def _chernoff(claim: Claim, words: str, means: Floats, lam: Floats) -> list[Floats]:
    """Points (x, μ, m), and the exponent that C1 or C2 states at each."""
    [exponent] = claim.quote(rf"$\mu>0$ … {words}", H=r"H(\lambda)")
    mu, lam, m = grid(means, lam, SIZES)
    return [lam * mu, mu, m, exponent(m=m, H=bounds.H(lam, mu))]


@checks("C1")
def chernoff_above(claim: Claim, setting: Setting) -> Rows:
    words = r"For $\lambda\ge1$, $\Pr[\bar x\ge\lambda\mu]\le e^{?}$"
    x, mu, m, bound = _chernoff(claim, words, setting.means, 1 + np.append(SHARES, MULTIPLES))
    yield tails("upper tail", bounds.log_upper_tail(x, mu, m), bound)
    H = claim.quote(r"$H(\lambda)=?$")[0](lam=x / mu, mu=mu)
    chernoff = bounds.log_chernoff_bound(x, mu, m)
    yield agrees("H and bound", (bounds.H(x / mu, mu), H), (chernoff, bound))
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


@checks("C2")
def chernoff_below(claim: Claim, setting: Setting) -> Rows:
    words = r"$0\le\lambda\le1$, $\Pr[\bar x\le\lambda\mu]\le e^{?}$, with equality at $\lambda=0$"
    x, mu, m, bound = _chernoff(claim, words, setting.means, SHARES)
    tail = bounds.log_lower_tail(x, mu, m)
    yield tails("lower tail", tail, bound)
    yield compare("at λ = 0", Method.TAILS, tail[x == 0], "=", bound[x == 0], "tails", log=True)


@checks("C3")
def exponent(claim: Claim, setting: Setting) -> Rows:
    d, most, floor = claim.quote(r"$d(x,\mu)=?$, … $0<\mu\le?$ and $x\ge0$, $d(x,\mu)\ge?$")
    [c], y = claim.quote(r"\dfrac{(x-\mu)^2}{?(x+\mu)}"), Algebra()
    x, mu = y.reals("x", "μ")
    y.assume(x > 0, mu > 0, mu <= y.of(most))
    curved = 1 / (x * (1 + x)) >= 8 * mu**2 / (y.of(c) * (x + mu) ** 3)
    yield y.decide("d has the larger second derivative", curved)

    lam = np.concatenate([SHARES[:-1], [0.99], MULTIPLES, np.geomspace(1.001, 1e6, 60)])
    mu, lam = grid(most() * setting.means, lam)
    ratio = divergence(lam * mu, mu) / floor(x=lam * mu, mu=mu)
    yield compare("d, over the right side", Method.GRID, ratio, "≥", 1, "points")
    x, mu = (lam * mu)[lam > 0], mu[lam > 0]
    yield agrees(
        "two sides",
        (divergence(x, mu), d(x=x, mu=mu)),
        (bounds.divergence_floor(x, mu), floor(x=x, mu=mu)),
        (bounds.log_quadratic_bound(x, mu, 3), -3 * floor(x=x, mu=mu)),
    )


@checks("C4")
def small_deviations(claim: Claim, setting: Setting) -> Rows:
    words = r"""$0<\mu\le1$. For $0\le\Delta\le1$, each of $\Pr[\bar x\ge(1+\Delta)\mu]$ and
        $\Pr[\bar x\le(1-\Delta)\mu]$ is at most $e^{?}$"""
    [exponent] = claim.quote(words)
    mu, delta, m = grid(setting.means, SHARES, SIZES)
    bound = exponent(m=m, mu=mu, Delta=delta)
    yield tails("upper tail", bounds.log_upper_tail((1 + delta) * mu, mu, m), bound)
    yield tails("lower tail", bounds.log_lower_tail((1 - delta) * mu, mu, m), bound)
    ours = bounds.log_simple_bound([(1 + delta) * mu, (1 - delta) * mu], mu, m)
    yield agrees("bound", (ours, bound))


@checks("C5")
def large_deviations(claim: Claim, setting: Setting) -> Rows:
    [exponent] = claim.quote(r"$0<\mu\le1$. For $\Delta>1$, $\Pr[\bar x\ge(1+\Delta)\mu]\le e^{?}$")
    mu, delta, m = grid(setting.means, MULTIPLES, SIZES)
    x, bound = (1 + delta) * mu, exponent(m=m, mu=mu, Delta=delta)
    yield tails("upper tail", bounds.log_upper_tail(x, mu, m), bound)
    yield agrees("bound", (bounds.log_simple_bound(x, mu, m), bound))


@checks("C6")
def distance(claim: Claim, setting: Setting) -> Rows:
    words = r"""$0<\mu\le1$, let $0<\delta<1$, and put $w=?$. If $w\le\mu$, then
        $\Pr[\lvert\bar x-\mu\rvert\ge w]\le?$. Otherwise $\Pr[\bar x-\mu\ge?]\le?$"""
    mu, delta, m = grid(setting.means, [0.4, 0.1, 1e-2, 1e-4, 1e-8, 1e-30, 1e-150], SIZES)
    w, two, far, one = (part(mu=mu, delta=delta, m=m) for part in claim.quote(words))
    near = w <= mu
    w, level = np.where(near, w, far), np.log(np.where(near, two, one))
    above = bounds.log_upper_tail(mu + w, mu, m)
    both = np.logaddexp(above, bounds.log_lower_tail(mu - w, mu, m))
    yield tails("both tails, if w ≤ μ", both[near], level[near])
    yield tails("upper tail, if w > μ", above[~near], level[~near])
    each = bounds.log_simple_bound(mu + w, mu, m)
    yield proof_gives(each + near * math.log(2) - level, "C4 and C5")


@checks("C7")
def one_sample_size(claim: Claim, setting: Setting) -> Rows:
    L, z, chance = claim.quote(r"$u\le1$ … $m\ge1$. … $L=?$ and $z=?$. Except … at most $?$,")
    u, size, m = grid(setting.means, SHOP_SIZES, SIZES)
    log, level = L(n=2, T=size / 2), np.log(chance(n=2, T=size / 2))
    low, high = (end(u=u, z=z(L=log, m=m)) for end in claim.quote(BAND))
    below, above = bounds.log_lower_tail(low, u, m, True), bounds.log_upper_tail(high, u, m, True)
    outside = np.logaddexp(below, above)
    yield tails("chance of missing the band", outside, level)
    each = bounds.log_simple_bound(low, u, m)  # The upper end is further away.
    yield proof_gives((math.log(2) + each - level)[low >= 0], "two tails")
    ours = bounds.log_outside_band(u, m, log)
    yield agrees("band and its chance", (bounds.band(u, m, log), (low, high)), (ours, outside))


@checks("C8")
def computable_radius(claim: Claim, setting: Setting) -> Rows:
    constants = (12, 80) if claim.is_neighbour else setting.radius
    x, u, u_hat = stated.inside_the_band()
    error, least = abs(u_hat - u), claim.quote(r"$\hat u\ge0$, … The pair $(?,?)$ also works")
    a, b = (entry.exact() for entry in least)
    yield x.decide("(∗∗) implies (∗)", error <= stated.radius(constants, x.of)(u_hat, 1))
    yield x.decide(f"the same with ({a}, {b})", error <= stated.radius((a, b), x.of)(u_hat, 1))

    # On the lower edge of the band, a smaller a fails once û is large, and a smaller b at û = 0.
    (lower_a,), (lower_b,) = x.squares("a"), x.reals("b")
    large = (lower_a < a) & (x.sqrt(u_hat) * (x.sqrt(a) - x.sqrt(lower_a)) >= lower_b)
    x.assume(u > 0, u_hat == x.of(stated.band()[0], u=u, z=1))
    x.assume(large | ((lower_b < b) & (u_hat == 0)))
    CI = stated.radius((lower_a, lower_b), x.of)(u_hat, 1)
    yield x.decide("any smaller entry fails", error > CI)

    u, u_hat, z = stated.band_points(setting.means)
    used = abs(u_hat - u) / np.maximum(stated.radius(constants)(u_hat, z), 1e-300)
    yield compare("error, over CI", Method.GRID, used, "≤", 1, "points")
    named = [entry() for entry in claim.quote("The constants $(?,?)$ are generous")]
    yield agrees(
        "CI and band",
        (radius(u_hat, 7, 7 * z), stated.radius(None)(u_hat, z)),
        (np.vectorize(ucb_index)(7, 7 * u_hat, 7 * z), stated.index(7, 7 * u_hat, 7 * z, None)),
        (UCB().constants, named),
        (bounds.band(u, 7, 7 * z), [end(u=u, z=z) for end in stated.band()]),
    )


@checks("C9")
def good_event(claim: Claim, setting: Setting) -> Rows:
    words = r"$u_i\le1$. … size $m\le T$. … at most $?$, which is at most $?$ for $n\ge?$"
    chance, simpler, fewest = claim.quote(words)
    c = 1 if claim.is_neighbour else LEDGER["C7"].quote(r"$$u-\sqrt{?uz}")[0]()
    shares, between = [], []
    for u, (n, T) in product(np.minimum(setting.means, MAX_U), ((1, 3), (2, 10), (6, 100))):
        # n times one item's chance of ever leaving the band; a union bound over the items only.
        ever = bounds.ever_outside_band(u, T, log_term(n, T), c)[-1]
        shares.append(n * ever / chance(n=n, T=T))
        each = np.exp(bounds.log_outside_band(u, np.arange(1, T + 1), log_term(n, T), c))
        between.append(each.max() * (1 - 1e-6) <= ever <= each.sum() * (1 + 1e-6))
    yield compare("chance that G fails, over 2/(nT)", Method.TAILS, shares, "≤", 1)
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
    for m, end in product((1, 1_000), LEDGER["C7"].quote(BAND)):
        N = np.outer([0, m, m, m], np.ones(len(u)))
        u_hat = u + np.outer([0, 0.999, 1.001, 0], end(u=u, z=trace.L / m) - u)
        yield bounds.good_so_far(replace(trace, N=N, purchases=N * u_hat)), [1, 1, 0, 0]
    yield bounds.good_so_far(replace(trace, N=0 * N, purchases=0 * N), c=1e-9), 1


@checks("X4")
def conditioning(claim: Claim, setting: Setting) -> Rows:
    claim.quote(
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
def large_mean(claim: Claim, setting: Setting) -> Rows:
    tail, bound = bounds.log_upper_tail(4, 2, 93), bounds.log_simple_bound(4, 2, 93)
    words = r"""$\mu>0$ and $0\le\Delta\le1$, $\Pr[\bar x\ge(1+\Delta)\mu]\le e^{-m\mu\Delta^2/8}$.
        For $\mu=2$, $\Delta=1$ and $m=93$, the tail is $?$ and the bound is $?$"""
    digits = claim.quote(words)
    quoted = abs(np.exp([tail, bound]) - [number() for number in digits]) < 0.0005e-11
    yield compare("tail, against the bound", Method.EXACT, tail, ">", bound, log=True)
    yield always("the four digits quoted", Method.EXACT, quoted)
