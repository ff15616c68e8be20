"""UCB1 with every assortment as an arm of its own: the attempt that MNL-UCB improves on."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from .._jit import hot
from .._validate import Floats, Ints
from ..assortment import all_assortments
from .customers import choose, prepare_offer
from .loop import note_checkpoint, note_new_offer
from .run import Job, Run
from .tournament import Tree, highest, new_tournament, replace

MAX_ARMS = 200_000


@lru_cache(maxsize=4)
def arms(n: int, K: int) -> tuple[Ints, Ints]:
    """Every non-empty assortment, as padded rows, and their sizes."""
    sets = list(all_assortments(n, K, MAX_ARMS))[1:]
    return np.array([S + (0,) * (K - len(S)) for S in sets]), np.array([len(S) for S in sets])


@hot
def serve_naively(
    world: tuple[Floats, Floats, Floats, int, float],
    state: tuple[Any, Ints, Ints, Floats, Floats, Floats, Tree, Floats],
    checkpoints: Ints,
    curves: Floats,
    rng: np.random.Generator,
    arm: int,
    last_customer: int,
) -> int:
    """Serve customers, going on from `arm`, and return the arm offered last.

    An arm's index, mean + √(2 ln t / pulls), is a line in x = −√(2 ln t), so a tournament of
    lines finds the largest in O(log J).
    """
    r, u, shares, _, best = world
    statuses, sets, sizes, pulls, rewards, sold, tree, cumulative = state
    status, unit = statuses[0], 1e-300
    for price in r:
        unit = max(unit, price)
    for t in range(status["t"], last_customer):
        x = -math.sqrt(2 * math.log(t + 1))
        previous, arm = arm, t if t < len(sets) else highest(tree, x)
        if arm != previous:
            note_new_offer(
                status, t, best - prepare_offer(cumulative, r, u, shares, sets[arm], sizes[arm])
            )
        bought = choose(cumulative, sizes[arm], rng.random())
        if bought >= 0:
            sold[sets[arm, bought]] += 1
            rewards[arm] += r[sets[arm, bought]] / unit
        pulls[arm] += 1
        replace(tree, (arm, arm, rewards[arm] / pulls[arm], 1 / math.sqrt(pulls[arm])), x)
        note_checkpoint(status, t + 1, checkpoints, curves)
    status["t"] = last_customer
    return arm


class NaiveRun(Run):
    def __init__(self, job: Job, seed: int, j: int) -> None:
        super().__init__(job, seed, j)
        sets, sizes = arms(job.market.n, job.market.K)
        order = self.rng.permutation(len(sets))  # So that no item gains from its number.
        self.sets, self.sizes, self.arm = sets[order], sizes[order], -1
        self.sold = np.zeros(job.market.n)
        pulls, rewards = np.zeros((2, len(sets)))
        record = (pulls, rewards, self.sold, new_tournament(len(sets)))
        self.state = (self.status, self.sets, self.sizes, *record, self.cumulative)

    def serve(self, last_customer: int) -> None:
        checkpoints = self.job.checkpoints
        self.arm = serve_naively(
            self.world, self.state, checkpoints, self.curves, self.rng, self.arm, last_customer
        )

    def records(self) -> tuple[Any, Any, Any, Any]:
        offer = tuple(self.sets[self.arm, : self.sizes[self.arm]].tolist()) if self.t else ()
        nothing = np.zeros((1, len(self.sold)))
        return nothing, np.array([self.sold]), nothing, [offer]
