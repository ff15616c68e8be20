"""Chapter 10: the real cars, and customers who break the assumptions."""

from .bill import bill
from .exercises import from_shares, keener_visitors, no_cap, odds_in_company
from .keen import keen
from .segments import segments, two_crowds
from .shelf import shelf

__all__ = [
    "bill", "from_shares", "keen", "keener_visitors", "no_cap", "odds_in_company", "segments",
    "shelf", "two_crowds",
]  # fmt: skip
