from . import bounds, engine, indices, markets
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
from .engine import (
    IndexPolicy,
    PolicyError,
    Result,
    SellerPolicy,
    SlowPolicyWarning,
    Trace,
    record,
    simulate,
    stream,
    sweep,
)
from .epochs import divergence, estimate, log_term, radius, sample_epochs
from .fit import fit_utilities
from .market import NO_PURCHASE, Market, MixedMarket
from .policies import KLUCB, UCB, ExploreThenCommit, Greedy, LazyUCB, NaiveUCB, Policy, Thompson
from .seller import Seller

__all__ = [
    "KLUCB", "NO_PURCHASE", "UCB", "Assortment", "ExploreThenCommit", "Greedy", "IndexPolicy",
    "LazyUCB", "Market", "MixedMarket", "NaiveUCB", "Policy", "PolicyError", "Result", "Seller",
    "SlowPolicyWarning", "Thompson", "Trace", "all_assortments", "best_assortment",
    "best_candidate", "bisection", "bisection_steps", "bounds", "brute_force", "can_earn",
    "candidate_steps", "count_assortments", "divergence", "engine", "estimate", "fit_utilities",
    "indices", "log_term", "markets", "newton_steps", "radius", "record", "sample_epochs",
    "SellerPolicy", "simulate", "stream", "sweep",
]  # fmt: skip
