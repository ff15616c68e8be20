"""Chapter 11: the ledger, live."""

from .exercises import best_constant, runs_needed, what_falls
from .plot_easy_test import easy_test
from .plot_one_claim import one_claim
from .plot_proof_map import proof_map

__all__ = ["best_constant", "easy_test", "one_claim", "proof_map", "runs_needed", "what_falls"]
