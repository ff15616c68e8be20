"""Chapter 6: MNL-UCB, watched epoch by epoch, raced, and assembled from its parts."""

from . import parts
from .exercises import benefit_of_the_doubt, next_window, whole_algorithm
from .racing import race
from .scrubbing import scrub
from .waiting import wait

__all__ = [
    "benefit_of_the_doubt", "next_window", "parts", "race", "scrub", "wait", "whole_algorithm",
]  # fmt: skip
