"""Run policies on markets: once, many times, across a sweep, or live for a growing picture."""

import math
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, Executor, ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike
from tqdm import tqdm

from .. import _validate
from ..market import MixedMarket
from .batch import compiled_batch, whole_runs
from .plan import Experiment, PolicyLike, plan_all
from .result import Result
from .run import SLICE, EpochRun, Job, Outcomes, Report, Run, go_on

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _gather(job: Job, parts: list[Outcomes]) -> Result:
    regret, switches, N, sold, indices, offers = zip(*parts, strict=True)
    reached = min(curves.shape[1] for curves in regret)
    whole = partial(np.concatenate, dtype=np.int64, casting="unsafe")
    return Result(
        job.market,
        job.policy,
        job.T,
        job.checkpoints[:reached],
        np.concatenate([curves[:, :reached] for curves in regret]),
        whole([curves[:, :reached] for curves in switches]),
        whole(N),
        whole(sold),
        np.concatenate(indices),
        tuple(chain(*offers)),
    )


def finish(run: Run, report: Report = go_on) -> Outcomes:
    """Advance a run to its end, or until `report` says to stop."""
    run.report = report
    while not run.done:
        before = run.t
        run.advance()
        if not report(run.t - before):
            break
    return run.outcome()


def _task(job: Job, seed: int, numbers: range, report: Report = go_on) -> list[Outcomes]:
    """Make the runs with these numbers. Once one proves short, several go in each compiled call."""
    parts, seconds = [], math.inf  # What a run takes.
    while numbers and report(0):
        began, run = time.perf_counter(), job.start(seed, numbers[0])
        together = numbers[: int(SLICE / max(seconds, 1e-5))]
        if len(together) > 1 and isinstance(run, EpochRun) and run.needs_no_python:
            parts.append(whole_runs(run, seed, together))
            made = len(parts[-1].offers)
            report(made * job.T)
            cut_short = made < len(together)  # The next run must go alone.
        else:
            parts.append(finish(run, report))
            made, cut_short = 1, False
        seconds = math.inf if cut_short else (time.perf_counter() - began) / made
        numbers = numbers[made:]
    return parts


def _share_out(job: Job, runs: int) -> list[range]:
    """The runs of each task: about 4·10⁶ compiled customers' worth, evenly for every core."""
    cost = (job.T + 1000) * (job.market.n if job.policy.random else 1)
    cost *= 100 if job.kind.in_python else 1
    rounds = math.ceil(runs * cost / (4 * 10**6 * CORES))
    size = math.ceil(runs / (rounds * CORES))
    return [range(runs)[j : j + size] for j in range(0, runs, size)]


def progress_bar(customers: int, shown: bool) -> tqdm:
    """A bar that appears only once the work has taken two seconds."""
    file = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # Jupyter paints stderr red.
    bar = partial(tqdm, total=customers, unit=" customers", unit_scale=True, leave=False, file=file)
    return bar(delay=2) if shown else bar(disable=True)


def _warm(jobs: list[Job], runs: int) -> None:
    """Compile, or load from disk, before threads race to do so and before any clock starts."""
    for job in {(job.kind, type(job.policy)): job for job in jobs}.values():
        if not job.kind.in_python:
            job.start(0, 0).serve(1)
            if runs > 2:
                compiled_batch()


