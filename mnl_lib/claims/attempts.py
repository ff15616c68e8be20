"""Checks of the two first attempts at learning, N1 and N2."""

from collections.abc import Iterator

import numpy as np

from .. import bounds
from ..assortment import count_assortments
from ..engine.simulation import simulate
from ..fit import fit_utilities, tally
from ..market import NO_PURCHASE
from ..policies import NaiveUCB
from .evidence import Evidence, Method, always, compare
from .ledger import checks
from .setting import Setting


@checks("N1", "The bound holds with 1/32 in place of 32.", c=1 / 32)
def naive(setting: Setting, c: float = 32) -> Iterator[Evidence]:
    shop, T, runs = setting.shops[0], 1_000_000, 2
    J = count_assortments(shop.n, shop.K)
    result = simulate(
        shop.market, NaiveUCB(), T, runs, setting.seed, checkpoints=[J], progress=False
    )
    tour = float(sum(shop.best - shop.R[S] for S in shop.allowed[1:]))
    first = result.regret[:, 0]
    yield compare("regret after J, against all gaps", Method.PATHWISE, first, "=", tour, "runs")
    bound = bounds.naive_bound(J, T, c)
    yield compare("regret at T = 10⁶", Method.SAMPLED, result.regret[:, -1], "≤", bound, "runs")


@checks("N2", "The log-likelihood is concave in u itself.", in_logs=False)
def likelihood(setting: Setting, in_logs: bool = True) -> Iterator[Evidence]:
    shop, rng, each = setting.shops[0], setting.rng("N2"), 2_000
    n, everything = shop.n, shop.subsets[-1]
    sets = [everything, *(shop.subsets[j] for j in rng.integers(len(shop.subsets), size=7))]
    offers = np.repeat([np.isin(everything, S) for S in sets], each, axis=0)
    choices = np.concatenate([shop.market.sample(S, each, rng) for S in sets])
    sales = tally(offers, choices)

    a, b = np.exp(rng.normal(0, 1, (2, 500, n)) + rng.normal(0, 2, (2, 500, 1)))
    middle = sales.log_likelihood(np.sqrt(a * b) if in_logs else (a + b) / 2)
    chord = (sales.log_likelihood(a) + sales.log_likelihood(b)) / 2
    yield compare("midpoint above the chord", Method.GRID, middle - chord, "≥", 0, "chords")

    expected, sold = sales.expected(fit_utilities(offers, choices).u), sales.bought.sum(axis=0)
    yield compare("expected sales at the fit", Method.EXACT, expected, "=", sold, "items")

    first = choices[:each]
    odds = np.bincount(first[first >= 0], minlength=n) / np.sum(first == NO_PURCHASE)
    fitted = fit_utilities(offers[:each], first).u
    yield compare("fit on one set, against odds", Method.EXACT, fitted, "=", odds, "items")

    keen = [[0, 1], [0, 2], [2], [2]], [1, 0, 2, NO_PURCHASE]  # Nobody declines both 0 and 1.
    climb = tally(*keen).log_likelihood([[scale, scale, 1] for scale in np.logspace(-3, 6, 10)])
    rising = (np.diff(climb) > 0) & (not fit_utilities(*keen).exists)
    yield always("no maximum if none decline", Method.GRID, rising, "scales")
