"""A reader's own inequalities, and the search for a counterexample."""

from .finding import Finding
from .runs import every_epoch
from .search import conjecture

__all__ = ["Finding", "conjecture", "every_epoch"]
