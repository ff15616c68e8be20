"""The exercise in which the reader's policy must beat KL-UCB."""

import warnings
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from ... import KLUCB, UCB, Greedy, Result, SlowPolicyWarning, markets, simulate
from ...ui import Exercise
from ...ui.exercise import Verdict
from ...ui.trial import Endless, trial
from ..shared.bakery import SHOP
from .plot_race import favourites

T, RUNS = 20_000, 20
MARKETS = {
    "the bakery": SHOP,
    "“expensive is unpopular”": markets.graded(10, 4),
    "“hidden favourites”": favourites(10, 4),
}
TOO_BOLD = (
    "KL-UCB does at least as well. In some runs your index for an item of the best set ended below"
    " its true utility, and the item had been dropped. Leave more room for bad luck."
)
TOO_CAUTIOUS = (
    "KL-UCB does at least as well, although no run ended with a good item underrated and dropped."
    " You keep poor items on show for too long, so let their index come down sooner."
)
ENDLESS = "Your policy was still running after some seconds. Does each of its loops end?"


def _dropped_a_good_item(result: Result) -> bool:
    market: Any = result.market
    return any(
        i not in offer and index[i] < market.u[i]
        for offer, index in zip(result.offer, result.index, strict=True)
        for i in market.best.items
    )


def _rehearse(attempt: Any) -> None:
    """Run her code a little in plain Python, where an endless loop can be stopped."""
    if isinstance(attempt, type):
        simulate(SHOP, attempt, 300)
        return
    rng = np.random.default_rng(0)
    for N, u_hat, extra in product([*range(20), 100, 10_000], [0, 0.2, 1, 2], [(), (rng,)]):
        with suppress(Exception):  # The race reports errors, with their arguments.
            attempt(float(N), float(round(u_hat * N)), 10.0, *extra)


class Challenge(Exercise):
    """Judged by simulation, with the advice chosen by how the policy lost."""

    def is_blank(self, attempt: Any) -> bool:
        return super().is_blank(attempt) or trial(attempt, 1.0, 0.0, 10.0).value is ...

    def judge(self, attempt: Any) -> Verdict:
        if isinstance((rehearsal := trial(_rehearse, attempt)).error, Endless):
            return Verdict("Not yet", ENDLESS, rehearsal.line)
        scores = []
        for name, market in MARKETS.items():
            try:
                with warnings.catch_warnings(action="ignore", category=SlowPolicyWarning):
                    hers = simulate(market, attempt, T, RUNS, progress=False)
            except ValueError as error:  # It is no policy, or it failed.
                cause, _, line = str(error).partition("\n")
                return Verdict("Not yet", cause, line.strip())
            rival = simulate(market, KLUCB(), T, RUNS, progress=False)
            scores.append(f"{hers.mean[-1]:,.0f} against {rival.mean[-1]:,.0f} on {name}")
            if hers.mean[-1] >= rival.mean[-1]:
                advice = TOO_BOLD if _dropped_a_good_item(hers) else TOO_CAUTIOUS
                return Verdict("Not yet", advice, f"Mean regret {'; '.join(scores)}.")
        return Verdict("Correct", f"Mean regret {'; '.join(scores)}. {self.why}")


beat_kl = Challenge(
    None,
    "That is a win on three markets, which is less than a theorem.",
    {Greedy(): TOO_BOLD, UCB(8, 4): TOO_CAUTIOUS},
)
