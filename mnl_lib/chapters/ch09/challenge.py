"""The exercise in which the reader's policy must beat KL-UCB."""

from collections.abc import Callable
from typing import Any

from ... import KLUCB, IndexPolicy, PolicyError, Result, markets, sweep
from ...indices import greedy_index, ucb_index
from ...ui import Exercise
from ...ui.exercise import UNTOUCHED, Verdict
from .plot_race import favourites

T, RUNS = 20_000, 20
TOO_BOLD = (
    "KL-UCB has less regret. In some runs your index for an item of the best set ended below its"
    " true utility, and the item had been dropped. Leave more room for bad luck."
)
TOO_CAUTIOUS = (
    "KL-UCB has less regret, although no lost race ended with a good item written off. Your index"
    " keeps poor items on show for too long, so let it come down sooner."
)


def wrote_off_a_good_item(result: Result) -> bool:
    market: Any = result.market
    return any(
        i not in offer and index[i] < market.u[i]
        for offer, index in zip(result.offer, result.index, strict=True)
        for i in market.best.items
    )


class Challenge(Exercise):
    """Judged by simulation, with the advice chosen by how the policy lost."""

    def check(self, attempt: Callable[..., float]) -> Verdict:
        if self.is_blank(attempt):
            return UNTOUCHED
        if not callable(attempt):
            return Verdict("Not yet", "Pass the function itself, without calling it.")
        shops = [markets.shop(), markets.graded(10, 4), favourites(10, 4)]
        try:
            policy = IndexPolicy(attempt)
            if policy.why_slow:
                return Verdict("Not yet", "This race is too long for a policy in plain Python.")
            mine, rival = (
                sweep([(shop, p, T) for shop in shops], RUNS, progress=False)
                for p in (policy, KLUCB())
            )
        except PolicyError as error:
            return Verdict("Not yet", str(error))
        pairs = list(zip(mine, rival, strict=True))
        if lost := [own for own, other in pairs if own.mean[-1] >= other.mean[-1]]:
            bold = any(map(wrote_off_a_good_item, lost))
            return Verdict("Not yet", TOO_BOLD if bold else TOO_CAUTIOUS)
        scores = ", ".join(f"{a.mean[-1]:,.0f} against {b.mean[-1]:,.0f}" for a, b in pairs)
        return Verdict("Correct", f"Mean regret {scores}. {self.why}")

    def is_blank(self, attempt: Any) -> bool:
        try:
            return super().is_blank(attempt) or attempt(1.0, 0.0, 10.0) is ...
        except Exception:
            return False  # A random policy takes four arguments; `check` reports real faults.


def _timid(N: float, purchases: float, L: float) -> float:
    return ucb_index(N, purchases, L, 8, 4)


beat_kl = Challenge(
    None,
    "That is a win on three markets, which is less than a theorem.",
    {greedy_index: TOO_BOLD, _timid: TOO_CAUTIOUS},
)
