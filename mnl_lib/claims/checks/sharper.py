"""Checks of the sharper policies, B1 to B3."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ... import bounds
from ..._validate import Floats
from ...engine.trace import Trace
from ...epochs import divergence
from ...indices import kl_index
from ...policies import KLUCB, UCB, LazyUCB
from ..algebra import Algebra
from ..evidence import TOLERANCE, Method, Rows, agrees, always, compare, grid, proof_gives, tails
from ..latex import Formula
from ..ledger import LEDGER, Claim, checks
from ..setting import SHARES, SHOP_SIZES, SIZES, Setting
from . import _definitions as stated
from ._runs import narrow, offers_the_best, on_epochs, optimistic, records


def _ends(u: Floats, level: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest x with d(x, u) ≤ level, by bisection."""
    inside, outside = np.array([u, u]), np.array([0 * u, 10 * (1 + u) * (1 + level)])
    for _ in range(100):
        middle = (inside + outside) / 2
        within = divergence(middle, u) <= level
        inside, outside = np.where(within, middle, inside), np.where(within, outside, middle)
    return inside[0], inside[1]


def _level(claim: Claim) -> Formula:
    """B1: the most that m·d(û, u) may be, on its event."""
    return claim.quote(r"we have $md(\hat u,u)\le?$ for every item and every $m\le T$")[0]


def _least_radius() -> tuple[float, float]:
    a, b = LEDGER["B1"].quote(r"with $a\ge?$ and $b\ge?$ is valid")
    return a(), b()


def _event_points(setting: Setting) -> tuple[Floats, Floats, Floats, Floats]:
    """Points (u, û, m, L) across the event of B1, ends included."""
    u, L, m, place = grid(setting.means, np.log(SHOP_SIZES), SIZES, SHARES[::4])
    low, high = _ends(u, _level(LEDGER["B1"])(L=L) / m)
    return u, low + place * (high - low), m, L


def _on_runs(traces: list[Trace], as_stated: Callable[[Trace], Any], A: float, B: float) -> Rows:
    """The runs are those of the stated policy, and its index is optimistic and narrow."""

    @cache
    def event_so_far(trace: Trace) -> Any:
        u = np.maximum(bounds.utilities(trace.market), 1e-300)
        inside = trace.N * divergence(trace.u_hat, u) <= _level(LEDGER["B1"])(L=trace.L)
        return np.logical_and.accumulate(inside.all(axis=1))

    right = np.concatenate([as_stated(t).all(axis=1) & offers_the_best(t) for t in traces])
    yield always("index and offer as stated", Method.PATHWISE, right, "epochs")
    yield optimistic(traces, event_so_far)
    yield narrow(traces, A, B, event_so_far)


def _has_index(trace: Trace, N: Any, purchases: Any) -> Any:
    return abs(trace.index - stated.index(N, purchases, trace.L, _least_radius())) < TOLERANCE


@checks("B1")
def smaller_radius(claim: Claim, setting: Setting) -> Rows:
    words = r"""$r_i,u_i\in[0,1]$, … at most $?$, … $z=L/m$, $$\lvert\sqrt{\hat u}-\sqrt u\rvert\le?
        \qquad\text{and}\qquad\lvert\hat u-u\rvert\le?.$$"""
    chance, roots, error = claim.quote(words)
    words = r"by at most $?$, where $A=?$ and $B=?$, and $\mathrm{Reg}_T\le?$"
    width, A, B, bound = claim.quote(words)
    level, least = _level(claim), _least_radius()
    u, size, m = grid(setting.means, SHOP_SIZES, SIZES)
    low, high = _ends(u, level(L=np.log(size)) / m)
    below, above = bounds.log_lower_tail(low, u, m, True), bounds.log_upper_tail(high, u, m, True)
    share = np.log(chance(n=2, T=size / 2) / size)  # Of each of the nT pairs of an item and an m.
    yield tails("chance of failing at one m", np.logaddexp(below, above), share)
    yield proof_gives(np.log(2) - level(L=np.log(size)) - share, "C1 and C2")

    x = Algebra()  # Every term scales with z, so z is the unit.
    u, u_hat = x.squares("u/z", "û/z")
    [floor], known = LEDGER["C3"].quote(r"$d(x,\mu)\ge?$"), {"u": u, "u_hat": u_hat, "z": 1}
    x.assume(u > 0, x.of(floor, x=u_hat, mu=u) <= x.of(level, L=1))
    (a,), (b,) = x.squares("a"), x.reals("b")
    x.assume(a >= least[0], b >= least[1])
    excess = u_hat + stated.radius((a, b), x.of)(u_hat, 1) - u
    within = excess <= x.of(width, A=x.of(A, a=a, b=b), B=x.of(B, a=a, b=b), **known)

    def near(share: float) -> tuple[Any, Any]:
        return (
            abs(x.sqrt(u_hat) - x.sqrt(u)) <= share * x.of(roots, **known),
            abs(u_hat - u) <= share * x.of(error, **known),
        )

    every_step = near(1)[0] & near(1)[1] & (excess >= 0) & within
    yield x.decide("from C3 to the width, for all (a, b)", every_step)
    yield x.sharp(near(0.99)[0], near(0.99)[1] | (u_hat > 0), near(0.99)[1] | (u < 10**6))

    u, u_hat, m, L = _event_points(setting)
    used = abs(u_hat - u) / error(u=u, u_hat=u_hat, z=L / m)
    yield compare("error, over its bound", Method.GRID, used, "≤", 1, "points")

    pairs: list[Any] = []
    n, T = grid([1, 10], [2, 1e9])
    for a, b in least, (50, 7):
        ours, constants = bounds.width_constants(a, b), {"A": A(a=a, b=b), "B": B(a=a, b=b)}
        regret = bound(n=n, T=T, L=stated.log_term(n, T), **constants)
        pairs += [(ours, [*constants.values()]), (bounds.regret_bound(n, T, *ours), regret)]
    proved = [UCB(*least - np.array(cut)).proved for cut in ((0, 0), (1e-6, 0), (0, 1e-6))]
    yield agrees("A, B and bound", *pairs, (proved, [1, 0, 0]))
    traces, ours = setting.traces(UCB(*least)), bounds.width_constants(*least)
    yield from _on_runs(traces, lambda trace: _has_index(trace, *records(trace)), *ours)


