"""The fast simulator. It runs the algorithm of `Seller`, compiled."""

from .loop import serve
from .own_index import IndexPolicy, PolicyError, SlowPolicyWarning
from .result import Result
from .simulation import simulate, stream, sweep
from .trace import Trace, record

__all__ = [
    "IndexPolicy", "PolicyError", "Result", "SlowPolicyWarning", "Trace", "record", "serve",
    "simulate", "stream", "sweep",
]  # fmt: skip
