"""Two sellers who believe their estimates: greedy at once, explore-then-commit after a trial."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from ... import ExploreThenCommit, Greedy, Result, stream
from ...ui import Explorer, Frame, Seed, Slider, style
from ..shared.bakery import SHOP
from ..shared.drawing import regret_so_far, time_axis

RUNS = 30


def _each_run(ax: Axes, result: Result, title: str) -> None:
    wrong = np.array([SHOP.best.items != S for S in result.offer])
    for kept, colour, width, words in [
        (wrong, style.RED, 1.2, "on a wrong window"),
        (~wrong, style.GREEN, 3, "on the best window"),
    ]:
        look: style.Look = {"color": colour, "linewidth": width, "alpha": 0.6}
        style.lines(ax, result.t, result.regret[kept], **look, label=f"{kept.sum()} {words}")
    time_axis(ax, result.T)
    ax.set(ylabel="regret", title=title)
    ax.legend(title=result.policy.label, title_fontsize=10.5, alignment="left")


def _draw(left: Axes, right: Axes, m: int, T: int, seed: int) -> Iterator[Frame]:
    experiments = [(SHOP, Greedy(), T), (SHOP, ExploreThenCommit(m), T)]
    for greedy, commit in stream(experiments, RUNS, seed):
        _each_run(left, greedy, "Believe it at once")
        _each_run(right, commit, f"Believe it after m = {m:,}")
        # After a very short trial the losses are as large as greedy's, and need the same scale.
        magnified = commit.regret.max(initial=0) < 0.14 * T
        left.set_ylim(-0.006 * T, 0.6 * T)
        right.set_ylim(*np.divide(left.get_ylim(), 4 if magnified else 1))
        scale = "The right panel is magnified four times." if magnified else "The scales are equal."
        yield Frame(
            f"Mean regret of {RUNS} runs: greedy {regret_so_far(greedy):,.0f}, explore then commit"
            f" {regret_so_far(commit):,.0f}. {scale}",
            min(greedy.progress, commit.progress),
        )


trusting = Explorer(
    _draw,
    {
        "m": Slider.log("refusals a trial m", 1, 5000, 10),
        "T": Slider.log("customers T", 100, 10**6, 10_000),
        "seed": Seed(),
    },
    alt="Two fans of regret curves. Nearly all of greedy's are rising straight lines; those of"
    " explore then commit either go flat or rise for ever.",
    presets={"A fair trial": {"m": 100}, "A very long trial": {"m": 1000}},
)
