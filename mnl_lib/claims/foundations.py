"""F1 and F2: replay recorded runs from their offers and sales alone, against the statements."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import markets
from ..engine.simulation import simulate
from ..engine.trace import Trace
from ..policies import UCB
from . import stated
from .evidence import TOLERANCE, Evidence, Method, always, compare, compare_pairs, sampled
from .exact import Exact
from .ledger import Slip, checks, quote
from .setting import TWO_TASTES, Setting, Witness


def records(trace: Trace) -> tuple[Any, Any]:
    """N and the purchases before each epoch, added up afresh."""
    N, purchases = (np.cumsum(x, axis=0, dtype=float) - x for x in (trace.offered, trace.counts))
    return N, purchases


def top_score(trace: Trace) -> tuple[Any, Any]:
    """The top-K score at β = R̄(S), and β. By S2, they are equal exactly if S maximises R̄."""
    r, shown = trace.market.r, trace.offered * trace.index
    beta = stated.revenue()(ru=shown @ r, U=shown.sum(axis=1))
    scores = np.maximum((r - beta[:, None]) * trace.index, 0)
    return np.sort(scores, axis=1)[:, -trace.market.K :].sum(axis=1), beta


def offers_the_best(trace: Trace) -> Any:
    """For each epoch: has the offer at most K items, and the largest R̄?"""
    score, beta = top_score(trace)
    return (abs(score - beta) <= TOLERANCE) & (trace.offered.sum(axis=1) <= trace.market.K)


def _shown(witness: Witness) -> tuple[Any, Any]:
    """Each epoch's offer and its number of customers, the unfinished last epoch included."""
    trace, result, _ = witness
    lengths = trace.counts.sum(axis=1) + 1
    last = np.isin(range(trace.market.n), result.offer[0])
    return np.vstack([trace.offered, last]), np.append(lengths, trace.T - lengths.sum())


def _many_short_runs(setting: Setting) -> Evidence:
    """Only run 0 can be recorded. But with room for one item, any run's totals give its regret."""
    market, T = markets.graded(5, 1), 100
    result = simulate(market, UCB(0.05, 0.05), T, 40, setting.seed, progress=False)
    R, shown = stated.revenues(market, np.eye(market.n)), result.N + result.sold
    ours = [*result.regret[:, -1], *shown.sum(axis=1)]
    due = [*shown @ (R.max() - R), *[T] * len(shown)]
    return compare("many short runs, by their totals", Method.PATHWISE, ours, "=", due, "values")


@checks("F1", "The index uses ln T in place of L = ln(nT).", slip={"nT": "T"})
def algorithm(setting: Setting, slip: Slip = None) -> Iterator[Evidence]:
    quote("F1", r"at most $K$ items that maximises $\bar R$ … buys nothing. … after exactly $T$")
    errors, counted, served = [], [], []
    for trace, result, radius in setting.witnesses:
        (N, purchases), L = records(trace), stated.log_term(trace.market.n, trace.T, slip)
        index = stated.index(N, purchases, L, radius)
        worst = np.arange(len(trace)), np.round(abs(trace.index - index), 9).argmax(axis=1)
        errors.append([trace.index[worst], index[worst]])
        same = (
            (trace.N == N) & (trace.purchases == purchases) & (trace.counts * ~trace.offered == 0)
        )
        same &= np.isclose(trace.u_hat * N, purchases) & np.isclose(trace.L, L)
        counted += [same.all(axis=1), result.N[0] == trace.offered.sum(axis=0)]
        served.append((result.sold[0].sum() + len(trace), trace.T))  # One walks away each epoch.
    used, index = np.concatenate(errors, axis=1)
    yield compare("index, against its formula", Method.PATHWISE, used, "=", index, "epochs")
    yield always("N, û and L are as stated", Method.PATHWISE, np.concatenate(counted), "records")
    best = np.concatenate([offers_the_best(trace) for trace, _, _ in setting.witnesses])
    yield always("the offer maximises R̄", Method.PATHWISE, best, "epochs")
    yield compare_pairs("customers served, against T", Method.PATHWISE, served, "=", "runs")


@checks("F2", "The regret is measured against 0.999 β∗.", slip={r"\beta": r"0.999\beta"})
def regret(setting: Setting, slip: Slip = None) -> Iterator[Evidence]:
    [loss] = quote("F2", "is the sum of $?$ over the customers", slip, R="R(S_t)")
    shops = [*setting.shops, Exact(TWO_TASTES)]
    pairs = [(shop.market.best.revenue, float(shop.best)) for shop in shops]
    yield compare_pairs("β∗, against trying every set", Method.EXACT, pairs, "=", "markets")

    reported: list[Any] = []
    recorded: list[Any] = []
    sales = []
    for witness in setting.witnesses:
        (trace, result, _), (offered, lengths) = witness, _shown(witness)
        market, R = trace.market, stated.revenues(trace.market, offered)
        best = stated.revenues(market, np.isin(range(market.n), market.best.items))
        total = np.cumsum(lengths * loss(beta_star=best, R=R))
        expected = np.interp(result.t, np.r_[0, lengths.cumsum()], np.r_[0, total])
        reported += [[result.regret[0], expected], [[trace.total_regret], total[-1:]]]
        reported += [[result.switches[0, -1:], [np.diff(offered, axis=0).any(axis=1).sum()]]]
        reported += [[result.mean, sum(result.regret) / len(result.regret)]]
        recorded += [[trace.lengths, lengths[:-1]], [trace.revenues, R[:-1]]]
        recorded += [[trace.regret, total[:-1]]]
        visits = lengths[:, None] / (1 + offered @ market.segments.T) * market.shares
        due = ((offered.T @ visits) * market.segments.T).sum(axis=1)
        sales.append([result.sold[0] / trace.T, due / trace.T, np.full(market.n, trace.T)])
    for what, parts in (
        ("regret and changes of set", reported),
        ("a trace's E, R and regret", recorded),
    ):
        ours, replayed = np.concatenate(parts, axis=1)
        yield compare(f"{what}, replayed", Method.PATHWISE, ours, "=", replayed, "values")
    yield _many_short_runs(setting)
    shares, chances, sizes = np.concatenate(sales, axis=1)
    what, customers = (
        "an item's share, against its chance",
        sum(w.trace.T for w in setting.witnesses),
    )
    yield sampled(what, shares, chances, sizes, customers, "customers", variance=1 / 4)
