"""Walk down a few hundred scores from the highest, without sorting them.

A score and its place share one integer, its *key*: positive floats are ordered as their bits are,
and the place overwrites the last bits. The processor compares many keys in one instruction.
"""

import numpy as np

from .._jit import inlined
from .._validate import Ints

BLOCK = 32  # Loops run over whole blocks, so that they have no slow remainder.
TOP = np.iinfo(np.int64).max  # TOP − key reverses the order.


@inlined
def padded(count: int) -> int:
    return (count + BLOCK - 1) & -BLOCK


def room_for(count: int) -> int:
    """The length of an array for `count` keys and a 0: a power of two, to hold the place's bits."""
    return max(BLOCK, 1 << count.bit_length())


@inlined
def to_key(keys: Ints, place: int, score: float) -> int:
    """A score that is negative or NaN counts as 0. Among equals, the first place ranks highest."""
    bits = int(np.float64(score if score > 0 else 0.0).view(np.int64))
    return (bits | (len(keys) - 1)) - place


@inlined
def from_key(keys: Ints, key: int) -> tuple[int, float]:
    """The place, and the score without its last bits."""
    return ~key & (len(keys) - 1), np.int64(key & -len(keys)).view(np.float64)


@inlined
def next_below(keys: Ints, count: int, last: int) -> int:
    """The largest key under `last`. Without a sign, key − last is largest for just that one."""
    largest = np.uint64(0)
    for place in range(padded(count)):
        largest = max(largest, np.uint64(keys[np.uint64(place)] - last))
    return int(np.int64(largest)) + last
