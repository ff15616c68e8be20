"""One run in full, epoch by epoch, for checking the proof and for scrubbing through."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .. import _validate
from .._validate import Floats, Ints
from ..assortment import revenue
from ..epochs import estimate, log_term
from ..market import MixedMarket
from ..policies import NaiveUCB, Policy
from .plan import PolicyLike, plan
from .simulation import finish

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_CELLS = 30_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """The M completed epochs of a run: a row for each epoch, a column for each item."""

    market: MixedMarket
    policy: Policy
    T: int
    N: Floats  # Before the epoch: the completed epochs that offered the item.
    purchases: Floats  # Before the epoch: the item's sales in those.
    index: Floats  # Before the epoch: ū, under which the offer was chosen.
    offered: NDArray[np.bool_]
    counts: Ints  # X: the item's sales in the epoch.
    total_regret: float  # Over all T customers, an unfinished last epoch included.

    def __len__(self) -> int:
        return len(self.N)

    def __repr__(self) -> str:
        return f"Trace({self.policy.name}, T={self.T:,}, {len(self):,} completed epochs)"

    @property
    def L(self) -> float:
        return log_term(self.market.n, self.T)

    @cached_property
    def u_hat(self) -> Floats:
        """û before each epoch; 0 while N = 0."""
        return estimate(np.maximum(self.N, 1), self.purchases)

    @cached_property
    def lengths(self) -> Ints:
        """E: the customers in each epoch, the one who ends it included."""
        return self.counts.sum(axis=1) + 1

    @cached_property
    def revenues(self) -> Floats:
        """R(S) of each epoch's offer, under the true model."""
        market, everything = self.market, range(self.market.n)
        shown = (self.offered * u for u in market.segments)
        return market.shares @ [revenue(market.r, u.T, everything) for u in shown]

    @cached_property
    def regret(self) -> Floats:
        """The regret so far, at the end of each epoch."""
        return np.cumsum(self.lengths * np.maximum(self.market.best.revenue - self.revenues, 0))

    def to_frame(self) -> "DataFrame":
        """A row for each item in each epoch. `length`, `revenue` and `regret` are the epoch's."""
        import pandas as pd

        epoch, item = np.indices(self.N.shape).reshape(2, -1)
        own = {"N": self.N.astype(int), "purchases": self.purchases.astype(int)}
        own |= {"u_hat": self.u_hat, "u_bar": self.index}
        own |= {"offered": self.offered, "sold": self.counts}
        shared = {"length": self.lengths, "revenue": self.revenues, "regret": self.regret}
        return pd.DataFrame(
            {"epoch": epoch, "item": item, "name": pd.Categorical(self.market.names)[item]}
            | {name: values.ravel() for name, values in own.items()}
            | {name: values[epoch] for name, values in shared.items()}
        )


def record(
    market: MixedMarket, policy: PolicyLike, T: int, seed: int = 0, *, allow_large_u: bool = False
) -> Trace:
    """Run 0 of `simulate` with the same seed, keeping every epoch. n·T may be up to 3·10⁷."""
    job = plan(market, policy, T, [], allow_large_u)
    if isinstance(policy, NaiveUCB):
        raise ValueError("policy must work in epochs to be recorded, and NaiveUCB does not")
    _validate.whole("n·T, for a recorded run,", market.n * job.T, 1, MAX_CELLS)
    run = job.start(_validate.whole("seed", seed, 0), 0)
    run.log = np.empty((3, job.T + 1, market.n))
    end = finish(run)
    M = run.epochs
    if not run.status["in_epoch"][0]:
        run.log[:2, M] = end.N[0], end.sold[0]
    N, purchases, index = run.log[:, : M + 1]
    offered, counts = N[1:] > N[:-1], np.diff(purchases, axis=0).astype(np.int64)
    return Trace(
        market,
        job.policy,
        job.T,
        N[:M],
        purchases[:M],
        index[:M],
        offered,
        counts,
        end.regret[0, -1],
    )
