"""How many assortments there are, and what UCB1 loses by treating each as a stranger."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from ... import UCB, NaiveUCB, Policy, count_assortments, markets, stream
from ...engine.naive import MAX_ARMS
from ...ui import Explorer, Frame, Seed, Slider, style
from .drawing import regret_axes, regret_so_far
from .races import LOOKS, regret_curve

SIZES = [*range(1, 21), 25, 30, 40, 50, 70, 100]
SAMPLED_SETS = 1_000


@lru_cache(maxsize=256)
def random_gap(n: int, K: int) -> float:
    """The mean gap of a uniformly random assortment, estimated from a sample of them."""
    market, rng = markets.graded(n, K), np.random.default_rng(0)
    ways = np.array([math.comb(n, k) for k in range(1, market.K + 1)], float)
    size = 1 + rng.choice(market.K, SAMPLED_SETS, p=ways / ways.sum())
    sets = (rng.permutation(n)[:k] for k in size)
    return market.best.revenue - float(np.mean([market.revenue(S) for S in sets]))


def _count_panel(ax: Axes, n: int, K: int, T: int) -> None:
    ax.axhspan(T, 1e15, color=style.RED, alpha=0.1, linewidth=0)
    ax.text(1.15, 2e14, "more arms than customers", color=style.RED, va="top", fontsize=11)
    ax.axhline(T, **style.GUIDE)
    ax.plot(SIZES, [count_assortments(size, K) for size in SIZES], **style.TRUTH, label="arms J")
    ax.plot(SIZES, SIZES, color=style.GREEN, linestyle="--", label="unknown utilities n")
    ax.plot([n, n], [count_assortments(n, K), n], **style.TRUE_MARK, clip_on=False)
    ax.set(xscale="log", yscale="log", xlim=(1, 100), ylim=(1, 1e15), xlabel="items n")
    ax.set(yticks=[1, 1e3, 1e6, 1e9, 1e12, 1e15], ylabel="how many")
    ax.set_title(f"Arms to try ({style.sizes(n, K)})")
    ax.legend(loc=(0.02, 0.66), framealpha=0)


def _draw(left: Axes, right: Axes, n: int, K: int, T: int, seed: int) -> Iterator[Frame]:
    market, J, gap = markets.graded(n, K), count_assortments(n, K), random_gap(n, K)
    policies: list[Policy] = [UCB(), NaiveUCB()] if J <= MAX_ARMS else [UCB()]
    for results in stream([(market, policy, T) for policy in policies], seed=seed):
        _count_panel(left, n, K, T)
        right.plot([0, T], [0, gap * T], **style.GUIDE, label="a random set each time")
        for result in results:
            regret_curve(right, result)
        lost = [regret_so_far(result) for result in results]
        if J <= MAX_ARMS:
            verdict = f"naive UCB {lost[1]:,.0f}."
        else:  # Its opening round is in random order, so that much needs no simulation.
            end, naive = min(J, T), LOOKS[NaiveUCB]
            right.plot([0, end], [0, gap * end], **naive, label="Naive UCB, first round (estimate)")
            verdict = (
                f"naive UCB is not run past {MAX_ARMS:,} arms. Its first round alone would take"
                f" {end / T:.0%} of the customers and lose about {float(f'{gap * end:.2g}'):,.0f}."
            )
            lost.append(gap * end)
        regret_axes(right, T, 1.3 * max(*lost, 1))
        right.set_title(f"One run of each, T = {style.short(T)}")
        right.legend()
        caption = f"J = {style.number(J)}. Regret: MNL-UCB {lost[0]:,.0f}; {verdict}"
        yield Frame(caption, min(result.progress for result in results))


arms = Explorer(
    _draw,
    {
        "n": Slider("items n", SIZES, 15),
        "K": Slider("capacity K", range(1, 11), 4),
        "T": Slider.log("customers T", 100, 10**7, 200_000),
        "seed": Seed(),
    },
    alt="The number of assortments climbing far above the number of items, beside regret curves in"
    " which naive UCB stays close to random guessing.",
    presets={
        "Room for one": {"n": 10, "K": 1},
        "Ten items, room for four": {"n": 10, "T": 10**6},
        "A hundred items": {"n": 100, "K": 10, "T": 10**7},
    },
    cited=[{"K": 5}, {"K": 6}],
    margins=(0.9, 0.45, 0.65, 0.35, 1.25),
)
