"""The whole proof as a ladder, on one recorded run."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ... import UCB, Market, MixedMarket, bounds, record
from ..._validate import Floats
from ...ui import Explorer, Seed, Slider, style
from ..shared.bakery import SIZES, bakery
from ..shared.drawing import log_spaced
from ..shared.own_market import drawable, large_u_note, money, round_unit, unit, with_market
from .plot_chain_of_bounds import disappointment
from .plot_proof_map import ON_AVERAGE, ON_G


class Rung(NamedTuple):
    formula: str
    reason: str
    colour: str
    step: str

    @property
    def pathwise(self) -> bool:
        return "average" not in self.reason


RUNGS = (
    Rung("this run's regret", "", style.RED, "The sum of β* − R(S) over the customers."),
    Rung("Σ D", "P5, on average", style.RED, "Each completed epoch is charged its mean regret."),
    Rung("Σ (1+U)(R̄ − R)", "P1, on G", style.ORANGE, "The optimum β* becomes the optimistic R̄."),
    Rung("Σ Σ (ū − u)", "P2, P3, on G", style.BLUE, "Revenue errors become utility errors."),
    Rung("Σ Σ widths", "P4, on G", style.PURPLE, "Each error becomes the worst that G allows."),
    Rung("item by item", "P6, every run", style.PURPLE, "Each item's widths are summed."),
    Rung("Cauchy–Schwarz", "P6, every run", style.PURPLE, "The items share the sales equally."),
    Rung("the theorem", "P7, on average", style.BLACK, "ΣU becomes T, and 2A becomes 20."),
)
MOST_ITEMS = 200
MOST_RECORDED = 10**7  # n·T, since a recorded run keeps n numbers for every epoch.


class Climb(NamedTuple):
    t: Floats
    heights: Floats  # A row for each rung, a column for each time.
    good: bool


@lru_cache(maxsize=64)
def climb(market: Market, T: int, seed: int) -> Climb:
    trace = record(market, UCB(), T, seed)
    if not len(trace):
        raise ValueError(f"all {T:,} customers bought, so no epoch ended; raise T")
    regret, expected, *rest = bounds.ladder(trace)
    shown = log_spaced(len(trace), 120) - 1
    rungs = [regret, expected, np.cumsum(disappointment(trace)), *rest]
    t, heights = np.cumsum(trace.lengths)[shown], np.array([rung[shown] for rung in rungs])
    # The customers of an unfinished last epoch count in the regret, and in no other rung.
    heights = np.c_[heights, np.r_[trace.total_regret, heights[1:, -1]]]
    return Climb(np.r_[t, T], heights, bool(bounds.good_so_far(trace)[-1]))


def _factor(low: float, high: float, market: Market) -> str:
    if money(low, market) == "0":
        return "from 0"
    return f"×{high / low:,.{2 if high < 9.9 * low else 0}f}"


def _limits(market: Market, T: int) -> tuple[float, float, Floats]:
    """The ends of the axis of revenue, and its ticks."""
    scale = round_unit(market)
    highest = bounds.regret_bound(market.n, T) * unit(market) / scale
    hundreds = max(3, np.ceil(np.log10(highest) / 2))
    return scale / 10, scale * 100**hundreds, scale * 100 ** np.arange(hundreds + 1)


def _bars(ax: Axes, values: Floats, market: Market, T: int) -> None:
    """Each rung as a bar: pale up to the rung below, and dark for what this step adds."""
    lowest, highest, ticks = _limits(market, T)
    rows, ends = np.arange(len(values)), np.maximum(values, lowest)
    starts, span = np.r_[lowest, ends[:-1]], (rows + 0.36, rows - 0.36)
    pale = [ON_G if rung.pathwise else ON_AVERAGE for rung in RUNGS]
    dark = [rung.colour for rung in RUNGS]
    style.bars(ax, (lowest + starts) / 2, *span, starts - lowest, color=pale)
    style.bars(ax, (starts + ends) / 2, *span, ends - starts, color=dark, linewidth=1.5)

    column = {"transform": ax.get_yaxis_transform(), "ha": "right", "va": "center"}
    for k, value in enumerate(values):
        ax.text(1.22, k, money(value, market), **column, size=11.5)
        if k:
            ax.text(1.25 * lowest, k, RUNGS[k].reason, va="center", size=10.5)
            ax.text(1.44, k, _factor(values[k - 1], value, market), **column, weight="bold")
    head = len(RUNGS) - 0.25
    ax.text(1.22, head, "height", **column, size=10.5, color=style.GREY)
    ax.text(1.44, head, "slack", **column, size=10.5, color=style.GREY)
    trivial, name = T * unit(market), "T " if unit(market) == 1 else "T × highest price "
    ax.axvline(trivial, **style.GUIDE)
    ax.text(trivial, head, name, size=11, color=style.GREY, ha="right", va="center")
    labels = [f"{rung.formula}  {k}" for k, rung in enumerate(RUNGS)]
    ax.set_yticks(range(len(RUNGS)), labels, size=11.5)
    ax.set(xscale="log", xlim=(lowest, max(highest, trivial)), xticks=ticks)
    ax.set(ylim=(-0.6, len(RUNGS) + 0.05), xlabel="revenue, after all T customers")


def _draw(
    left: Axes, right: Axes, rung: int, n: int, K: int, T: int, seed: int,
    market: Market | None = None,
) -> str:  # fmt: skip
    market = market or bakery(n, K)
    run = climb(market, T, seed)
    values = run.heights[:, -1]
    _bars(left, values[: rung + 1], market, T)
    left.set_title(f"The ladder ({style.sizes(n, K)}, T = {T:,})")

    lowest, highest, ticks = _limits(market, T)
    curves = np.maximum(run.heights[: rung + 1], lowest)
    for k, curve in enumerate(curves):
        dashes = "-" if RUNGS[k].pathwise else "--"
        right.plot(run.t, curve, dashes, color=RUNGS[k].colour, lw=3 if k == rung else 1.5)
    if rung:
        right.fill_between(run.t, *curves[-2:], color=RUNGS[rung].colour, alpha=0.2, linewidth=0)
    right.set(xlim=(0, T), xticks=[0, T], yscale="log", yticks=ticks)
    right.set_ylim(min(100 * lowest, curves[0, -1] / 2), highest)
    right.set(xlabel="customers so far", title="As the run goes on")

    text = f"Rung {rung}: {money(values[rung], market)}. {RUNGS[rung].step}"
    if rung and money(values[0], market) != "0":
        text += f" In all, {_factor(values[0], values[rung], market)} this run's regret."
    return f"{text} The band (∗∗) {'held before every epoch' if run.good else 'was left'}."


def _for_market(market: MixedMarket) -> Explorer:
    explorer = with_market(ladder, drawable(market, MOST_ITEMS), "Start at the bottom")
    if reason := large_u_note(market):
        raise ValueError(f"the proof does not cover this market.{reason} ch06.scrub can show it.")
    horizons = [T for T in SIZES["T"].values if market.n * T <= MOST_RECORDED]
    T = Slider(SIZES["T"].label, horizons, min(horizons[-1], SIZES["T"].default))
    return replace(explorer, controls={**explorer.controls, "T": T})


ladder: Explorer = Explorer(
    _draw,
    {"rung": Slider("climb to rung", range(len(RUNGS)), len(RUNGS) - 1), **SIZES, "seed": Seed()},
    alt="Eight bars on a logarithmic scale rise from one run's regret to the theorem's bound. Each"
    " is marked with its claim and the factor it gives away.",
    presets={
        "Start at the bottom": {"rung": 0},
        "The price of optimism": {"rung": 2},
        "A short run": {"T": 2000},
        "A long run": {"T": 500_000},
    },
    cited=[*({"rung": k} for k in range(len(RUNGS))), *({"seed": seed} for seed in (1, 2, 3))],
    for_market=_for_market,
    panels=(3.7, 1.9),
    height=4.2,
    margins=(1.75, 0.45, 0.6, 0.35, 2.35),
)