def sweep(
    experiments: Iterable[Experiment],
    runs: int = 1,
    seed: int = 0,
    *,
    executor: Executor | None = None,
    checkpoints: ArrayLike | None = None,
    allow_large_u: bool = False,
    progress: bool = True,
) -> list[Result]:
    """`simulate` for each (market, policy, T), with all the runs sharing the workers."""
    jobs, runs = plan_all(experiments, runs, checkpoints, allow_large_u)
    seed = _validate.whole("seed", seed, 0)
    if not isinstance(executor, Executor | None):
        raise ValueError(
            "executor must be a concurrent.futures.Executor (for Dask, client.get_executor()),"
            f" got {executor!r}"
        )
    tasks = [(job, seed, numbers) for job in jobs for numbers in _share_out(job, runs)]
    abandoned, lock = threading.Event(), threading.Lock()

    def report(customers: int) -> bool:
        with lock:
            bar.update(customers)
        return not abandoned.is_set()

    with ExitStack() as stack:
        # Threads do not speed up plain Python, and Ctrl-C reaches only this one inside it.
        sent = [task for task in tasks if executor or not task[0].kind.in_python]
        if executor is None:
            _warm(jobs, runs)
            executor = stack.enter_context(ThreadPoolExecutor(CORES))
        local = isinstance(executor, ThreadPoolExecutor)
        bar = stack.enter_context(progress_bar(runs * sum(job.T for job in jobs), progress))
        stack.callback(abandoned.set)
        futures = {}
        for task in sent:
            futures[task] = executor.submit(_task, *task, report if local else go_on)
            stack.callback(futures[task].cancel)
        done = {task: _task(*task, report) for task in tasks if task not in futures}
        pending = {future: task for task, future in futures.items()}
        while pending:
            for future in wait(pending, 0.25, FIRST_EXCEPTION).done:
                job, _, numbers = task = pending.pop(future)
                done[task] = future.result()
                report(0 if local else job.T * len(numbers))
    parts: dict[Job, list[Outcomes]] = {job: [] for job in jobs}
    for task in tasks:
        parts[task[0]] += done[task]
    return [_gather(job, parts[job]) for job in jobs]


def simulate(
    market: MixedMarket,
    policy: PolicyLike,
    T: int,
    runs: int = 1,
    seed: int = 0,
    *,
    executor: Executor | None = None,
    checkpoints: ArrayLike | None = None,
    allow_large_u: bool = False,
    progress: bool = True,
) -> Result:
    """Run a policy for exactly T customers, `runs` times. Run j depends only on (seed, j).

    The runs use every core, or else the `executor`. `allow_large_u` lets a policy that assumes
    u ≤ 1 run on a market that breaks the assumption.
    """
    return sweep(
        [(market, policy, T)],
        runs,
        seed,
        executor=executor,
        checkpoints=checkpoints,
        allow_large_u=allow_large_u,
        progress=progress,
    )[0]


def stream(
    experiments: Iterable[Experiment], runs: int = 1, seed: int = 0, *, allow_large_u: bool = False
) -> Iterator[list[Result]]:
    """`sweep`, yielding the results so far several times a second. The last ones are final.

    No work goes on between yields, so dropping the iterator abandons it.
    """
    jobs, runs = plan_all(experiments, runs, None, allow_large_u)
    seed = _validate.whole("seed", seed, 0)
    groups = [[job.start(seed, j) for j in range(runs)] for job in jobs]
    compiled: deque[Run] = deque()
    plain: deque[Run] = deque()
    for run in (run for group in groups for run in group):
        run.serve(1)
        (plain if run.in_python else compiled).append(run)

    def work(queue: deque[Run], deadline: float, seconds: float) -> None:
        share = min(SLICE, max(0.001, seconds / max(len(queue), 1) / 2))
        while time.perf_counter() < deadline:
            try:
                run = queue.popleft()
            except IndexError:
                return
            run.advance(share)
            if not run.done:
                queue.append(run)

    seconds = 0.015  # The first picture comes at once; later ones leave more time for the work.
    while True:
        deadline = time.perf_counter() + seconds
        with ThreadPoolExecutor(CORES) as pool:
            threads = [pool.submit(work, compiled, deadline, seconds * CORES) for _ in range(CORES)]
            for thread in threads:
                thread.result()
        work(plain, time.perf_counter() + seconds, seconds)
        yield [_gather(group[0].job, [run.outcome() for run in group]) for group in groups]
        if not (compiled or plain):
            return
        seconds = 0.15
