"""Runs of a reader's index function: in plain Python, or compiled with Python as the judge."""

import pickle
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._validate import Floats
from . import loop
from .own_index import IndexPolicy
from .run import SLICE, EpochRun, Job
from .shelf import EPOCHS, INDEX, SOLD
from .snapshot import snapshot

PATIENCE = 5  # Seconds of computing for one index.


def _in_python(policy: IndexPolicy, function: Any) -> Callable[..., int]:
    """The refresh loop that asks Python for each index."""

    def refresh(
        table: Floats, first: int, stop: int, L: float, a: float, b: float, rng: Any
    ) -> int:
        part = table[:, first:stop]
        records = zip(part[EPOCHS].tolist(), part[SOLD].tolist(), strict=True)
        part[INDEX] = [policy.ask(function, N, sold, L, rng) for N, sold in records]
        return -1

    return refresh


class PlainIndexRun(EpochRun):
    in_python = True

    def __init__(self, job: Job, seed: int, j: int) -> None:
        assert isinstance(job.policy, IndexPolicy)
        self.policy = job.policy
        # A copy for each run, so that whatever it keeps stays in that run.
        super().__init__(job, seed, j, _in_python(self.policy, snapshot(self.policy.function)))

    def serve(self, last_customer: int) -> None:
        rewind = self.bookmark()
        for _ in range(3):  # It may have been another thread that drew, so try again.
            before = _shared_randomness()
            with self.job.prints.limited():
                self.call(loop.serve, self.refresh, last_customer, self.job.T)
            if _shared_randomness() == before:
                return
            rewind()
        raise self.policy.unseeded()


class CompiledIndexRun(EpochRun):
    def __init__(self, job: Job, seed: int, j: int) -> None:
        assert isinstance(job.policy, IndexPolicy)
        super().__init__(job, seed, j, job.policy.compiled()[1])
        self.judge = _in_python(job.policy, partial(self._patiently, job.policy.function))
        self.stride = self.least_stride = 1  # Her loops may be long.
        self.doubts = self.python_until = 0

    def serve(self, last_customer: int) -> None:
        if self.epochs < self.python_until:
            self.call(loop.serve, self.judge, last_customer, self.python_until)
            return
        rewind = self.bookmark() if self.job.policy.random else None
        serve = partial(self.call, loop.compiled_serve(), self.refresh, last_customer)
        if serve(self.job.T) >= 0:
            # Python takes over, for longer each time. Epochs decide this, and never the pacing.
            doubted, self.doubts = self.epochs, self.doubts + 1
            self.python_until = doubted + self.doubts
            if rewind:  # Python must be given the draws that the compiled code has used up.
                rewind()
                serve(doubted)

    def _patiently(self, function: Any, *arguments: Any) -> Any:
        """Ask Python, which may never answer, in a thread that Ctrl-C cannot reach."""
        began, before = time.thread_time(), sys.gettrace()

        def watch(*_: Any) -> Any:
            spent = time.thread_time() - began
            if spent > PATIENCE or (spent > SLICE and not self.report(0)):
                raise TimeoutError(f"no answer after {PATIENCE} seconds. Does a loop never end?")
            return watch

        sys.settrace(watch)
        try:
            return function(*arguments)
        finally:
            sys.settrace(before)


def _shared_randomness() -> bytes:
    """The state of the generators behind `random` and `np.random`, which no seed here controls."""
    return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002
