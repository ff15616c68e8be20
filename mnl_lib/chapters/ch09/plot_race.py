"""The race between policies, with a place for the reader's own."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np
from matplotlib.axes import Axes

from ... import IndexPolicy, Market, Policy, Result, markets, stream
from ...engine.simulation import PolicyLike
from ...ui import Choice, Explorer, Frame, Pick, Seed, Slider, style
from ..shared.entrants import (
    ENTRANTS,
    axis_end,
    common_checkpoint,
    key_panel,
    look,
    numbers,
    picked,
    rows,
)

RUNS = 20


def favourites(n: int, K: int) -> Market:
    """Equal prices, with u = 1 on K hidden items and 1/2 on the rest."""
    market = markets.lower_bound(n, K, 1)
    u = np.roll(market.u, -market.u.argmin())  # Ties go to item 0, so it must not be a favourite.
    return Market(market.r, u / u.max(), K)


MARKETS: dict[str, Callable[[int, int], Market]] = {
    "dear is unpopular": markets.graded,
    "hidden favourites": favourites,
    "random": markets.uniform,
}


def _spread(ax: Axes, results: Sequence[Result], last: int) -> None:
    for row, result in enumerate(results):
        final, y = result.regret[:, last], row + np.linspace(-0.25, 0.25, RUNS)
        ax.plot(final, y, "o", color=look(result.policy)["color"], markersize=4, alpha=0.7)
    if min(result.regret[:, last].min() for result in results) > 10:
        ax.set_xlim(left=9)
    means = [result.mean[last] for result in results]
    ax.vlines(means, np.arange(len(means)) - 0.4, np.arange(len(means)) + 0.4, style.BLACK, lw=1.5)


def _caption(results: Sequence[Result], last: int) -> str:
    ranked = sorted(results, key=lambda result: round(result.mean[last], 6))
    scores = "; ".join(
        f"{r.policy.name} {r.mean[last]:,.0f} ± {r.stderr[last]:,.0f}" for r in ranked
    )
    return f"Mean regret of {RUNS} runs after {results[0].t[last]:,} customers: {scores}."


def _draw(
    guest: Callable[[], Sequence[Policy]],
    left: Axes,
    key: Axes,
    right: Axes,
    *,
    policies: Sequence[int],
    market: str,
    n: int,
    K: int,
    T: int,
    seed: int,
) -> Iterator[Frame]:
    field, shop = [*guest(), *picked(policies)], MARKETS[market](n, K)
    for results in stream([(shop, p, T) for p in field], RUNS, seed) if field else [[]]:
        key_panel(key, field)
        for result in results:
            style.regret_curve(left, result, **look(result.policy))
        top = axis_end(max([1, *((r.mean + 2 * r.stderr).max(initial=0) for r in results)]))
        left.set(xlim=(0, T), ylim=(-0.01 * top, top), xticks=[0, T / 2, T], ylabel="mean regret")
        left.set(xlabel="customers so far", title=f"{market.capitalize()}, {style.sizes(n, K)}")
        right.set_xscale("symlog", linthresh=1, linscale=0.5)
        right.set_xticks([0, *(10**p for p in range(1, 8, 1 if T <= 10**5 else 2))])
        right.set(xlim=(-0.5, T), ylim=rows(field), yticks=[], xlabel="regret at the end")
        right.set_title("Each run, and the mean")
        if not results:
            yield Frame("Tick at least one policy.")
            return
        last = common_checkpoint(results)
        _spread(right, results, last)
        yield Frame(_caption(results, last), results[0].t[last] / T)


def _race(guest: Callable[[], Sequence[Policy]], *rivals: str) -> Explorer:
    return Explorer(
        partial(_draw, guest),
        {
            "policies": Pick("Race:", list(ENTRANTS), numbers(*rivals)),
            "market": Choice("market", list(MARKETS)),
            "n": Slider("items n", [*range(2, 13), 15, 20, 30, 50, 70, 100], 10),
            "K": Slider("capacity K", range(1, 21), 4),
            "T": Slider.log("customers T", 1000, 10**7, 20_000),
            "seed": Seed(),
        },
        alt="Mean regret curves of several policies with error bands, beside a row of dots for"
        " each policy that shows the final regret of every run.",
        presets={
            "Too small a radius": {"policies": numbers("(8, 4)", "Tiny radius"), "T": 200_000},
            "Greedy's gamble": {
                "policies": numbers("KL", "Thompson", "Greedy"),
                "market": "hidden favourites",
                "n": 2,
                "K": 1,
            },
            "Fifty items": {"n": 50, "K": 10, "T": 50_000},
        },
        panels=(1.6, 1, 1.45),
        height=4.0,
        margins=(1.1, 0.35, 0.65, 0.35, 0.2),
    )


def race_with(policy: PolicyLike) -> Explorer:
    """The race, joined by a policy or by a function `index(N, purchases, L[, rng])`."""
    guest = policy if isinstance(policy, Policy) else IndexPolicy(policy)
    explorer = _race(lambda: [guest], "(8, 4)", "KL", "Thompson")
    # The opening picture cannot be abandoned, so plain Python gets a short and small race.
    return explorer(T=1000, n=5, K=2) if getattr(guest, "why_slow", "") else explorer


def my_policy(N: float, purchases: float, L: float) -> float:
    """The chapter's example of a reader's function."""
    if N == 0:
        return 1.0
    return min(1.0, purchases / N + 2 * np.sqrt(L / N))


race = _race(list, "(32, 80)", "(8, 4)", "KL", "Thompson", "Commit")
# Compiled when first drawn, not on import.
own_race = _race(cache(lambda: [IndexPolicy(my_policy)]), "(8, 4)", "KL", "Thompson")
