"""The race between policies, with a place for the reader's own."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from ... import Market, MixedMarket, Policy, Result, markets, stream
from ...engine import as_policy
from ...engine.simulation import PolicyLike
from ...ui import Choice, Explorer, Frame, Seed, Slider, style
from ..shared import races
from ..shared.drawing import regret_axes
from ..shared.own_market import at_most, large_u_note, money, round_unit, unit, with_market
from ..shared.races import look
from ..shared.ties import without_ties

RUNS, MOST_ITEMS = 20, 200


def favourites(n: int, K: int) -> Market:
    """Equal prices, with u = 1 on K items in the middle of the list and 1/2 on the rest."""
    first = max(n - K + 1, 0) // 2
    u = np.full(n, 0.5)
    u[first : first + K] = 1
    return without_ties(u, K)


MARKETS: dict[str, Callable[[int, int], Market]] = {
    "expensive is unpopular": markets.graded,
    "hidden favourites": favourites,
    "random": markets.uniform,
}


def _each_run(ax: Axes, results: Sequence[Result], last: int, scale: float) -> None:
    for row, result in enumerate(results):
        final, y = result.regret[:, last], row + np.linspace(-0.25, 0.25, RUNS)
        ax.plot(final, y, "o", color=look(result.policy)["color"], markersize=4, alpha=0.7)
    if min(result.regret[:, last].min() for result in results) > 10 * scale:
        ax.set_xlim(left=9 * scale)
    means = [result.mean[last] for result in results]
    ax.vlines(means, np.arange(len(means)) - 0.4, np.arange(len(means)) + 0.4, style.BLACK, lw=1.5)


def _caption(results: Sequence[Result], last: int, shop: MixedMarket) -> str:
    ranked = sorted(results, key=lambda result: round(result.mean[last] / unit(shop), 6))
    scores = "; ".join(
        f"{r.policy.name} {money(r.mean[last], shop)} ± {money(r.stderr[last], shop, 2)}"
        for r in ranked
    )
    served = style.count(results[0].t[last], "customer")
    return f"Mean regret of {RUNS} runs after {served}: {scores}.{large_u_note(shop)}"


def _draw(
    guests: Sequence[Policy], left: Axes, key: Axes, right: Axes, *,
    policies: Sequence[int], market: str | MixedMarket, n: int, K: int, T: int, seed: int,
) -> Iterator[Frame]:  # fmt: skip
    name, shop = (market, MARKETS[market](n, K)) if isinstance(market, str) else ("yours", market)
    racing, scale = [*guests, *races.picked(policies)], round_unit(shop)
    runs = stream([(shop, policy, T) for policy in racing], RUNS, seed, allow_large_u=True)
    for results in runs if racing else [[]]:
        races.key_panel(key, racing, right)
        for result in results:
            races.regret_curve(left, result)
        highest = max([scale, *((r.mean + 2 * r.stderr).max(initial=0) for r in results)])
        regret_axes(left, T, highest, ylabel="mean regret")
        left.set_title(f"Market: {name}, {style.sizes(n, K)}")
        right.set_xscale("symlog", linthresh=scale, linscale=0.5)
        step = 1 if T <= 10**5 and scale == 1 else 2
        right.set_xticks([0, *(scale * 10**p for p in range(1, 8, step))])
        right.set(xlim=(-scale / 2, T * unit(shop)), xlabel="regret at the end")
        right.set_title("Each run, and the mean")
        if not results:
            yield Frame(races.nobody_races(left, key, right))
            return
        last = races.common_checkpoint(results)
        _each_run(right, results, last, scale)
        yield Frame(_caption(results, last, shop), results[0].t[last] / T)


def _race(guests: Sequence[Policy], *rivals: str) -> Explorer:
    explorer: Explorer = Explorer(
        partial(_draw, guests),
        {
            "policies": races.entrants(*rivals),
            "market": Choice("market", list(MARKETS)),
            "n": Slider("items n", [*range(2, 13), 15, 20, 30, 50, 70, 100], 10),
            "K": Slider("capacity K", range(1, 21), 4),
            "T": Slider.log("customers T", 1000, 10**7, 20_000),
            "seed": Seed(),
        },
        alt="Mean regret curves of several policies with error bands, beside a row of dots for"
        " each policy that shows the final regret of every run.",
        presets={
            "Too small a radius": {"policies": ["(8, 4)", "Tiny radius"], "T": 200_000},
            "Greedy's gamble": {
                "policies": ["KL", "Thompson", "Greedy"],
                "market": "hidden favourites",
                "n": 2,
                "K": 1,
            },
            "Fifty items": {"n": 50, "K": 10, "T": 50_000},
        },
        cited=[{"market": name} for name in MARKETS],
        for_market=lambda market: with_market(explorer, at_most(market, MOST_ITEMS)),
        panels=(1.6, 1, 1.45),
        height=4.0,
        margins=(1.1, 0.35, 0.65, 0.35, 0.2),
    )
    return explorer


def race_with(policy: PolicyLike) -> Explorer:
    """The race, joined by a policy, a function `index(N, purchases, L[, rng])` or a class."""
    return _race([as_policy(policy)], "(8, 4)", "KL", "Thompson")


race = _race([], "(32, 80)", "(8, 4)", "KL", "Thompson", "Commit")
