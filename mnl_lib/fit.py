"""Estimate the utilities by maximum likelihood, from what customers saw and what they chose."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _validate
from ._validate import Floats
from .market import NO_PURCHASE

Offers = Iterable[Iterable[int]] | NDArray[np.bool_]


class Sales(NamedTuple):
    """All that the likelihood needs. Each array has a row for each different assortment."""

    offered: NDArray[np.bool_]
    bought: Floats
    declined: Floats

    @property
    def customers(self) -> Floats:
        return self.bought.sum(axis=1) + self.declined

    def probabilities(self, u: Floats) -> Floats:
        return self.offered * u / (1 + self.offered @ u)[:, None]

    def expected(self, u: Floats) -> Floats:
        """The purchases of each item that these utilities predict."""
        return self.customers @ self.probabilities(u)

    def log_likelihood(self, u: ArrayLike) -> Any:
        """Σ_t ln Pr[the choice of customer t]. The last axis of u runs over the items."""
        u, sold = np.asarray(u, float), self.bought.sum(axis=0)
        if u.shape[-1:] != sold.shape or not (np.isfinite(u) & (u >= 0)).all():
            raise ValueError(f"u must end in an axis of {len(sold)} finite, non-negative utilities")
        with np.errstate(divide="ignore"):  # A sale at utility 0 is impossible: −∞ is right.
            gain = (np.log(u[..., sold > 0]) * sold[sold > 0]).sum(axis=-1)
        return gain - np.log1p(u @ self.offered.T) @ self.customers


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The estimates, and for each item how far the data determine it.

    `status` is "estimated", "never offered" (u is NaN), "never bought" (u is 0) or
    "unbounded" (u is ∞: the item belongs to a group that no customer ever declined).
    """

    u: Floats
    status: tuple[str, ...]

    @property
    def exists(self) -> bool:
        """Does the likelihood reach its maximum at finite utilities?"""
        return "unbounded" not in self.status

    def __repr__(self) -> str:
        notes = "".join(
            f"; {status}: {[i for i, found in enumerate(self.status) if found == status]}"
            for status in sorted(set(self.status) - {"estimated"})
        )
        why = "" if self.exists else "; no maximum exists, as nobody declined all of that group"
        return f"Fit(u=[{', '.join(f'{value:.3g}' for value in self.u)}]{notes}{why})"


def _offer_table(offers: Offers, n: int | None) -> NDArray[np.bool_]:
    if isinstance(offers, np.ndarray) and offers.dtype == bool:
        if offers.ndim != 2 or n not in (None, offers.shape[1]):
            raise ValueError("a table of offers needs a row a customer and a column an item")
        return offers
    try:
        rows = [tuple(S) for S in offers]
    except TypeError:
        raise ValueError("offers must hold one list of items for each customer") from None
    distinct = {S: _validate.items(S, n or 2**31) for S in set(rows)}
    n = n or 1 + max((int(S.max()) for S in distinct.values() if len(S)), default=0)
    table = np.zeros((len(rows), n), bool)
    for row, S in zip(table, rows, strict=True):
        row[distinct[S]] = True
    return table


def tally(offers: Offers, choices: ArrayLike, n: int | None = None) -> Sales:
    """Check the data and count it by assortment. The arguments are those of `fit_utilities`."""
    table = _offer_table(offers, n if n is None else _validate.whole("n", n))
    chosen, n = np.asarray(choices), table.shape[1]
    if chosen.shape != (len(table),) or not np.isin(chosen, range(NO_PURCHASE, n)).all():
        raise ValueError(
            f"choices must give each of the {len(table)} customers an item from 0 to {n - 1},"
            f" or NO_PURCHASE ({NO_PURCHASE})"
        )
    chosen = chosen.astype(np.int64)
    wrong = (chosen != NO_PURCHASE) & ~table[np.arange(len(table)), chosen]
    if wrong.any():
        t = wrong.argmax()
        raise ValueError(f"customer {t} bought item {chosen[t]}, which was not on offer")
    offered, row = np.unique(table, axis=0, return_inverse=True)
    counts = np.zeros((len(offered), n + 1))
    np.add.at(counts, (row.ravel(), chosen), 1)
    return Sales(offered, counts[:, :n], counts[:, NO_PURCHASE])


def log_likelihood(u: ArrayLike, offers: Offers, choices: ArrayLike) -> Any:
    """The log-likelihood at u, or on a whole grid whose last axis runs over the items."""
    return tally(offers, choices, np.atleast_1d(u).shape[-1]).log_likelihood(u)


def _bounded(sales: Sales) -> NDArray[np.bool_]:
    """The items that lost a customer to no purchase, or to an item that did, and so on."""
    bounded: Any = np.zeros(sales.offered.shape[1], bool)
    while True:
        beaten = sales.offered[sales.declined + sales.bought @ bounded > 0].any(axis=0)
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
        p = sales.probabilities(np.exp(theta))
        return np.diag(sales.customers @ p) - (p.T * sales.customers) @ p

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


def fit_utilities(offers: Offers, choices: ArrayLike, n: int | None = None) -> Fit:
    """The utilities under which the observed choices are likeliest.

    `offers` has the items shown to each customer, as lists or as rows of a Boolean array.
    `choices` has the item that each bought, or NO_PURCHASE. If some items are unbounded, the
    others get their limiting values.
    """
    sales = tally(offers, choices, n)
    seen, sold = sales.offered.any(axis=0), sales.bought.any(axis=0)
    free = sold & _bounded(sales)
    cases = [~seen, ~sold, ~free]
    u = np.select(cases, [np.nan, 0.0, np.inf])
    if free.any():
        u[free] = _maximise(Sales(sales.offered[:, free], sales.bought[:, free], sales.declined))
    status = np.select(cases, ["never offered", "never bought", "unbounded"], "estimated")
    return Fit(u, tuple(status.tolist()))
