"""MNL-UCB against UCB1 with an arm for every assortment."""

from collections.abc import Iterator

from matplotlib.axes import Axes

from ... import UCB, NaiveUCB, Policy, Result, count_assortments, markets, stream
from ...engine.naive import MAX_ARMS
from ...ui import Explorer, Frame, Seed, Slider, style
from ..shared.drawing import regret_axes, regret_so_far

CAPACITIES = range(1, 11)


def _unknowns(ax: Axes, n: int, K: int, T: int) -> None:
    arms = [count_assortments(n, k) for k in CAPACITIES]
    dot: style.Look = {"marker": "o", "markevery": [K - 1]}
    ax.plot(CAPACITIES, arms, **style.POLICIES["NaiveUCB"], **dot, label="naive: J revenues")
    ax.plot(CAPACITIES, [n] * len(arms), **style.REGRET, **dot, label="MNL-UCB: n utilities")
    ax.axhline(T, **style.GUIDE, label="customers T")
    ax.set(yscale="log", ylim=(1, 1e17), yticks=[1, 1e3, 1e6, 1e9, 1e12], xlim=(0.6, 10.4))
    ax.set(xticks=[1, 4, 7, 10], xlabel="capacity K", ylabel="how many")
    ax.set_title("Numbers to learn")
    ax.legend()


def _caption(results: list[Result], J: int, T: int) -> str:
    scores = ", ".join(f"{regret_so_far(r):,.0f} for {r.policy.name}" for r in results)
    text = f"One run each, J = {J:,}. Regret: {scores}."
    if J > MAX_ARMS:
        text += f" Naive UCB is not run: the simulator stops at {MAX_ARMS:,} arms."
    if J >= T:
        text += f" With {T:,} customers naive UCB cannot try any arm twice."
    return text


def _draw(left: Axes, right: Axes, n: int, K: int, T: int, seed: int) -> Iterator[Frame]:
    market, J = markets.graded(n, K), count_assortments(n, K)
    policies: list[Policy] = [UCB(), NaiveUCB()] if J <= MAX_ARMS else [UCB()]
    for results in stream([(market, policy, T) for policy in policies], seed=seed):
        for result in results:
            style.regret_curve(left, result)
        if J > MAX_ARMS:
            left.plot([], [], linestyle="", label=f"Naive UCB not run: {style.short(J)} arms")
        regret_axes(left, T, 1.2 * regret_so_far(*results))
        left.set_title(f"Revenue lost ({style.sizes(n, K)})")
        left.legend()
        _unknowns(right, n, K, T)
        yield Frame(_caption(results, J, T), min(result.progress for result in results))


race = Explorer(
    _draw,
    {
        "n": Slider("items n", [*range(2, 21), 25, 30, 40, 50, 70, 100], 10),
        "K": Slider("capacity K", CAPACITIES, 4),
        "T": Slider.log("customers T", 1000, 10**8, 200_000),
        "seed": Seed(),
    },
    alt="Regret curves of MNL-UCB and naive UCB, beside the number of unknowns that each must"
    " learn as the capacity grows.",
    presets={
        "Room for one": {"K": 1},
        "A short season": {"n": 20, "K": 5, "T": 10_000},
        "A long season": {"n": 20, "K": 5, "T": 10**6},
        "Too many arms": {"n": 100, "K": 10, "T": 10**7},
    },
    panels=(3, 2),
)
