"""What several checks take from the statements. None of it calls the library's own formulas."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...market import MixedMarket
from ..algebra import Algebra
from ..evidence import grid
from ..latex import Formula
from ..ledger import LEDGER
from ..setting import SHARES, Radius


def revenue() -> Formula:
    """M2: R(S), from `ru` = Σ r_i u_i and `U`."""
    sums = {"ru": r"\sum_{i\in S}r_iu_i", "U": r"\sum_{i\in S}u_i"}
    return LEDGER["M2"].quote("$R(S)=?$", **sums)[0]


def revenues(market: MixedMarket, offered: Any) -> Any:
    """R(S), for each row of `offered`."""
    R = revenue()(ru=offered @ (market.r * market.segments).T, U=offered @ market.segments.T)
    return R @ market.shares


def geometric(k: Any, u: Any) -> Any:
    """E2: the chance that a count of mean u is k."""
    [law] = LEDGER["E2"].quote(r"$\Pr[X_{\ell,i}=\alpha]=?$ for $\alpha=0,1,2,\dots$")
    return law(u=float(u), alpha=k)


def top_score(r: Any, u: Any, K: int, beta: Any) -> Any:
    """S2: the total score of the top-K set at β. It equals β exactly if β is the best revenue."""
    scores = np.maximum((r - np.expand_dims(beta, -1)) * u, 0)
    return np.sort(scores)[..., -K:].sum(axis=-1)


def band() -> tuple[Formula, ...]:
    """The two ends of (**), as C8 states them."""
    return LEDGER["C8"].quote(r"If $?\le\hat u\le?$")


def band_points(means: Any) -> tuple[Any, Any, Any]:
    """Triples (u, û, z) across the band (**), ends included. z = u/16 puts û = 0 on its edge."""
    u, scale, place = grid(means, np.append(np.geomspace(1e-11, 1e3, 57), 1 / 16), SHARES)
    low, high = (end(u=u, z=u * scale) for end in band())
    return u, np.maximum(low + place * (high - low), 0), u * scale


def inside_the_band() -> tuple[Algebra, Any, Any]:
    """Unknowns u and û that satisfy (**). Every term scales with z, so z is their unit."""
    x = Algebra()
    u, u_hat = x.squares("u/z", "û/z")
    low, high = (x.of(end, u=u, z=1) for end in band())
    x.assume(low <= u_hat, u_hat <= high)
    return x, u, u_hat


def radius(constants: Radius, of: Callable[..., Any] = Formula.__call__) -> Callable[..., Any]:
    """CI, as a function of û and z. To decide with it, pass an Algebra's `of`."""
    if constants is None:
        [CI] = LEDGER["C8"].quote(r"\lvert\hat u-u\rvert\le\mathrm{CI}=?.\qquad(\ast)")
        return lambda u_hat, z: of(CI, u_hat=u_hat, z=z)
    [CI], (a, b) = LEDGER["B1"].quote("every radius $?$"), constants
    return lambda u_hat, z: of(CI, u_hat=u_hat, z=z, a=a, b=b)


def log_term(n: Any, T: Any) -> Any:
    return LEDGER["F1"].quote("Put $L=?$")[0](n=n, T=T)


def index(N: Any, purchases: Any, L: Any, constants: Radius) -> Any:
    """F1: the index of MNL-UCB."""
    words = (
        r"$\bar u_i=?$ while $N_i=0$, and then $\bar u_i=?$, with $z=?$ and the radius $…$ of C8"
    )
    untried, tried, z = LEDGER["F1"].quote(words)
    u_hat = purchases / np.maximum(N, 1)
    CI = radius(constants)(u_hat, z(L=L, N=np.maximum(N, 1)))
    return np.where(N == 0, untried(), tried(u_hat=u_hat, CI=CI))
