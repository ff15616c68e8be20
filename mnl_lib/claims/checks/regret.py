"""Checks of the regret theorem, step by step: P1 to P7."""

from fractions import Fraction
from operator import attrgetter
from typing import Any

import numpy as np

from ... import bounds, markets
from ...assortment import best_assortment
from ...bounds import optimistic_revenue, over_offer, utilities
from ...engine.simulation import simulate
from ...engine.trace import Trace
from ...epochs import estimate, log_term
from ...indices import ucb_index
from ...market import NO_PURCHASE, Market
from ...policies import UCB, Greedy
from ..algebra import Algebra
from ..evidence import Method, Rows, agrees, compare, grid
from ..latex import Formula
from ..ledger import LEDGER, Claim, checks
from ..setting import Setting, leading
from ..shops import Epoch, Items, Shop
from . import _definitions as stated
from ._runs import Given, narrow, on_epochs, optimistic, top_score

IN_RANGE = r"all $r_i,u_i\in[0,1]$"
TERMS = {
    "R": r"R(S_\ell)",
    "R_bar": r"\bar R(S_\ell)",
    "ru": r"\sum_{i\in S_\ell}r_iu_i",
    "radii": r"\sum_{i\in S_\ell}\mathrm{CI}_i",
    "excess": r"\sum_{i\in S_\ell}(\bar u_i-u_i)",
    "total": r"\sum_{\ell\le M}U_\ell",
}
# From P4: the width, its A and B, and the width of an untried item.
WIDTH = r"$\bar u_i-u_i\le?$, with $A=?$ and $B=?$. While $N_i=0$, $\bar u_i-u_i\le?$"
# From P6: the bound for one item, and the bound after Cauchy–Schwarz.
SUMS = rf"{IN_RANGE} … \sum_{{\ell\le M}}D_\ell\le\sum_{{i=1}}^n[?]\le?.\end"


def _terms(setting: Setting) -> dict[Trace, dict[str, Any]]:
    """The terms of P2 and P3, for each epoch of each recorded run."""
    terms, CI = {}, stated.radius(setting.radius)
    for trace in setting.traces():
        u = utilities(trace.market)
        terms[trace] = {
            "U": trace.offered @ u,
            "ru": trace.offered @ (trace.market.r * u),
            "R": trace.revenues,
            "R_bar": optimistic_revenue(trace),
            "beta_star": trace.market.best.revenue,
            "K": trace.market.K,
            "radii": over_offer(trace, CI(trace.u_hat, trace.L / np.maximum(trace.N, 1))),
            "excess": over_offer(trace, trace.index - u),
        }
    return terms


def _sides(terms: dict[Trace, Any], left: Formula, right: Formula) -> dict[Trace, Any]:
    return {trace: (left(**values), right(**values)) for trace, values in terms.items()}


def _any_epoch() -> tuple[Algebra, dict[str, Any]]:
    """The same terms as unknowns, on G. Each sum is one unknown, which covers every K at once."""
    x = Algebra()
    U, ru, excess, gain, radii = x.reals("U", "Σru", "Σ(ū − u)", "Σr(ū − u)", "ΣCI")
    # With r in [0, 1] and, by (*), 0 ≤ ū − u ≤ (û + CI) − (û − CI) for each item:
    x.assume(ru >= 0, ru <= U, gain >= 0, gain <= excess, excess <= radii + radii)
    R, R_bar = (x.of(stated.revenue(), ru=ru + k * gain, U=U + k * excess) for k in (0, 1))
    return x, {"U": U, "ru": ru, "R": R, "R_bar": R_bar, "radii": radii, "excess": excess}


def _good_and_tried(setting: Setting) -> Given:
    return lambda trace: setting.good(trace) & (over_offer(trace, trace.N == 0) == 0)


@checks("P1")
def optimism(claim: Claim, setting: Setting) -> Rows:
    claim.quote(r"If $\bar u_i\ge u_i$ … then $\bar R(S_\ell)\ge\beta^*$. … every $u_i\le1$,")
    traces = setting.traces(Greedy() if claim.is_neighbour else None)
    R_bar = {trace: optimistic_revenue(trace) for trace in traces}
    yield optimistic(traces, setting.good)
    sides = {t: (top_score(t)[0], R_bar[t]) for t in traces}
    yield on_epochs("top-K score, against R̄(S)", sides, "=")
    revenues = {t: (R_bar[t], t.market.best.revenue) for t in traces}
    yield on_epochs("R̄(S), against β∗", revenues, "≥", setting.good)


