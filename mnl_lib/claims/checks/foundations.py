"""F1 and F2: replay recorded runs from their offers and sales alone, against the statements."""

from typing import Any

import numpy as np

from ... import markets
from ...engine.result import Result
from ...engine.simulation import simulate
from ...engine.trace import Trace
from ...policies import UCB
from ..evidence import Evidence, Method, Rows, always, compare, equal, sampled
from ..ledger import Claim, checks
from ..setting import TWO_TASTES, Setting
from ..shops import Shop
from . import _definitions as stated
from ._runs import offers_the_best, records


def _shown(trace: Trace, result: Result) -> tuple[Any, Any]:
    """Each epoch's offer and its number of customers, the unfinished last epoch included."""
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


@checks("F1")
def algorithm(claim: Claim, setting: Setting) -> Rows:
    claim.quote(r"at most $K$ items that maximises $\bar R$ … buys nothing. … after exactly $T$")
    [log_term], indices, counted, best, served = claim.quote("Put $L=?$"), [], [], [], []
    for trace, result, radius in setting.witnesses:
        (N, purchases), L = records(trace), log_term(n=trace.market.n, T=trace.T)
        index = stated.index(N, purchases, L, radius)
        worst = np.arange(len(trace)), np.round(abs(trace.index - index), 9).argmax(axis=1)
        indices.append([trace.index[worst], index[worst]])
        same = (trace.N == N) & (trace.purchases == purchases)
        same &= np.isclose(trace.u_hat * N, purchases) & np.isclose(trace.L, L)
        same &= trace.offered | (trace.counts == 0)
        counted += [same.all(axis=1), result.N[0] == trace.offered.sum(axis=0)]
        best.append(offers_the_best(trace))
        served.append((result.sold[0].sum() + len(trace), trace.T))  # One walks away each epoch.
    used, index = np.hstack(indices)
    yield compare("index, against its formula", Method.PATHWISE, used, "=", index, "epochs")
    yield always("N, û and L are as stated", Method.PATHWISE, np.hstack(counted), "records")
    yield always("the offer maximises R̄", Method.PATHWISE, np.hstack(best), "epochs")
    yield equal("customers served, against T", Method.PATHWISE, served, "runs")


@checks("F2")
def regret(claim: Claim, setting: Setting) -> Rows:
    [loss] = claim.quote("is the sum of $?$ over the customers", R="R(S_t)")
    shops = [*setting.shops, Shop(TWO_TASTES)]
    pairs = [(shop.market.best.revenue, float(shop.best)) for shop in shops]
    yield equal("β∗, against trying every set", Method.EXACT, pairs, "markets")

    reported, recorded, sales = [], [], []
    for trace, result, _ in setting.witnesses:
        market, (offered, lengths) = trace.market, _shown(trace, result)
        R = stated.revenues(market, offered)
        best = stated.revenues(market, np.isin(range(market.n), market.best.items))
        total = np.cumsum(lengths * loss(beta_star=best, R=R))
        so_far = np.interp(result.t, np.r_[0, lengths.cumsum()], np.r_[0, total])
        changes = np.diff(offered, axis=0).any(axis=1).sum()
        reported += [
            (result.regret[0], so_far),
            (trace.total_regret, total[-1]),
            (result.switches[0, -1], changes),
            (result.mean, sum(result.regret) / len(result.regret)),
        ]
        recorded += [(trace.lengths, lengths[:-1]), (trace.revenues, R[:-1])]
        recorded += [(trace.regret, total[:-1])]
        visits = lengths[:, None] / (1 + offered @ market.segments.T) * market.shares
        due = ((offered.T @ visits) * market.segments.T).sum(axis=1)
        sales.append([result.sold[0] / trace.T, due / trace.T, np.full(market.n, trace.T)])
    yield equal("regret and changes of set, replayed", Method.PATHWISE, reported, "values")
    yield equal("a trace's E, R and regret, replayed", Method.PATHWISE, recorded, "values")
    yield _many_short_runs(setting)
    shares, chances, sizes = np.hstack(sales)
    what = "an item's share, against its chance"
    customers = sum(trace.T for trace, _, _ in setting.witnesses)
    yield sampled(what, shares, chances, sizes, customers, "customers", variance=1 / 4)
