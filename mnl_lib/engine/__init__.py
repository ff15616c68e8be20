"""The fast simulator. It runs the algorithm of `Seller`, compiled.

A request goes from `simulation` through `plan` to a `run`, which calls `loop.serve`. Each epoch,
`refresh` renews indices, `shelf` finds the best set with a `tournament`, and `customers` choose.
`batch` makes many short runs at once, `naive` is the policy without epochs, and the `own_` modules,
with `snapshot`, run a reader's code.
"""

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