@checks("P2")
def epoch_revenue(claim: Claim, setting: Setting) -> Rows:
    left, middle, floor = claim.quote(rf"{IN_RANGE} … $N_i\ge1$, $$?=?\ge?.$$", **TERMS)
    x, unknowns = _any_epoch()
    a, b, c = (x.of(side, **unknowns) for side in (left, middle, floor))
    yield x.decide("the claim, from 0 ≤ ū − u ≤ 2CI", (a == b) & (b >= c))
    yield x.sharp(b >= x.of(floor, **unknowns | {"radii": 0.99 * unknowns["radii"]}))
    terms, tried = _terms(setting), _good_and_tried(setting)
    yield on_epochs("(1+U)R, against Σ ru", _sides(terms, left, middle), "=")
    yield on_epochs("(1+U)R, against its floor", _sides(terms, left, floor), "≥", tried)


@checks("P3")
def epoch_regret(claim: Claim, setting: Setting) -> Rows:
    words = rf"""{IN_RANGE}, and let $D_\ell=?$ … Always $?\le D_\ell\le?$. On $G$, $D_\ell\le?$,
        which is at most $?$ once … $N_i\ge1$"""
    D, zero, K, excess, radii = claim.quote(words, **TERMS)
    x, unknowns = _any_epoch()
    [unknowns["beta_star"]] = x.reals("β∗")
    x.assume(unknowns["beta_star"] <= unknowns["R_bar"])
    a, b, c = (x.of(side, **unknowns) for side in (D, excess, radii))
    yield x.decide("both bounds on G, from R̄(S) ≥ β∗", (a <= b) & (b <= c))
    yield x.sharp(a <= 0.99 * b, b <= 0.99 * c)

    terms, tried = _terms(setting), _good_and_tried(setting)
    yield on_epochs("0, against D", _sides(terms, zero, D), "≤")
    yield on_epochs("D, against K", _sides(terms, D, K), "≤")
    yield on_epochs("D, against Σ(ū − u)", _sides(terms, D, excess), "≤", setting.good)
    yield on_epochs("Σ(ū − u), against 2ΣCI", _sides(terms, excess, radii), "≤", tried)
    yield agrees("D", *((bounds.epoch_regret(trace), D(**terms[trace])) for trace in terms))


@checks("P4")
def width(claim: Claim, setting: Setting) -> Rows:
    [root] = claim.quote(r"$N_i\ge1$ and $z=L/N_i$ has $\sqrt{\hat u_i}\le?$")
    formula, A, B, untried = claim.quote(WIDTH)
    x, u, u_hat = stated.inside_the_band()
    excess = u_hat + stated.radius(setting.radius, x.of)(u_hat, 1) - u
    bound, most = x.of(formula, u=u, z=1, A=x.of(A), B=x.of(B)), x.of(root, u=u, z=1)
    yield x.decide("both bounds, from (∗∗)", (x.sqrt(u_hat) <= most) & (excess <= bound))
    root_less = x.sqrt(u_hat) <= 0.99 * most
    width_less = u_hat + stated.radius(None, x.of)(u_hat, 1) - u <= 0.99 * bound
    yield x.sharp(root_less | (u > 0), width_less | (u > 0), width_less | (u < 10**8))

    u, u_hat, z = stated.band_points(setting.means)
    bound = formula(u=u, z=z, A=A(), B=B())
    used = (u_hat + stated.radius(setting.radius)(u_hat, z) - u) / bound
    yield compare("û + CI − u, over the width", Method.GRID, used, "≤", 1, "points")
    N = np.array([[1], [7]])
    yield agrees("width", (bounds.width(u, N, N * z), bound), (bounds.width(1, 0, 1), untried()))
    yield narrow(setting.traces(), A(), B(), setting.good)


