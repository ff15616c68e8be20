"""Timings, as ratios within one run. Each part yields rows of (what, figure)."""

import timeit
from collections.abc import Callable, Iterator

Rows = Iterator[tuple[str, str]]


def seconds(work: Callable[[], object], repeat: int = 3, number: int = 1) -> float:
    """The best of a few timings, so that the first one's compiling is left out."""
    return min(timeit.repeat(work, repeat=repeat, number=number)) / number
