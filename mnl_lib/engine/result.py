"""What happened in several runs."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .._validate import Floats, Ints
from ..market import MixedMarket
from ..policies import Policy

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What happened in several runs. Each array but `t` has a row for each run."""

    market: MixedMarket
    policy: Policy
    T: int
    t: Ints  # The checkpoints, in customers. They end at T once the runs are finished.
    regret: Floats  # At each checkpoint: the sum of β* − R(S_t) so far.
    switches: Ints  # At each checkpoint: how often the offered set has changed.
    N: Ints  # For each item: the completed epochs that offered it.
    sold: Ints  # For each item: all its sales, those of an unfinished last epoch included.
    index: Floats  # For each item: the index behind the last offer.
    offer: tuple[tuple[int, ...], ...]  # The set shown to the last customer.

    def __repr__(self) -> str:
        regret = f"mean regret {self.mean[-1]:,.1f}" if len(self.t) else "not started"
        return f"Result({self.policy.name}, T={self.T:,}, runs={len(self.regret)}, {regret})"

    @property
    def mean(self) -> Floats:
        """The mean regret at each checkpoint."""
        return self.regret.mean(axis=0)

    @property
    def stderr(self) -> Floats:
        """The standard error of `mean`; NaN if there is only one run."""
        runs = len(self.regret)
        return self.regret.std(axis=0, ddof=1) / np.sqrt(runs) if runs > 1 else self.mean * np.nan

    @property
    def earned(self) -> Floats:
        """The revenue that each run really took."""
        return self.sold @ self.market.r

    @property
    def progress(self) -> float:
        """The part of the horizon that every run has covered."""
        return float(self.t[-1] / self.T) if len(self.t) else 0.0

    def to_frame(self) -> "DataFrame":
        """A row for each run at each checkpoint: policy, run, t, regret, switches."""
        import pandas as pd

        run, t = np.meshgrid(range(len(self.regret)), self.t, indexing="ij")
        columns = {"run": run, "t": t, "regret": self.regret, "switches": self.switches}
        flat = {name: values.ravel() for name, values in columns.items()}
        return pd.DataFrame({"policy": self.policy.name} | flat)

    def shade(self, ax: "Axes", color: Any) -> None:
        """Shade two standard errors either side of the mean, if there are several runs."""
        if len(self.regret) > 1:
            low, high = self.mean - 2 * self.stderr, self.mean + 2 * self.stderr
            ax.fill_between(self.t, low, high, color=color, alpha=0.2, linewidth=0)

    def plot(self, ax: "Axes | None" = None, **look: Any) -> "Axes":
        """Draw the mean regret, two standard errors either side. `look` goes to `Axes.plot`."""
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.gca()
        (line,) = ax.plot(self.t, self.mean, **{"label": self.policy.label} | look)
        self.shade(ax, line.get_color())
        ax.set(xlabel=ax.get_xlabel() or "customers", ylabel=ax.get_ylabel() or "regret")
        for text in ax.legend().get_texts():
            text.set_parse_math(False)  # A policy's name stays text.
        return ax
