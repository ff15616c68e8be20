"""What several checks take from the statements. None of it calls the library's own formulas."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..market import MixedMarket
from .algebra import Algebra
from .formulas import Formula
from .ledger import Slip, quote

Radius = tuple[Any, Any] | None  # None stands for the radius that C8 states.


def revenue() -> Formula:
    """M2: R(S), from `ru` = Σ r_i u_i and `U`."""
    sums = {"ru": r"\sum_{i\in S}r_iu_i", "U": r"\sum_{i\in S}u_i"}
    return quote("M2", "$R(S)=?$", **sums)[0]


def revenues(market: MixedMarket, offered: Any) -> Any:
    """R(S), for each row of `offered`."""
    R = revenue()(ru=offered @ (market.r * market.segments).T, U=offered @ market.segments.T)
    return R @ market.shares


def geometric(k: Any, u: Any) -> Any:
    """E2: the chance that a count of mean u is k."""
    [law] = quote("E2", r"$\Pr[X_{\ell,i}=\alpha]=?$ for $\alpha=0,1,2,\dots$")
    return law(u=float(u), alpha=k)


def band(id: str = "C7", slip: Slip = None) -> list[Formula]:
    """The two ends of (**), as C7 or C8 states them."""
    words = {"C7": r"$$?\le\hat u\le?.\qquad(\ast\ast)$$", "C8": r"If $?\le\hat u\le?$"}
    return quote(id, words[id], slip)


def inside_the_band() -> tuple[Algebra, Any, Any]:
    """Unknowns u and û that satisfy (**). Every term scales with z, so z is their unit."""
    x = Algebra()
    u, u_hat = x.squares("u/z", "û/z")
    low, high = (x.of(end, u=u, z=1) for end in band("C8"))
    x.assume(low <= u_hat, u_hat <= high)
    return x, u, u_hat


def radius(constants: Radius, of: Callable[..., Any] = Formula.__call__) -> Callable[..., Any]:
    """CI, as a function of û and z. To decide with it, pass an Algebra's `of`."""
    if constants is None:
        [CI], a, b = quote("C8", r"\lvert\hat u-u\rvert\le\mathrm{CI}=?.\qquad(\ast)"), 0.0, 0.0
    else:
        [CI], (a, b) = quote("B1", "every radius $?$"), constants
    return lambda u_hat, z: of(CI, u_hat=u_hat, z=z, a=a, b=b)


def log_term(n: Any, T: Any, slip: Slip = None) -> Any:
    return quote("F1", "Put $L=?$", slip)[0](n=n, T=T)


def index(N: Any, purchases: Any, L: Any, constants: Radius) -> Any:
    """F1: the index of MNL-UCB."""
    words = (
        r"$\bar u_i=?$ while $N_i=0$, and then $\bar u_i=?$, with $z=?$ and the radius $…$ of C8"
    )
    untried, tried, z = quote("F1", words)
    u_hat = purchases / np.maximum(N, 1)
    CI = radius(constants)(u_hat, z(L=L, N=np.maximum(N, 1)))
    return np.where(N == 0, untried(), tried(u_hat=u_hat, CI=CI))
