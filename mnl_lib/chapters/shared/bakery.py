"""The running example, the same with more or fewer recipes, and the controls that choose it."""

from functools import cache

import numpy as np

from ... import UCB, Market, markets
from ...ui import Choice, Slider

Window = tuple[int, ...]
SHOP = markets.shop()
TART, BROWNIE = 1, 3
PAID = np.append(SHOP.r, 0)  # For each choice. NO_PURCHASE is −1, which picks the 0.

# Expensive and not much liked, so that each one tempts an optimist and has to be tried.
MORE_RECIPES = (
    ("Macaron", 0.95, 0.15),
    ("Strudel", 0.85, 0.2),
    ("Meringue", 0.75, 0.1),
    ("Torte", 0.98, 0.05),
    ("Muffin", 0.65, 0.5),
    ("Baklava", 0.88, 0.25),
)


@cache
def bakery(n: int, K: int) -> Market:
    """The first n recipes. With n = 6 this is the running example."""
    recipes = [*zip(SHOP.names, SHOP.r, SHOP.u, strict=True), *MORE_RECIPES]
    names, r, u = zip(*recipes[:n], strict=True)
    return Market(r, u, K, names)


# A recorded run keeps n numbers for every epoch, which limits n and T.
SIZES = {
    "n": Slider("recipes n", range(2, 13), 6),
    "K": Slider("capacity K", range(1, 13), 3),
    "T": Slider.log("customers T", 1000, 500_000, 100_000),
}

RADIUS = Choice(
    "radius (a, b)",
    {
        f"({a}, {b}){'' if UCB(a, b).proved else ', no proof'}": (a, b)
        for a, b in ((32, 80), (16, 16), (8, 4), (2, 1), (0, 0))
    },
)
