"""The MNL bandit: markets, the best assortment, and policies that learn it."""

from . import markets
from .assortment import (
    Assortment,
    all_assortments,
    best_assortment,
    best_candidate,
    bisection,
    bisection_steps,
    brute_force,
    can_earn,
    candidate_steps,
    count_assortments,
    newton_steps,
)
from .custom import IndexPolicy, PolicyError, SlowPolicyWarning
from .epochs import divergence, estimate, log_term, radius, sample_epochs
from .fit import fit_utilities
from .market import NO_PURCHASE, Market, MixedMarket
from .policies import KLUCB, UCB, ExploreThenCommit, Greedy, LazyUCB, NaiveUCB, Policy, Thompson
from .simulation import Result, simulate, stream, sweep
from .trace import Trace, record

__all__ = [
    "KLUCB", "NO_PURCHASE", "UCB", "Assortment", "ExploreThenCommit", "Greedy", "IndexPolicy",
    "LazyUCB", "Market", "MixedMarket", "NaiveUCB", "Policy", "PolicyError", "Result",
    "SlowPolicyWarning", "Thompson", "Trace", "all_assortments", "best_assortment",
    "best_candidate", "bisection", "bisection_steps", "brute_force", "can_earn", "candidate_steps",
    "count_assortments", "divergence", "estimate", "fit_utilities", "log_term", "markets",
    "newton_steps", "radius", "record", "sample_epochs", "simulate", "stream", "sweep",
]  # fmt: skip
