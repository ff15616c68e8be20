"""The obvious attempt: multiply the radius by a small number."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from ... import UCB, Result, markets, stream
from ...ui import Explorer, Frame, Seed, Slider, style
from ..shared.drawing import regret_axes
from ..shared.races import common_checkpoint

FACTORS = [1, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 0]
RUNS = 30


def shrunk(c: float) -> UCB:
    """MNL-UCB with c times the radius of chapter 6."""
    return UCB(UCB().a * c**2, UCB().b * c)


@lru_cache(maxsize=32)
def _finished(K: int, T: int, seed: int) -> list[Result]:
    return []


def every_factor(K: int, T: int, seed: int) -> Iterator[list[Result]]:
    """The results so far. Finished ones are kept, so that moving the factor runs nothing."""
    kept, experiments = _finished(K, T, seed), [(markets.shop(K), shrunk(c), T) for c in FACTORS]
    for results in [kept] if kept else stream(experiments, RUNS, seed):
        if all(result.progress == 1 for result in results):
            kept[:] = results
        yield results


def _each_run(ax: Axes, result: Result, c: float) -> None:
    t, regret = result.t[::-4], result.regret[:, ::-4]
    style.lines(ax, t, regret, color=style.GREY, linewidth=0.8, label="one run")
    ax.plot(result.t, result.mean, **style.REGRET, label="mean")
    regret_axes(ax, result.T, max(1.05 * regret.max(initial=0), 1))
    ax.set_title(f"Radius × {c:g}{'' if result.policy.proved else ', no proof here'}")
    ax.legend()


def _draw(left: Axes, right: Axes, c: float, K: int, T: int, seed: int) -> Iterator[Frame]:
    chosen, places = FACTORS.index(c), np.arange(len(FACTORS))
    for results in every_factor(K, T, seed):
        last = common_checkpoint(results)
        final = np.array([result.regret[:, last] for result in results])
        _each_run(left, results[chosen], c)
        style.bars(right, chosen, T, 0, color=style.PALE, alpha=0.6)
        x = places[:, None] + np.linspace(-0.25, 0.25, RUNS)
        right.plot(x.ravel(), final.ravel(), ".", color=style.GREY, markersize=4)
        right.plot(places, final.mean(axis=1), **style.REGRET, marker="o")
        right.set_yscale("symlog", linthresh=1, linscale=0.4)
        right.set(xlim=(-0.5, places[-1] + 0.5), ylim=(-0.3, T), ylabel="final regret")
        right.set_xticks(places, [f"{c:g}" for c in FACTORS], fontsize=10.5)
        right.set(xlabel="factor on the radius", title=f"Every factor (the bakery, K = {K})")
        runs, t = final[chosen], results[0].t[last]
        caption = (
            f"{RUNS} runs of {style.count(t, 'customer')} with the radius × {c:g}: mean regret"
            f" {runs.mean():,.0f}, best run {runs.min():,.0f}, worst run {runs.max():,.0f}."
        )
        yield Frame(caption, t / T)


shrink = Explorer(
    _draw,
    {
        "c": Slider("factor", FACTORS, 0.001),
        "K": Slider("capacity K", range(1, 7), 3),
        "T": Slider.log("customers T", 1000, 10**7, 20_000),
        "seed": Seed(),
    },
    alt="Thirty regret curves, some flat and some rising in straight lines, beside a U-shaped"
    " curve of mean regret against the factor on the radius.",
    presets={"As proved": {"c": 1}, "Bolder": {"c": 0.01}, "Ten times longer": {"T": 200_000}},
    panels=(1, 1.35),
    margins=(1.1, 0.15, 0.65, 0.35, 1.05),
)
