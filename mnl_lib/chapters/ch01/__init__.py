"""Chapter 1: how customers choose, and what one more item does to revenue."""

from .exercises import break_even, build_revenue, from_counts, twins
from .plot_arrivals import arrivals
from .plot_newcomer import newcomer
from .plot_shares import shares
