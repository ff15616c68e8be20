"""Chapter 2: the best assortment, when the utilities are known."""

from .exercises import build_best_set, build_top_k, dropped, one_test
from .plot_growing import growing
from .plot_level import level
from .plot_score_lines import score_lines
from .plot_search import search
