"""What learning costs each policy, in dollars."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes

from ... import Result, markets, stream
from ...ui import Explorer, Frame, Seed, Slider, style
from ..shared import races
from ..shared.races import look
from .showroom import RUNS, in_millions


def _bars(ax: Axes, results: Sequence[Result], last: int) -> float:
    millions = np.array([in_millions(result).regret[:, last] for result in results])
    colours = [look(result.policy)["color"] for result in results]
    places, means = np.arange(len(results)), millions.mean(axis=1)
    ax.barh(places, means, 0.55, color=colours, alpha=0.6)
    ax.plot(millions.ravel(), places.repeat(RUNS), "|", color=style.BLACK, markersize=8)
    for row, (mean, worst) in enumerate(zip(means, millions.max(axis=1), strict=True)):
        ax.text(worst, row, f"  {mean:,.{int(mean < 100)}f}", va="center", fontsize=11)
    return millions.max()


def _draw(
    left: Axes, key: Axes, right: Axes, policies: Sequence[int], K: int, T: int, seed: int
) -> Iterator[Frame]:
    racing, market = races.picked(policies), markets.cars(K)
    beta = market.best.revenue
    for results in stream([(market, p, T) for p in racing], RUNS, seed) if racing else [[]]:
        races.key_panel(key, racing, right)
        for result in results:
            kept = 100 * (1 - result.mean / (beta * result.t))
            left.plot(result.t, kept, **look(result.policy))
        left.axhline(100, **style.TRUTH, linewidth=1)
        left.set(xscale="log", xlim=(10, T), ylim=(0, 104), xlabel="visitors so far")
        left.set(ylabel="% of the best set's revenue", title=f"Earned so far, K = {K}")
        last = races.common_checkpoint(results) if results else 0
        widest = _bars(right, results, last) if results else 0
        right.set(xlim=(0, style.ceiling(1.3 * widest)))
        right.set(xlabel="regret, millions of dollars", title="The bill for learning")
        if not results:
            yield Frame(races.nobody_races(left, key, right))
            return
        t = results[0].t[last]
        lost = "; ".join(f"{r.policy.name} {r.mean[last] / (beta * t):.1%}" for r in results)
        caption = (
            f"The best set would earn {beta * t / 1000:,.1f} million dollars from"
            f" {style.count(t, 'visitor')}. Lost, on average over {RUNS} runs: {lost}."
        )
        yield Frame(caption, t / T)


bill = Explorer(
    _draw,
    {
        "policies": races.entrants("(32, 80)", "(16, 16)", "(8, 4)", "KL", "Thompson", "Commit"),
        "K": Slider("capacity K", range(1, 31), 10),
        "T": Slider.log("visitors T", 1000, 10**7, 20_000),
        "seed": Seed(),
    },
    alt="The share of the optimal revenue that each policy has earned so far on the car market,"
    " beside bars of each policy's regret in millions of dollars.",
    presets={"Ten times the visitors": {"T": 200_000}, "Room for three": {"K": 3}},
    panels=(1.6, 1, 1.45),
    height=4.0,
    margins=(0.85, 0.4, 0.65, 0.35, 0.2),
)
