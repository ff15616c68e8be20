"""Why "the regret is below the bound" is a poor test, beside a test that bites."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from ... import UCB, Result, bounds, markets, stream
from ...ui import Choice, Explorer, Frame, Seed, Slider, style

HORIZONS = np.geomspace(1e3, 1e8, 60)


def _against_the_bound(ax: Axes, result: Result, K: int) -> None:
    market, T = result.market, result.T
    ax.plot(HORIZONS, bounds.regret_bound(market.n, HORIZONS), **style.THEORY, label="P7's bound")
    ax.plot(HORIZONS, market.best.revenue * HORIZONS, **style.TRUTH, label="an empty window")
    ax.axvline(T, ymax=0.74, **style.GUIDE)  # Stop short of the legend.
    regret, label = max(result.mean.max(initial=0), 1), result.policy.label
    ax.plot(T, regret, "o", color=style.RED, markersize=9, clip_on=False, label=label)
    ax.set(xscale="log", yscale="log", xlim=(1e3, 1e8), ylim=(1, 1e10), ylabel="regret")
    ax.set(xlabel="horizon T", title=f"Is regret below the bound? ({style.sizes(market.n, K)})")
    ax.set_yticks([1, 1e3, 1e6, 1e9])
    ax.legend(borderaxespad=0.2, handlelength=1.6)


def _against_optimism(ax: Axes, result: Result) -> None:
    market, index = result.market, result.index[0]
    u = bounds.utilities(market)
    low = np.flatnonzero(index < u)
    ax.plot(index, **style.UPPER_MARK, label="index ū")
    ax.plot(u, **style.TRUE_MARK, label="true u")
    ring = {"color": style.RED, "markerfacecolor": "none", "markersize": 16, "markeredgewidth": 2}
    ax.plot(low, index[low], "o", **ring, clip_on=False, label="ū < u")
    style.item_axis(ax, market.names)
    ax.set(ylim=(-0.05, 1.3), yticks=[0, 0.5, 1], ylabel="utility at the end of the run")
    ax.set(xlabel="item, most expensive first", title="Is every index at least u?")
    ax.legend(ncols=3, columnspacing=0.8, handletextpad=0.3, borderpad=0.1)


def _draw(left: Axes, right: Axes, a: float, n: int, K: int, T: int, seed: int) -> Iterator[Frame]:
    market, policy = markets.graded(n, K), UCB() if a == UCB().a else UCB(a, a)
    for (result,) in stream([(market, policy, T)], seed=seed):
        _against_the_bound(left, result, K)
        _against_optimism(right, result)
        caption = (
            f"One run. Regret {result.mean.max(initial=0):,.0f}; an empty window"
            f" {market.best.revenue * T:,.0f}; the bound {bounds.regret_bound(n, T):,.0f}."
            f" Items whose index is below u: {np.sum(result.index[0] < market.u)} of {n}."
        )
        yield Frame(caption, result.progress)


easy_test = Explorer(
    _draw,
    {
        "a": Choice("radius", {"(0.02, 0.02), not proved": 0.02, "(32, 80), as proved": 32}),
        "n": Slider("items n", range(2, 21), 10),
        "K": Slider("capacity K", range(1, 11), 4),
        "T": Slider.log("customers T", 1000, 10**8, 10**6),
        "seed": Seed(),
    },
    alt="The regret bound lies above even the regret of an empty window, while beside it several"
    " indices have fallen below the truth.",
    presets={"The proved radius": {"a": 32}, "Ten million customers": {"T": 10**7}},
    panels=(1.15, 1),
)
