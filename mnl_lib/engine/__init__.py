"""The fast simulator. It runs the algorithm of `Seller`, compiled."""

from .loop import serve
from .own_class import SellerPolicy
from .own_code import PolicyError
from .own_index import IndexPolicy, SlowPolicyWarning
from .plan import as_policy
from .result import Result
from .simulation import simulate, stream, sweep
from .trace import Trace, record

__all__ = [
    "IndexPolicy", "PolicyError", "Result", "SellerPolicy", "SlowPolicyWarning", "Trace",
    "as_policy", "record", "serve", "simulate", "stream", "sweep",
]  # fmt: skip
