"""What this chapter's pictures share: the brownie, its rivals, and the geometric law."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ..._validate import Floats
from ...bounds import log_pmf
from ...ui import Pick
from ..shared.bakery import BROWNIE, SHOP

RIVALS = tuple(i for i in range(SHOP.n) if i != BROWNIE)
ALL_RIVALS = tuple(range(len(RIVALS)))


def pick_rivals(default: Iterable[int]) -> Pick:
    return Pick("Beside the brownie:", [SHOP.names[i] for i in RIVALS], default)


def window(rivals: Iterable[int]) -> list[int]:
    """The brownie first, then the rivals that the control has picked."""
    return [BROWNIE, *(RIVALS[j] for j in rivals)]


def geometric(k: ArrayLike, mean: float) -> Floats:
    return np.exp(log_pmf(np.asarray(k), mean))
