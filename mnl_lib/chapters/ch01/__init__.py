"""Chapter 1: how customers choose, and what one more item does to revenue."""

from .arrivals import arrivals
from .exercises import break_even, build_revenue, from_counts, twins
from .newcomer import newcomer
from .shares import shares

__all__ = [
    "arrivals", "break_even", "build_revenue", "from_counts", "newcomer", "shares", "twins",
]  # fmt: skip
