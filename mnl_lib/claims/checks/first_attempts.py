"""Checks of the two first attempts at learning, N1 and N2."""

from collections.abc import Iterator

import numpy as np

from ..._validate import Floats
from ...assortment import count_assortments
from ...engine.simulation import simulate, sweep
from ...fit import fit_utilities, tally
from ...market import NO_PURCHASE, Market
from ...policies import NaiveUCB
from ..evidence import TOLERANCE, Method, Rows, always, compare, grid
from ..latex import Formula
from ..ledger import Claim, checks
from ..setting import Setting
from ..shops import Items


def _choices_of_ucb1(setting: Setting, bonus: Formula) -> Iterator[bool]:
    """Was each customer shown an untried arm, or else one with the largest index?

    UCB1 does not know its horizon, so runs of 1, 2, 3, … customers reveal one run step by step.
    """
    market, J, T = Market([4, 3, 1], [0.3, 1, 0.6], 2), 6, 250
    jobs = [(market, NaiveUCB(), t + 1) for t in range(T)]
    runs = sweep(jobs, 1, setting.seed, checkpoints=[], progress=False)
    paid = np.diff([0, *(run.sold[0] @ market.r / market.r.max() for run in runs)])
    rewards: dict[Items, list[float]] = {}
    for t, (run, reward) in enumerate(zip(runs, paid, strict=True), 1):
        S = tuple(sorted(run.offer[0]))
        index = {A: sum(x) / len(x) + bonus(t=t, pulls=len(x)) for A, x in rewards.items()}
        yield S not in index if t <= J else index.get(S, 0) > max(index.values()) - TOLERANCE
        rewards.setdefault(S, []).append(reward)


@checks("N1")
def naive(claim: Claim, setting: Setting) -> Rows:
    words = r"$r_i\le1$. … $J=\sum_{k=1}^K\binom nk$ … plus $?$. … $\mathrm{Reg}_T\le?$"
    bonus, bound = claim.quote(words)
    choices = list(_choices_of_ucb1(setting, bonus))
    yield always("the largest index plays", Method.PATHWISE, choices, "customers")

    J, T = grid([1, 10, 1e6], [2, 1e3, 1e9])
    pulls = (2 * bonus(t=T, pulls=1)) ** 2  # An arm with gap g is pulled pulls/g² + 2 times.
    gamma = np.sqrt(pulls * J / T)
    ratio = (gamma * T + pulls * J / gamma + 2 * J) / bound(J=J, T=T)
    yield compare("what the proof gives, over the bound", Method.GRID, ratio, "=", 1, "points")

    shop = setting.shops[0]
    J = count_assortments(shop.n, shop.K)

    def regret(T: int) -> Floats:
        return simulate(shop.market, NaiveUCB(), T, 2, setting.seed, progress=False).regret[:, -1]

    tour = float(sum(shop.best - shop.R[S] for S in shop.allowed[1:]))
    yield compare("regret after J, against all gaps", Method.PATHWISE, regret(J), "=", tour, "runs")
    T = 10**6
    yield compare("regret at T = 10⁶", Method.SAMPLED, regret(T), "≤", bound(J=J, T=T), "runs")


@checks("N2")
def likelihood(claim: Claim, setting: Setting) -> Rows:
    claim.quote(r"is concave in $(\ln u_1,\dots,\ln u_n)$")
    shop, rng, each = setting.shops[0], setting.rng("N2"), 2_000
    n, everything = shop.n, shop.subsets[-1]
    sets = [everything, *(shop.subsets[j] for j in rng.integers(len(shop.subsets), size=7))]
    offers = np.repeat([np.isin(everything, S) for S in sets], each, axis=0)
    choices = np.concatenate([shop.market.sample(S, each, rng) for S in sets])
    sales = tally(offers, choices)

    a, b = np.exp(rng.normal(0, 1, (2, 500, n)) + rng.normal(0, 2, (2, 500, 1)))
    middle = sales.log_likelihood((a + b) / 2 if claim.is_neighbour else np.sqrt(a * b))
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
