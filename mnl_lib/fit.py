"""Estimate the utilities by maximum likelihood, from what customers saw and what they chose."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from . import _sales, _validate
from ._validate import Floats

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_ITEMS = 5_000  # The standard errors need the inverse of a square matrix of this size.


class Sales(NamedTuple):
    """All that the likelihood needs: a row for each different offer, a column for each item."""

    items: list[Any]
    offered: sparse.csr_array
    bought: sparse.csr_array
    declined: Floats

    @property
    def customers(self) -> Floats:
        return self.bought.sum(axis=1) + self.declined

    def expected(self, u: Floats) -> Floats:
        """The purchases of each item that these utilities predict."""
        return u * (self.customers / (1 + self.offered @ u) @ self.offered)

    def information(self, u: Floats) -> Floats:
        """Fisher's information: minus the second derivatives of the log-likelihood in ln u."""
        weighted = self.offered.T * (self.customers / (1 + self.offered @ u) ** 2)
        return np.diag(self.expected(u)) - np.outer(u, u) * (weighted @ self.offered).toarray()

    def log_likelihood(self, u: ArrayLike) -> Any:
        """Σ_t ln Pr[the choice of customer t]. The last axis of u runs over the items."""
        u, sold = np.asarray(u, float), self.bought.sum(axis=0)
        if u.shape[-1:] != sold.shape or not (np.isfinite(u) & (u >= 0)).all():
            raise ValueError(f"u must end in an axis of {len(sold)} finite, non-negative utilities")
        with np.errstate(divide="ignore"):  # A sale at utility 0 is impossible: −∞ is right.
            gain = (np.log(u[..., sold > 0]) * sold[sold > 0]).sum(axis=-1)
        U = (u.reshape(-1, len(sold)) @ self.offered.T).reshape(*u.shape[:-1], -1)
        return gain - np.log1p(U) @ self.customers


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The estimates, their standard errors, and how far the data determine each."""

    items: list[Any]  # The names, or else the numbers, that occur in the data.
    n: int
    _estimates: Floats  # For each of `items`: u and its standard error.

    def _by_item(self, values: Floats) -> Floats:
        """Numbered items stand at their numbers, so `u[i]` is item i's."""
        if len(self.items) == self.n:
            return values
        spread = np.full(self.n, np.nan)
        spread[self.items] = values
        return spread

    @cached_property
    def u(self) -> Floats:
        return self._by_item(self._estimates[0])

    @cached_property
    def stderr(self) -> Floats:
        """The large-sample standard error of each estimated u, and NaN for the other items."""
        return self._by_item(self._estimates[1])

    @cached_property
    def status(self) -> tuple[str, ...]:
        return _status(self.u)

    @property
    def exists(self) -> bool:
        """Does the likelihood reach its maximum at finite utilities?"""
        return not np.isinf(self._estimates[0]).any()

    def to_frame(self) -> "DataFrame":
        """u, stderr and status, labelled by item. Its column u can go straight into a Market."""
        import pandas as pd

        u, stderr = self._estimates
        return pd.DataFrame({"u": u, "stderr": stderr, "status": _status(u)}, self.items)

    def __repr__(self) -> str:
        u, stderr = self._estimates[:, :20]
        shown = [
            f"{item!r}: {f'{value:.3g} ± {error:.2g}' if status == 'estimated' else status}"
            for item, value, error, status in zip(self.items, u, stderr, _status(u), strict=False)
        ]
        why = "" if self.exists else "; no maximum exists, as nobody declined all of that group"
        return f"Fit({', '.join(shown)}{', …' * (len(self.items) > 20)}{why})"


def _status(u: Floats) -> tuple[str, ...]:
    """An unbounded item, with u = ∞, belongs to a group that no customer ever declined."""
    words = np.array(["estimated", "never offered", "never bought", "unbounded"], object)
    return tuple(words[np.select([np.isnan(u), u == 0, np.isinf(u)], [1, 2, 3])])


