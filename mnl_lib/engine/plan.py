"""Check a request for runs, before any compiled code sees it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _validate
from ..market import MixedMarket
from ..policies import NaiveUCB, Policy
from ..seller import Seller
from .naive import NaiveRun, arms
from .own_class import SellerPolicy, SellerRun, is_rewritten, is_seller
from .own_index import IndexPolicy
from .own_index_runs import CompiledIndexRun, PlainIndexRun
from .run import EpochRun, Job, Run

MAX_ITEMS = 100_000
MAX_SHELF = 5_000  # Filling the shelf takes O(K²) steps, during which Ctrl-C goes unseen.
MAX_T = 10**12
MAX_RUNS = 100_000
MAX_KEPT = 50_000_000  # Runs × (items + checkpoints), over all the experiments.

PolicyLike = Policy | Callable[..., Any]
Experiment = tuple[MixedMarket, PolicyLike, int]


def as_policy(policy: PolicyLike) -> Policy:
    """A `Policy` from whatever `simulate` takes: one as it is, an index function, or a class."""
    if isinstance(policy, Policy) and is_rewritten(policy):
        return SellerPolicy(partial(Seller, policy=policy), type(policy).__name__)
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
    """Check one experiment, and choose the kind of run that its policy needs."""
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
    if isinstance(policy, IndexPolicy):
        kind = PlainIndexRun if policy.why_slow else CompiledIndexRun
    if isinstance(policy, NaiveUCB):
        kind = NaiveRun
        arms(market.n, market.K)
    if kind is EpochRun and not hasattr(policy, "index"):
        raise ValueError(f"policy {policy.name} needs an index(N, purchases, L)")
    if checkpoints is None:  # Smooth on both a linear and a logarithmic axis.
        times = np.append(np.linspace(1, T, 120), np.geomspace(1, T, 80)).round()
    else:
        times = np.array(
            [_validate.whole("each checkpoint", t, 1, T) for t in np.ravel(checkpoints)]
        )
    return Job(market, policy, T, np.unique(np.append(times, T)).astype(np.int64), kind)


def plan_all(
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
