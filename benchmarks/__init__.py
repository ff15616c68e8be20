"""Timings. Each part yields the rows of one table of docs/performance.md."""

import time
import timeit
from collections.abc import Callable, Iterator

Rows = Iterator[tuple[str, ...]]


def seconds(
    work: Callable[[], object], repeat: int = 3, clock: Callable[[], float] = time.process_time
) -> float:
    """The best of a few timings, after a first call that may compile. Short work is repeated."""
    timer = timeit.Timer(work, timer=clock)
    timer.timeit(1)
    number = 1
    while (first := timer.timeit(number)) < 0.05:
        number *= 4
    return min([first, *timer.repeat(repeat - 1, number)]) / number


def duration(seconds: float) -> str:
    for unit, size in [("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)]:
        if seconds >= size or unit == "ns":
            break
    return f"{seconds / size:.{1 if seconds < 10 * size else 0}f} {unit}"