@checks("B2")
def kl(claim: Claim, setting: Setting) -> Rows:
    words = r"""$r_i,u_i\in[0,1]$. … is 1 while $N=0$, and then the largest $q\le1$ such that
        $q\le\hat u$ or $Nd(\hat u,q)\le?$. … radius $(a,b)=(?,?)$"""
    level, a, b = claim.quote(words)

    def is_largest(q: Any, N: Any, purchases: Any, L: Any) -> Any:
        u_hat = purchases / np.maximum(N, 1)
        room = 1 - N * divergence(u_hat, np.maximum(q, 1e-300)) / level(L=L)
        at_one = (q == 1) & ((u_hat >= 1) | (room >= 0))
        return at_one | ((u_hat < q) & (q <= 1) & (abs(room) < 1e-6))

    u, u_hat, m, L = _event_points(setting)
    index = np.vectorize(kl_index)(m, m * u_hat, L)
    largest = is_largest(index, m, m * u_hat, L)
    yield always("the index is the largest q", Method.GRID, largest, "points")
    wider = stated.index(m, m * u_hat, L, (a(), b()))
    moved = index < 1 - TOLERANCE  # Or rounding would decide which points are counted.
    for what, relation, other in (("u", "≥", u), ("the radius index", "≤", wider)):
        what = f"KL index, against {what}"
        yield compare(what, Method.GRID, index, relation, other, "points", counts=moved)

    (A, B), (n, T) = bounds.width_constants(a(), b()), grid([1, 10], [2, 1e9])
    claimed = claim.quote(r"$\mathrm{Reg}_T\le?$")[0](n=n, T=T, L=stated.log_term(n, T))
    ratio = bounds.regret_bound(n, T, A, np.ceil(B)) / claimed
    yield compare("B1's bound, B rounded up, over this", Method.GRID, ratio, "=", 1, "points")
    traces = setting.traces(KLUCB())
    yield from _on_runs(traces, lambda t: is_largest(t.index, *records(t), t.L), A, B)


@checks("B3")
def few_changes(claim: Claim, setting: Setting) -> Rows:
    words = "a power of two. … least $N_i/2$ counts, … with $?$ and $?$ in … at most $?$ times"
    (A, B, most), least, lazy = claim.quote(words), _least_radius(), not claim.is_neighbour

    def changes(trace: Trace) -> tuple[Any, Any]:
        changed = np.diff(trace.offered, axis=0, prepend=trace.offered[:1]).any(axis=1)
        return np.cumsum(changed), most(n=trace.market.n, T=trace.T)

    def as_stated(trace: Trace) -> Any:
        """The index is that of the last epoch at which N was 0 or a power of two."""
        N, purchases = records(trace)
        renewed = (np.frexp(N)[0] <= 0.5) | (not lazy)
        return _has_index(trace, *(np.maximum.accumulate(x * renewed) for x in (N, purchases)))

    traces = setting.traces(LazyUCB(*least) if lazy else UCB(*least))
    yield on_epochs("changes of assortment", {t: changes(t) for t in traces}, "≤")
    root, linear = bounds.width_constants(*least)
    constants, T = (A(A=root), B(B=linear)), 2 ** np.arange(1, 12)
    renewals = np.cumsum([LazyUCB().renews(N, T[-1]) for N in range(1, T[-1] + 1)])[T - 1]
    halved = bounds.width(SHARES, 1, 1, root, linear), bounds.width(SHARES, 2, 1, *constants)
    yield agrees("width at N/2, renewals", halved, (3 * renewals, most(n=3, T=T)))
    yield from _on_runs(traces, as_stated, *constants)