@checks("P5")
def customers_to_epochs(claim: Claim, setting: Setting) -> Rows:
    words = r"""$D_\ell=?$, $$\mathrm{Reg}_T=\mathbb E\sum_{\ell\le M}D_\ell\qquad\text{and}\qquad
        \mathbb E\sum_{\ell\le M}?=T.$$"""
    D, length = claim.quote(words, **TERMS)
    market, T = setting.market or Market([1, 0.875, 0.75], [0.25, 1, 0.5], 2), 6
    shop = Shop(leading(market, 3, min(market.K, 2)))

    def policy(past: list[Epoch]) -> Items:
        """MNL-UCB with a radius so small that it adapts within six customers."""
        records = [
            (sum(i in e.S for e in past), sum(e.bought.count(i) for e in past))
            for i in range(shop.n)
        ]
        upper = [ucb_index(*record, log_term(shop.n, T), 0.05, 0.05) for record in records]
        return best_assortment(shop.market.r, upper, shop.K).items

    paths = shop.paths(T, policy)
    regret = by_epoch = customers = Fraction(0)
    for chance, epochs in paths:
        for epoch in epochs:
            regret += chance * epoch.length * (shop.best - shop.R[epoch.S])
            if epoch.completed or claim.is_neighbour:
                terms = {"U": shop.U(epoch.S), "R": shop.R[epoch.S], "beta_star": shop.best}
                by_epoch += chance * D.exact(**terms)
                customers += chance * length.exact(**terms)
    for what, left, right in (("E ΣD, against Reg", by_epoch, regret), ("E Σ(1+U)", customers, T)):
        yield compare(what, Method.FRACTIONS, left, "=", right, "paths")._replace(tested=len(paths))


@checks("P6")
def the_sum(claim: Claim, setting: Setting) -> Rows:
    one_item, all_items = claim.quote(SUMS, **TERMS)
    _, A, B, _ = LEDGER["P4"].quote(WIDTH)

    # The tightest history offers one item in every epoch, for a very long time.
    u, N = grid([0, 1e-9, 1e-3, 1], [1, 2, 10, 10**3, 10**5])
    widths = [
        bounds.width(u_i, np.arange(N_i + 1), 1e-3).sum() for u_i, N_i in zip(u, N, strict=True)
    ]
    used = widths / one_item(u=u, N=N + 1, L=1e-3, T=N + 1, A=A(), B=B())
    yield compare("one item's widths, over their bound", Method.GRID, used, "≤", 1, "points")

    def rungs(trace: Trace) -> bounds.Ladder:
        """The ladder of the proof, with each rung taken from the statements."""
        u, n = utilities(trace.market), trace.market.n
        N, known = trace.N + trace.offered, {"L": trace.L, "T": trace.T, "A": A(), "B": B()}
        return bounds.Ladder(
            regret=trace.regret,
            expected=bounds.epoch_regret(trace).cumsum(),
            optimism=(trace.offered * (trace.index - u)).sum(axis=1).cumsum(),
            widths=(trace.offered * bounds.width(u, trace.N, trace.L)).sum(axis=1).cumsum(),
            by_item=one_item(u=u, N=N, **known).sum(axis=1),
            cauchy_schwarz=all_items(n=n, total=N @ u, **known),
            theorem=np.full(len(trace), bounds.regret_bound(n, trace.T)),
        )

    ladders = {trace: rungs(trace) for trace in setting.traces()}
    for what, low, high in (
        ("ΣD, against the widths", "expected", "widths"),
        ("widths, against sum by item", "widths", "by_item"),
        ("that, against Cauchy–Schwarz", "by_item", "cauchy_schwarz"),
    ):
        sides = {t: attrgetter(low, high)(ladder) for t, ladder in ladders.items()}
        yield on_epochs(what, sides, "≤", setting.good)
    yield agrees("ladder", *(np.array([bounds.ladder(t), ladders[t]])[..., ::100] for t in ladders))


@checks("P7")
def theorem(claim: Claim, setting: Setting) -> Rows:
    words = rf"$n,K\ge1$, $T\ge2$, $L=?$ and {IN_RANGE}. … $$\mathrm{{Reg}}_T\le?.$$"
    L, bound = claim.quote(words)
    _, A, B, _ = LEDGER["P4"].quote(WIDTH)
    _, all_items = LEDGER["P6"].quote(SUMS, **TERMS)
    n, T = grid([1, 2, 10, 1_000], np.geomspace(2, 1e12, 40).round())
    # On G: P6, with ΣU ≤ T from P5. Off G: at most K ≤ n in each of T epochs, with C9's chance.
    on = all_items(n=n, T=T, L=stated.log_term(n, T), total=T, A=A(), B=B())
    off = n * T * LEDGER["C9"].quote("with probability at most $?$")[0](n=n, T=T)
    claimed = bound(n=n, T=T, L=L(n=n, T=T))
    ratio = (on + off) / claimed
    yield compare("what P6 gives, over the bound", Method.GRID, ratio, "≤", 1, "points")
    least = 2 * A() / np.ceil(2 * A())  # Only 2A is rounded up, to a whole number.
    yield compare("the same, from below", Method.GRID, ratio, "≥", least, "points")
    yield agrees("bound", (bounds.regret_bound(n, T), claimed))

    market, T = setting.market or markets.graded(10, 4), 10**6
    result = simulate(
        market, setting.policy, T, 4, setting.seed, allow_large_u=True, progress=False
    )
    claimed = bound(n=market.n, T=T, L=L(n=market.n, T=T))
    yield compare("regret at T = 10⁶", Method.SAMPLED, result.regret[:, -1], "≤", claimed, "runs")


