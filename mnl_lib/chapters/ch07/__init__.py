"""Chapter 7: the regret theorem, with each step of its proof drawn on a run."""

from .climbing import ladder
from .exercises import cost_of_an_epoch, every_good_run, total_width
from .one_epoch import chain_of_bounds
from .paying import till
from .pooling import arcade
from .roadmap import proof_map

__all__ = [
    "arcade", "chain_of_bounds", "cost_of_an_epoch", "every_good_run", "ladder", "proof_map",
    "till", "total_width",
]  # fmt: skip
