"""One recorded run of MNL-UCB, with a slider for time."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import NDArray

from ... import UCB, Market, MixedMarket, radius, record
from ..._validate import Floats
from ...ui import Explorer, Seed, Slider, style
from ..shared.bakery import RADIUS, SIZES, bakery
from ..shared.drawing import outline
from ..shared.own_market import drawable, item_names, large_u_note, money, unit, with_market

STEPS, MOST_ITEMS = 100, 20
EDGE = 1.06  # Where a utility or an estimate above 1 is drawn.


class Moments(NamedTuple):
    """A run, thinned to a row for each hundredth of the horizon."""

    t: Floats
    epoch: Floats
    N: Floats
    u_hat: Floats
    lower: Floats
    u_bar: Floats
    offered: NDArray[np.bool_]
    regret: Floats
    share: Floats  # Of the customers between two rows: the part who saw each item.


@lru_cache(maxsize=64)
def moments(market: Market, T: int, constants: tuple[float, float], seed: int) -> Moments:
    trace = record(market, UCB(*constants), T, seed, allow_large_u=True)
    if not len(trace):
        raise ValueError(f"all {T:,} customers bought, so no epoch ended.{large_u_note(market)}")
    t, ends = np.linspace(0, T, STEPS + 1), np.cumsum(trace.lengths)
    epoch = np.minimum(np.searchsorted(ends, t, side="right"), len(trace) - 1)
    N, u_hat = trace.N[epoch], trace.u_hat[epoch]
    lower = np.maximum(u_hat - radius(u_hat, np.maximum(N, 1), trace.L, *constants), 0)
    regret = np.interp(t, np.r_[0, ends, T], np.r_[0, trace.regret, trace.total_regret])
    clock = np.r_[0, ends]
    seen = [np.interp(t, clock, np.r_[0, np.cumsum(on * trace.lengths)]) for on in trace.offered.T]
    share = np.diff(seen) / np.maximum(np.diff(np.minimum(t, ends[-1])), 1)
    index, offered = trace.index[epoch], trace.offered[epoch]
    return Moments(t, epoch, N, u_hat, np.minimum(lower, 1), index, offered, regret, share)


def _beliefs(ax: Axes, market: Market, run: Moments, now: int) -> None:
    n, rows, tried = market.n, np.arange(market.n), run.N[now] > 0
    on = np.flatnonzero(run.offered[now])
    style.bars(ax, 0.65, on + 0.46, on - 0.46, 1.4, color=style.OFFERED, alpha=0.16)
    interval = {"color": style.ORANGE, "alpha": 0.45, "linewidth": max(8, min(13, 100 / n))}
    arrowhead = {"marker": "<", "markersize": 10}
    ax.hlines(rows, run.lower[now], run.u_bar[now], **interval)
    ax.plot(run.u_bar[now], rows, **style.UPPER_MARK | arrowhead, label="index ū")
    estimates = np.minimum(run.u_hat[now], EDGE)[tried]
    ax.plot(estimates, rows[tried], **style.ESTIMATE_MARK | {"markersize": 11}, label="estimate û")
    ax.plot(np.minimum(market.u, EDGE), rows, **style.TRUE_MARK, label="true u")
    for i in np.flatnonzero(market.u > EDGE).tolist():
        ax.text(EDGE, i - 0.15, f"{style.number(market.u[i])} →", ha="center", size=10.5)
    for i, N in enumerate(run.N[now]):
        ax.text(1.33, i, f"{N:,.0f}", ha="right", va="center", size=10.5)
    head = -0.5 - 0.055 * n
    ax.text(1.33, head, "epochs N", ha="right", va="center", size=10.5, color=style.GREY)
    prices = [money(r, market) for r in market.r]
    names = [style.label(name, max(12 - max(map(len, prices)), 5)) for name in market.names]
    ax.set_yticks(rows, map("{} ({})".format, names, prices), size=11)
    ax.set(xlim=(-0.04, 1.35), ylim=(n - 0.45, -0.5 - 0.11 * n), xticks=np.linspace(0, 1, 5))
    ax.set(xlabel="utility")
    ax.legend(ncols=3, fontsize=10.5, columnspacing=0.7, handlelength=0.8)


def _windows(ax: Axes, market: Market, run: Moments, now: int) -> None:
    """A ribbon for each item, as thick as the share of customers who saw it."""
    for part, colour in ((slice(now, STEPS), "#e6e6e6"), (slice(0, now), style.OFFERED)):
        x = np.c_[run.t[:-1], run.t[1:]][part].ravel()
        halves = 0.42 * np.repeat(run.share[:, part], 2, axis=1)
        ribbons = [outline(x, i + h, i - h) for i, h in enumerate(halves)]
        if len(x):
            ax.add_collection(PolyCollection(ribbons, color=colour, linewidth=0))
    best = market.best.items
    names = ["★ " * (i in best) + style.label(name, 9) for i, name in enumerate(market.names)]
    ax.set_yticks(range(market.n), names, size=10.5)
    ax.set(ylim=(market.n - 0.4, -0.6), xticks=[])


def _draw(
    left: Axes, top: Axes, bottom: Axes, now: int, n: int, K: int, T: int,
    constants: tuple[float, float], seed: int, market: Market | None = None,
) -> str:  # fmt: skip
    market = market or bakery(n, K)
    run = moments(market, T, constants, seed)
    t, S = run.t[now], np.flatnonzero(run.offered[now]).tolist()
    left.set_position((0.17, 0.14, 0.365, 0.78))
    top.set_position((0.655, 0.435, 0.305, 0.485))  # Above the regret, to share its time axis.
    bottom.set_position((0.655, 0.14, 0.305, 0.275))
    _beliefs(left, market, run, now)
    left.set_title(f"Beliefs after {t:,.0f} customers")
    _windows(top, market, run, now)
    top.set_title(f"On show ({style.sizes(n, K)})")

    bottom.plot(run.t[now:], run.regret[now:], color=style.PALE)
    bottom.plot(run.t[: now + 1], run.regret[: now + 1], **style.REGRET)
    bottom.plot(t, run.regret[now], "o", color=style.RED, clip_on=False, zorder=5)
    tick = style.ceiling(max(run.regret[-1] / 2, unit(market)))
    corner = {"transform": bottom.transAxes, "va": "top", "size": 10.5, "bbox": style.BACKING}
    bottom.text(0.02, 0.97, UCB(*constants).label, **corner, zorder=4)
    bottom.set(ylim=(0, 1.3 * max(tick, run.regret[-1])), yticks=[0, tick], xticks=[0, T / 2, T])
    bottom.set(xlabel="customers so far", ylabel="regret")
    for ax in (top, bottom):
        ax.axvline(t, color=style.GREY, linewidth=1.2, clip_on=False)
        ax.set_xlim(0, T)

    optimistic = Market(market.r, run.u_bar[now], K).revenue(S)
    return (
        f"Epoch {run.epoch[now] + 1:,} shows {item_names(market, S, 12)}. Its optimistic revenue is"
        f" {money(optimistic, market)} a customer, and it earns {money(market.revenue(S), market)};"
        f" the best window (★) earns {money(market.best.revenue, market)}."
        f" Regret so far: {money(run.regret[now], market)}.{large_u_note(market)}"
    )


def _for_market(market: MixedMarket) -> Explorer:
    explorer = with_market(scrub, drawable(market, MOST_ITEMS), "The end", "No optimism")
    return replace(explorer, height=scrub.height + 0.3 * max(market.n - 12, 0))


scrub: Explorer = Explorer(
    _draw,
    {
        "now": Slider("time", range(STEPS + 1), 30, lambda now: f"{now}% of T", wide=True),
        **SIZES,
        "constants": RADIUS,
        "seed": Seed(),
    },
    alt="For each item, a confidence interval around its true utility at one moment of a run;"
    " beside it, ribbons that show when each item was in the window, above the regret curve.",
    presets={
        "Nothing learned": {"now": 2},
        "Indices fall": {"now": 10},
        "The end": {"now": 100},
        "Twelve recipes": {"now": 100, "n": 12, "T": 200_000},
        "No optimism": {"now": 100, "constants": (0, 0)},
    },
    cited=[{"now": 13}, {"now": 14}, *({"now": 100, "T": T} for T in (50_000, 200_000, 500_000))],
    for_market=_for_market,
    panels=(1, 1, 1),
    height=4.2,
)
