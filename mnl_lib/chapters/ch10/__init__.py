"""Chapter 10: the real cars, and customers who break the assumptions."""

from .exercises import from_shares, keener_visitors, no_cap, odds_in_company
from .plot_bill import bill
from .plot_keen import keen
from .plot_segments import segments, two_crowds
from .plot_shelf import shelf
