"""Chapter 0: the game, played by hand and then by MNL-UCB."""

from .exercises import best_window, price_of_a_habit, what_counts_as_learning
from .plot_by_hand import by_hand
from .plot_watch import showroom, watch