def tally(offers: Any, choices: Any, n: int | None = None) -> Sales:
    """Check the data and count it by offer. The arguments are those of `fit_utilities`."""
    items, visits = _sales.read(offers, choices, n)
    _validate.whole("the number of different items", len(items), 0, MAX_ITEMS)
    column: dict[Any, int] = {item: j for j, item in enumerate([*items, None])}
    row = {S: j for j, S in enumerate(dict.fromkeys(S for S, _ in visits))}

    def table(cells: list[tuple[int, int, int]]) -> sparse.csr_array:
        rows, columns, values = np.array(cells, int).reshape(-1, 3).T
        return sparse.csr_array((values, (rows, columns)), (len(row), len(column)), float)

    offered = table([(row[S], column[i], 1) for S in row for i in S])
    chosen = table([(row[S], column[i], count) for (S, i), count in visits.items()])
    return Sales(items, offered[:, :-1], chosen[:, :-1], chosen[:, -1:].sum(axis=1))


def _bounded(sales: Sales) -> NDArray[np.bool_]:
    """The items that lost a customer to no purchase, or to an item that did, and so on."""
    bounded: Any = np.zeros(sales.offered.shape[1], bool)
    while True:
        beaten = (sales.declined + sales.bought @ bounded) @ sales.offered > 0
        if (beaten == bounded).all():
            return bounded
        bounded = beaten


def _maximise(sales: Sales) -> Floats:
    """The maximum, when it exists and every item has sold. The problem is concave in ln u."""
    from scipy import optimize  # Slow to import, and few callers need it.

    sold = sales.bought.sum(axis=0)

    def gradient(theta: Floats) -> Floats:
        return sales.expected(np.exp(theta)) - sold

    def hessian(theta: Floats) -> Floats:
        return sales.information(np.exp(theta))

    theta = optimize.minimize(
        lambda theta: -sales.log_likelihood(np.exp(theta)),
        np.log(sold / (1 + sales.declined @ sales.offered)),
        jac=gradient,
        hess=hessian,
        method="trust-exact",
        options={"max_trust_radius": 10},
    ).x
    # The top is too flat for function values to locate; the gradient gives the remaining digits.
    for _ in range(3):
        theta = theta - np.linalg.solve(hessian(theta), gradient(theta))
    if not (np.abs(gradient(theta)) <= 1e-8 * sold).all():
        raise RuntimeError("the likelihood has a maximum, but the search for it did not converge")
    return np.exp(theta)


def fit_utilities(offers: Any, choices: Any, n: int | None = None) -> Fit:
    """The utilities under which the observed choices are likeliest.

    `offers` has the items shown to each customer: lists of numbers or names, or a table with a
    column for each item. `choices` has the item that each bought, or NO_PURCHASE, None or NaN.
    If some items are unbounded, the others get their limiting values.
    """
    n = n if n is None else _validate.whole("n", n, 1, _sales.MAX_ITEM_NUMBER)
    items, offered, bought, declined = sales = tally(offers, choices, n)
    numbered = all(isinstance(item, int) for item in items)
    needed = 1 + max(items, default=0) if numbered else len(items)
    if n and (n < needed or (n > needed and not numbered)):
        raise ValueError(f"n is {n}, but the offers are of {needed} items")
    seen, sold = offered.sum(axis=0) > 0, bought.sum(axis=0) > 0
    u = np.select([~seen, ~sold], [np.nan, 0.0], np.inf)
    stderr = np.full(len(u), np.nan)
    if len(free := np.flatnonzero(sold & _bounded(sales))):
        sales = Sales([items[j] for j in free], offered[:, free], bought[:, free], declined)
        u[free] = _maximise(sales)
        stderr[free] = u[free] * np.sqrt(np.linalg.inv(sales.information(u[free])).diagonal())
    return Fit(items, n or needed, np.array([u, stderr]))