@checks("X6")
def given_the_good_event(claim: Claim, setting: Setting) -> Rows:
    def inside(m: int, total: int) -> bool:
        low, high = bounds.band(1, m, log_term(1, 2))
        return low <= estimate(m, total) <= high

    words = r"$n=1$, $u=1$ and $T=2$. … $X_1\le?$ and $X_1+X_2\le?$, … of $X_1$ is $?<1$"
    first, both, quoted = (number.exact() for number in claim.quote(words))
    good = [(x, y) for x in range(40) for y in range(40) if inside(1, x) and inside(2, x + y)]
    chance = {(x, y): Fraction(1, 2 ** (x + y + 2)) for x, y in good}
    mean = sum(x * p for (x, _), p in chance.items()) / sum(chance.values())
    yield compare("u − mean count, given G", Method.FRACTIONS, 1 - mean, "=", 1 - quoted)
    limits = [max(x for x, _ in good), max(x + y for x, y in good)]
    yield compare("the largest counts in G", Method.FRACTIONS, limits, "=", [first, both], "values")
    yield compare("against no bias", Method.FRACTIONS, 1 - mean, ">", 0)


@checks("X7")
def every_assortment(claim: Claim, setting: Setting) -> Rows:
    low, high = claim.quote(r"$r=u=(1,0)$, $K=2$ and $\bar u=(1,1)$. … $\bar R(S)=?<?=R(S)$")
    truth, belief = Market([1, 0], [1, 0], 2), Market([1, 0], [1, 1], 2)
    R_bar, R = belief.revenue([0, 1]), truth.revenue([0, 1])
    found, quoted = [R_bar, R, truth.best.revenue], [low(), high(), high()]
    yield compare("R̄(S), R(S) and β∗", Method.EXACT, found, "=", quoted, "values")
    yield compare("R̄(S), against R(S)", Method.EXACT, R_bar, "<", R)


@checks("X8")
def last_epoch(claim: Claim, setting: Setting) -> Rows:
    shop = Shop(Market([1, 1], [1, 1], 2))
    words = r"$u_i\le1$, … than $K+1$. Take $n=K=T=2$ and $r=u=(1,1)$, … is $?>3$. … tends to $?$"
    quoted, limit = claim.quote(words)
    rest = 1 / shop.chances((0, 1))[NO_PURCHASE]  # An unfinished epoch has no memory.
    mean = sum(p * (e[-1].length + (not e[-1].completed) * rest) for p, e in shop.paths(T=2))
    yield compare("mean length of the last epoch", Method.FRACTIONS, mean, "=", quoted.exact())
    yield compare("against K + 1", Method.FRACTIONS, mean, ">", shop.K + 1)
    length = np.arange(1, 200)
    weight = length * stated.geometric(length - 1, 2)  # Its chance to contain a given customer.
    mean = weight @ length / weight.sum()
    yield compare("the mean as T grows", Method.EXACT, mean, "=", limit(U=2))


@checks("X9")
def wald(claim: Claim, setting: Setting) -> Rows:
    shop = Shop(Market([1, 1], [1, 1], 2))
    earlier = [(p, epoch) for p, epochs in shop.paths(T=2) for epoch in epochs[:-1]]
    left = sum(p * shop.U(epoch.S) for p, epoch in earlier)
    right = sum(p * epoch.length for p, epoch in earlier)
    words = r"""$1+U_\ell$, … $n=K=T=2$ and $r=u=(1,1)$, … left side is $?$ and the right side is
        $?$. The index $\ell^*-1$"""
    quoted = [side.exact() for side in claim.quote(words)]
    yield compare("the two sides", Method.FRACTIONS, [left, right], "=", quoted, "values")
    yield compare("left, against right", Method.FRACTIONS, left, ">", right)


@checks("X10")
def one_item(claim: Claim, setting: Setting) -> Rows:
    claim.quote("With $n=1$ the regret is 0")
    regret = [
        simulate(Market([1], [0.5], 1), UCB(), T, seed=setting.seed, progress=False).mean[-1]
        for T in (10**2, 10**4, 10**6)
    ]
    yield compare("regret with n = 1, up to T = 10⁶", Method.PATHWISE, regret, "=", 0, "runs")
