"""One run of one policy, which can be advanced a little at a time."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from .._validate import Floats, Ints
from ..assortment import best_assortment
from ..epochs import estimate, log_term
from ..market import MixedMarket
from ..policies import Policy
from . import loop, naive
from .customers import lay_out
from .own_code import PolicyError, Prints
from .own_index import IndexPolicy
from .refresh import MAX_INDEX, built_in
from .shelf import EPOCHS, INDEX, REVENUE, SOLD
from .tournament import new_tournament

SLICE = 0.02  # Seconds in one compiled call, during which Ctrl-C goes unseen.


def random_stream(seed: int, *key: int) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=key)))


@dataclass(frozen=True, eq=False)
class Job:
    """A checked request for runs."""

    market: MixedMarket
    policy: Policy
    T: int
    checkpoints: Ints
    kind: type["Run"]
    prints: Prints = field(default_factory=Prints)

    def start(self, seed: int, j: int) -> "Run":
        return self.kind(self, seed, j)


class Outcome(NamedTuple):
    regret: Floats
    switches: Floats
    N: Floats
    sold: Floats
    upper: Floats
    offer: tuple[int, ...]


class Run:
    """What all runs share: the random stream, the clock and the pacing."""

    in_python = False

    def __init__(self, job: Job, seed: int, j: int) -> None:
        market = job.market
        self.job = job
        self.rng = random_stream(seed, j)
        self.world = (market.r, market.segments, market.shares, market.K, market.best.revenue)
        self.clock = np.zeros(1, loop.CLOCK)
        self.clock["gap"] = market.best.revenue  # The shelf starts empty.
        self.edges = np.ones(market.K + 1)
        self.curves = np.zeros((2, len(job.checkpoints)))
        self.log = np.empty((3, 0, 0))  # `record` makes room here for every epoch.
        # The fewest customers in a call: a few milliseconds' worth at the worst.
        work = market.n if job.policy.random else market.K
        self.stride = self.least_stride = 1 if self.in_python else 1 + 50_000 // work

    @property
    def t(self) -> int:
        return int(self.clock["t"][0])

    @property
    def done(self) -> bool:
        return self.t == self.job.T

    def advance(self, seconds: float = SLICE) -> None:
        """Serve customers for about this long. Where it pauses has no effect on the outcome."""
        deadline = time.perf_counter() + seconds
        while not self.done:
            began, first = time.perf_counter(), self.t
            self.serve(min(first + self.stride, self.job.T))
            now = time.perf_counter()
            fitting = (self.t - first) * min(seconds, SLICE) / max(now - began, 1e-6)
            self.stride = max(self.least_stride, min(16 * self.stride, int(fitting / 2)))
            if now >= deadline:
                return

    def serve(self, last_customer: int) -> None:
        raise NotImplementedError

    def outcome(self) -> Outcome:
        raise NotImplementedError

    def curves_so_far(self) -> tuple[Floats, Floats]:
        regret, switches = self.curves[:, : self.clock["checkpoint"][0]].copy()
        return regret, switches


class EpochRun(Run):
    def __init__(self, job: Job, seed: int, j: int) -> None:
        super().__init__(job, seed, j)
        market, policy = job.market, job.policy
        self.L = log_term(market.n, job.T)
        self.table = np.zeros((4, market.n))
        self.table[REVENUE] = market.r / (market.r.max() or 1.0)
        self.items = np.arange(market.n, dtype=np.int64)
        self.tree = new_tournament(market.n)
        self.own = policy if isinstance(policy, IndexPolicy) else None
        self.refresh = (
            self.own.refresher() if self.own else built_in(type(policy).index, policy.lazy)
        )
        if hasattr(self.refresh, "py_func"):
            self.loop = loop.compiled_serve()
        else:
            self.loop, self.stride, self.least_stride = loop.serve, 1, 1
        self.opening = iter(policy.opening(market.n, market.K, job.T))
        self.holding, self.phase_end = False, 0

    def serve(self, last_customer: int) -> None:
        policy = self.job.policy
        if self.clock["epochs"][0] == self.phase_end:
            self._next_phase()
        rule = (self.L, *(policy.constants or (0.0, 0.0)), policy.random, self.holding)
        state = (self.clock, self.table, self.items, self.tree, self.edges)
        output = (self.job.checkpoints, self.curves, self.log)
        try:
            faulty = self.loop(
                self.refresh,
                rule,
                self.world,
                state,
                output,
                self.rng,
                last_customer,
                self.phase_end,
            )
        except Exception as error:
            if self.own:
                self.own.explain_failure(self.table, self.L)
            raise PolicyError(f"{policy.name} raised {type(error).__name__}: {error}") from error
        if faulty >= 0:
            _, N, purchases, value = self.table[:, faulty]
            raise PolicyError(
                f"{policy.name}(N={N:.0f}, purchases={purchases:.0f}, L={self.L:.3g}) returned"
                f" {value}; an index must be a number from 0 to {MAX_INDEX:g}."
            )
        if self.own and self.done:  # An `if` can hide the NaN of compiled `math`.
            self.own.explain_failure(self.table[:, : self.clock["k"][0]], self.L)

    def _next_phase(self) -> None:
        """Hold the next set of the opening; after the last, commit or let the indices decide."""
        S, epochs = next(self.opening, (None, self.job.T + 1))
        self.clock["opening"] = self.phase_end
        self.phase_end += epochs
        self.holding = S is not None or self.job.policy.commits
        if S is not None:
            self._offer(S)
        elif self.holding:
            self.table[INDEX] = estimate(np.maximum(self.table[EPOCHS], 1), self.table[SOLD])
            market = self.job.market
            self._offer(best_assortment(market.r, self._by_item(INDEX), market.K).items)

    def _offer(self, S: Iterable[int]) -> None:
        wanted = np.isin(self.items, list(S))
        k = int(wanted.sum())
        if k == self.clock["k"][0] and wanted[:k].all():
            return
        order = np.argsort(~wanted, kind="stable")
        self.items[:], self.table[:], self.clock["k"] = self.items[order], self.table[:, order], k
        r, u, shares, _, best = self.world
        gap = best - lay_out(self.edges, r, u, shares, self.items, k)
        loop.change_offer(self.clock[0], self.t, gap)

    def _by_item(self, row: int) -> Floats:
        return self.table[row, np.argsort(self.items)]

    def outcome(self) -> Outcome:
        offer = tuple(sorted(self.items[: self.clock["k"][0]].tolist()))
        N, sold, upper = (self._by_item(row) for row in (EPOCHS, SOLD, INDEX))
        return Outcome(*self.curves_so_far(), N, sold, upper, offer)


class NaiveRun(Run):
    def __init__(self, job: Job, seed: int, j: int) -> None:
        super().__init__(job, seed, j)
        sets, sizes = naive.arms(job.market.n, job.market.K)
        order = self.rng.permutation(len(sets))  # So that no item gains from its number.
        self.sets, self.sizes, self.arm = sets[order], sizes[order], -1
        self.sold = np.zeros(job.market.n)
        pulls, rewards = np.zeros((2, len(sets)))
        record = (pulls, rewards, self.sold, new_tournament(len(sets)))
        self.state = (self.clock, self.sets, self.sizes, *record, self.edges)

    def serve(self, last_customer: int) -> None:
        checkpoints = self.job.checkpoints
        self.arm = naive.serve_naively(
            self.world, self.state, checkpoints, self.curves, self.rng, self.arm, last_customer
        )

    def outcome(self) -> Outcome:
        offer = tuple(self.sets[self.arm, : self.sizes[self.arm]].tolist()) if self.t else ()
        nothing = np.zeros_like(self.sold)
        return Outcome(*self.curves_so_far(), nothing, self.sold.copy(), nothing, offer)
