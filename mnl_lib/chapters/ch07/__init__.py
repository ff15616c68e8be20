"""Chapter 7: the regret theorem, with each step of its proof drawn on a run."""

from .exercises import cost_of_an_epoch, every_good_run, total_width
from .plot_chain_of_bounds import chain_of_bounds
from .plot_ladder import ladder
from .plot_payments import till
from .plot_proof_map import proof_map
from .plot_sales import arcade
