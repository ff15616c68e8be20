"""The claim ledger: every step of the course, stated once and checked in a way that can fail."""

# Importing a topic registers its checks.
from . import (  # noqa: F401
    attempts,
    concentration,
    counts,
    foundations,
    lower,
    model,
    optimisation,
    regret,
    sharper,
)
from .conjectures import Finding, conjecture, every_epoch
from .evidence import Evidence, Method
from .ledger import LEDGER, Claim, dependants, state
from .results import Outcome, Report, check
from .setting import ASSUMPTIONS

__all__ = [
    "ASSUMPTIONS", "LEDGER", "Claim", "Evidence", "Finding", "Method", "Outcome", "Report", "check",
    "conjecture", "dependants", "every_epoch", "state",
]  # fmt: skip
