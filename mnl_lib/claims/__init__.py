"""The claim ledger: every step of the course, stated once and checked in a way that can fail.

A claim's text is in `statements.toml`. Its check, in `checks/`, quotes formulas from that text and
yields rows of `evidence` about the markets and runs of a `setting`. A `report` gathers the rows.
"""

from . import checks  # noqa: F401
from .conjectures.finding import Finding
from .conjectures.runs import every_epoch
from .conjectures.search import conjecture
from .evidence import Evidence, Method
from .ledger import LEDGER, Claim, dependants, state
from .outcome import Outcome
from .report import Report, check
from .setting import ASSUMPTIONS

__all__ = [
    "ASSUMPTIONS", "LEDGER", "Claim", "Evidence", "Finding", "Method", "Outcome", "Report", "check",
    "conjecture", "dependants", "every_epoch", "state",
]  # fmt: skip
