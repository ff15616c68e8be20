"""One run of one policy, which can be advanced a little at a time."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .._validate import Floats, Ints
from ..assortment import best_assortment
from ..epochs import log_term
from ..market import MixedMarket
from ..policies import Policy
from . import loop
from .customers import prepare_offer
from .own_code import Prints
from .refresh import built_in
from .shelf import EPOCHS, INDEX, SOLD, new_shelf

SLICE = 0.02  # Seconds in one compiled call, during which Ctrl-C goes unseen.

Report = Callable[[int], bool]  # Is told of the customers served, and says whether to go on.


def go_on(customers: int) -> bool:
    return True


def random_bits(seed: int, *key: int) -> np.random.SFC64:
    """The stream of random numbers that belongs to a seed and a run's number."""
    return np.random.SFC64(np.random.SeedSequence(seed, spawn_key=key))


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


class Outcomes(NamedTuple):
    """The fields of a `Result` that have a row for each run."""

    regret: Floats
    switches: Floats
    N: Floats
    sold: Floats
    indices: Floats
    offers: list[tuple[int, ...]]


def by_item(tables: Floats, orders: Ints, sizes: Ints) -> tuple[Any, Any, Any, Any]:
    """N, sales, indices and offer, from each run's table, its items' order and its offer's size."""
    ordered = np.take_along_axis(tables, orders.argsort()[:, None], axis=2)
    shelves = zip(orders[:, : sizes.max(initial=0)].tolist(), sizes.tolist(), strict=True)
    offers = [tuple(sorted(order[:k])) for order, k in shelves]
    return ordered[:, EPOCHS], ordered[:, SOLD], ordered[:, INDEX], offers


class Run:
    """What all runs share: the random stream, the status and the pacing."""

    in_python = False
    report: Report = staticmethod(go_on)  # `finish` sets it.

    def __init__(self, job: Job, seed: int, j: int) -> None:
        market = job.market
        self.job = job
        self.rng = np.random.Generator(random_bits(seed, j))
        self.world = (market.r, market.segments, market.shares, market.K, market.best.revenue)
        self.status = np.zeros(1, loop.STATUS)
        self.status["gap"] = market.best.revenue  # The shelf starts empty.
        self.cumulative = np.ones(market.K + 1)
        self.curves = np.zeros((2, len(job.checkpoints)))
        self.log = np.empty((3, 0, 0))  # `record` makes room here for every epoch.
        # The fewest customers in a call: a few milliseconds' worth at the worst.
        work = market.n if job.policy.random else market.K
        self.stride = self.least_stride = 1 if self.in_python else 1 + 50_000 // work

    @property
    def t(self) -> int:
        return int(self.status["t"][0])

    @property
    def epochs(self) -> int:
        return int(self.status["epochs"][0])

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

    def outcome(self) -> Outcomes:
        """What has happened so far, as a single row."""
        curves = self.curves[:, None, : self.status["checkpoint"][0]].copy()
        return Outcomes(curves[0], curves[1], *self.records())

    def records(self) -> tuple[Any, Any, Any, Any]:
        """N, sales, indices and offer, each as a single row."""
        raise NotImplementedError


class EpochRun(Run):
    """A run of `serve`, on a table with a column for each item."""

    def __init__(self, job: Job, seed: int, j: int, refresh: Any = None) -> None:
        super().__init__(job, seed, j)
        market, policy = job.market, job.policy
        self.L = log_term(market.n, job.T)
        self.shelf = new_shelf(market.r, market.K, policy.random)
        self.table, self.items = self.shelf[:2]
        self.refresh = refresh or built_in(type(policy).index, policy.lazy)
        self.opening = iter(policy.opening(market.n, market.K, job.T))
        self.holding, self.phase_end = False, 0

    @property
    def needs_no_python(self) -> bool:
        """Can one compiled call make the whole run?"""
        job = self.job
        return not (self.in_python or job.policy.opening(job.market.n, job.market.K, job.T))

    @property
    def arguments(self) -> tuple[Any, ...]:
        """What `serve` takes between its `refresh` and its limits."""
        policy = self.job.policy
        flags = policy.random, policy.skips_draws, self.holding
        rule = (self.L, *(policy.constants or (0.0, 0.0)), *flags)
        state = self.status, self.cumulative, self.shelf
        return rule, self.world, state, (self.job.checkpoints, self.curves, self.log), self.rng

    def serve(self, last_customer: int) -> None:
        if self.epochs == self.phase_end:
            self._next_phase()
        self.call(loop.compiled_serve(), self.refresh, last_customer, self.phase_end)
        if self.done and self.log.size and self.job.policy.skips_draws:
            self._draw_skipped()

    def _draw_skipped(self) -> None:
        """Complete the log. These draws could change no offer, so they may be made afterwards."""
        cells = self.log.reshape(3, -1)[:, : self.epochs * len(self.items)]
        for first in range(0, cells.shape[1], 100_000):  # Ctrl-C is seen in between.
            part = cells[:, first : first + 100_000]
            skipped = np.isnan(part[-1])
            table = np.zeros((INDEX + 1, skipped.sum()))
            table[EPOCHS:] = part[:, skipped]
            self.refresh(table, 0, table.shape[1], self.L, 0.0, 0.0, self.rng)
            part[-1, skipped] = table[INDEX]

    def call(self, serve: Any, refresh: Any, last_customer: int, last_epoch: int) -> int:
        return serve(refresh, *self.arguments, last_customer, last_epoch)

    def bookmark(self) -> Callable[[], None]:
        """A function that takes the run back to where it stands now."""
        state = self.status, self.cumulative, *self.shelf
        arrays, draws = [array.copy() for array in state], self.rng.bit_generator.state

        def rewind() -> None:
            self.rng.bit_generator.state = draws
            for array, saved in zip(state, arrays, strict=True):
                array[:] = saved

        return rewind

    def _next_phase(self) -> None:
        """Hold the next set of the opening; after the last, commit or let the indices decide."""
        S, epochs = next(self.opening, (None, self.job.T + 1))
        self.status["opening_epochs"] = self.phase_end
        self.phase_end += epochs
        self.holding = S is not None or self.job.policy.commits
        if S is not None:
            self._offer(S)
        elif self.holding:
            market = self.job.market
            self.refresh(self.table, 0, market.n, self.L, 0.0, 0.0, self.rng)
            indices = self.table[INDEX, self.items.argsort()]
            self._offer(best_assortment(market.r, indices, market.K).items)

    def _offer(self, S: Iterable[int]) -> None:
        wanted = np.isin(self.items, list(S))
        k = int(wanted.sum())
        if k == self.status["k"][0] and wanted[:k].all():
            return
        order = np.argsort(~wanted, kind="stable")
        self.items[:], self.table[:, : len(order)] = self.items[order], self.table[:, order]
        self.status["k"] = k
        r, u, shares, _, best = self.world
        gap = best - prepare_offer(self.cumulative, r, u, shares, self.items, k)
        loop.note_new_offer(self.status[0], self.t, gap)

    def records(self) -> tuple[Any, Any, Any, Any]:
        return by_item(self.table[None], self.items[None], self.status["k"])
