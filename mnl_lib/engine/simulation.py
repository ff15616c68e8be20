"""Run policies on markets: once, many times, across a sweep, or live for a growing picture."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, Executor, ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from tqdm import tqdm

from .. import _validate
from ..market import MixedMarket
from ..policies import NaiveUCB, Policy
from . import naive
from .own_class import SellerPolicy, SellerRun, is_seller
from .own_index import IndexPolicy
from .result import Result
from .run import SLICE, EpochRun, Job, NaiveRun, Outcome, Run

MAX_ITEMS = 100_000
MAX_SHELF = 5_000  # Filling the shelf takes O(K²) steps, during which Ctrl-C goes unseen.
MAX_T = 10**12
MAX_RUNS = 100_000
MAX_KEPT = 50_000_000  # Runs × (items + checkpoints), over all the experiments.
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

PolicyLike = Policy | Callable[..., Any]
Experiment = tuple[MixedMarket, PolicyLike, int]


def as_policy(policy: PolicyLike) -> Policy:
    """A `Policy` from whatever `simulate` takes: one as it is, an index function, or a class."""
    if isinstance(policy, Policy):
        return policy
    if is_seller(policy):
        return SellerPolicy(policy)
    if isinstance(policy, type):
        raise ValueError(f"policy must be like UCB(): write {policy.__name__}() with its brackets")
    if hasattr(policy, "offer"):
        name = type(policy).__name__
        raise ValueError(
            f"policy must be the class {name} itself, not one {name}(...), as each run needs a"
            f" fresh seller. To give it settings, pass functools.partial({name}, setting=...)"
        )
    if not callable(policy):
        raise ValueError(f"policy must be like UCB(), a function or a class; got {policy!r}")
    return IndexPolicy(policy)


def plan(
    market: MixedMarket,
    policy: PolicyLike,
    T: int,
    checkpoints: ArrayLike | None = None,
    allow_large_u: bool = False,
) -> Job:
    """Check one experiment, before any compiled code sees it."""
    if not isinstance(market, MixedMarket):
        raise ValueError(f"market must be a Market, got {market!r}")
    policy = as_policy(policy)
    T = _validate.whole("T", T, 1, MAX_T)
    _validate.whole("n, for a simulation,", market.n, 1, MAX_ITEMS)
    _validate.whole("K, for a simulation,", market.K, 1, MAX_SHELF)
    u = market.segments.max(axis=0)
    if policy.assumes_small_u and u.max() > 1 and not allow_large_u:
        raise ValueError(
            f"u[{u.argmax()}] is {u.max():g}, but {policy.name} assumes every u is at most 1: its"
            " index stops at 1, so it could never value that item fully. Pass allow_large_u=True"
            " to break the assumption on purpose."
        )
    kind: type[Run] = SellerRun if isinstance(policy, SellerPolicy) else EpochRun
    if isinstance(policy, NaiveUCB):
        kind = NaiveRun
        naive.arms(market.n, market.K)
    if checkpoints is None:  # Smooth on both a linear and a logarithmic axis.
        times = np.append(np.linspace(1, T, 120), np.geomspace(1, T, 80)).round()
    else:
        times = np.array(
            [_validate.whole("each checkpoint", t, 1, T) for t in np.ravel(checkpoints)]
        )
    return Job(market, policy, T, np.unique(np.append(times, T)).astype(np.int64), kind)


def _plan_all(
    experiments: Iterable[Experiment], runs: int, checkpoints: ArrayLike | None, allow_large_u: bool
) -> tuple[list[Job], int]:
    runs, jobs = _validate.whole("runs", runs, 1, MAX_RUNS), []
    for experiment in _validate.listing("experiments", experiments, "(market, policy, T)"):
        if not isinstance(experiment, tuple | list) or len(experiment) != 3:
            raise ValueError(f"each experiment must be (market, policy, T), got {experiment!r}")
        market, policy, T = experiment
        jobs.append(plan(market, policy, T, checkpoints, allow_large_u))
    kept = runs * sum(job.market.n + len(job.checkpoints) for job in jobs)
    _validate.whole("runs × (items + checkpoints)", kept, 0, MAX_KEPT)
    return jobs, runs


def _gather(job: Job, outcomes: list[Outcome]) -> Result:
    regret, switches, N, sold, index, offer = zip(*outcomes, strict=True)
    reached = min(map(len, regret))
    return Result(
        job.market,
        job.policy,
        job.T,
        job.checkpoints[:reached],
        np.array([curve[:reached] for curve in regret]),
        np.array([curve[:reached] for curve in switches], np.int64),
        np.array(N, np.int64),
        np.array(sold, np.int64),
        np.array(index),
        offer,
    )


def finish(run: Run, report: Callable[[int], bool] | None = None) -> Outcome:
    """Advance a run to its end, or until `report`, told of the customers served, returns False."""
    while not run.done:
        before = run.t
        run.advance()
        if report and not report(run.t - before):
            break
    return run.outcome()


def _task(job: Job, seed: int, j: int, report: Callable[[int], bool] | None) -> Outcome:
    return finish(job.start(seed, j), report)


def progress_bar(customers: int, shown: bool) -> tqdm:
    """A bar that appears only once the work has taken two seconds."""
    file = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # Jupyter paints stderr red.
    bar = partial(tqdm, total=customers, unit=" customers", unit_scale=True, leave=False, file=file)
    return bar(delay=2) if shown else bar(disable=True)


def _warm(jobs: list[Job]) -> None:
    """Compile, or load from disk, before threads race to do so and before any clock starts."""
    for job in {type(job.policy): job for job in jobs}.values():
        if not job.kind.in_python:
            job.start(0, 0).serve(1)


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
    jobs, runs = _plan_all(experiments, runs, checkpoints, allow_large_u)
    seed = _validate.whole("seed", seed, 0)
    if not isinstance(executor, Executor | None):
        raise ValueError(
            "executor must be a concurrent.futures.Executor (for Dask, client.get_executor()),"
            f" got {executor!r}"
        )
    tasks = [(job, seed, j) for job in jobs for j in range(runs)]
    abandoned, lock = threading.Event(), threading.Lock()

    def report(customers: int) -> bool:
        with lock:
            bar.update(customers)
        return not abandoned.is_set()

    with ExitStack() as stack:
        here = [task for task in tasks if task[0].kind.in_python and executor is None]
        if executor is None:
            _warm(jobs)
            executor = stack.enter_context(ThreadPoolExecutor(CORES))
        local = isinstance(executor, ThreadPoolExecutor)
        bar = stack.enter_context(progress_bar(runs * sum(job.T for job in jobs), progress))
        stack.callback(abandoned.set)
        futures = {}
        for task in sorted(set(tasks) - set(here), key=lambda task: task[2]):
            futures[task] = executor.submit(_task, *task, report if local else None)
            stack.callback(futures[task].cancel)
        # Threads do not speed up plain Python, and only this one can be interrupted inside it.
        done = {task: _task(*task, report) for task in here}
        pending = {future: job.T for (job, _, _), future in futures.items()}
        while pending:
            for future in wait(pending, 0.25, FIRST_EXCEPTION).done:
                future.result()
                customers = pending.pop(future)
                report(0 if local else customers)
        outcomes = [done.get(task) or futures[task].result() for task in tasks]
    return [_gather(job, outcomes[i * runs : (i + 1) * runs]) for i, job in enumerate(jobs)]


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
    jobs, runs = _plan_all(experiments, runs, None, allow_large_u)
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
