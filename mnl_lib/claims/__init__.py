"""The claim ledger: every step of the course, stated once and checked in a way that can fail."""

from .ledger import LEDGER, Claim, dependants, state

__all__ = ["LEDGER", "Claim", "dependants", "state"]
