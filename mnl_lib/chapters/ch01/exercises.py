"""Chapter 1's exercise checks."""

from collections.abc import Sequence

import numpy as np

from ... import Market
from ..._validate import Floats
from ...ui import Function, Number
from ..shared.bakery import SHOP

_ALONE = Market([1, 1], [200 / 500, 300 / 500], 2).probabilities([0])[0]

from_counts = Number(
    1000 * _ALONE,
    "The first cake keeps its ratio of 2 to 5 against walking away, so it gets 2/7 of everyone.",
    {
        200: "Some of the 300 who lost their favourite will take the other cake.",
        500: "Not all of those 300 switch. Some of them walk away.",
        350: "The 300 do not split evenly. They split in proportion to the weights that remain.",
        400: "0.4 is the cake's utility. Its share is u/(1 + u).",
        _ALONE: "That is the share. How many is it out of 1,000?",
    },
)


def _revenue(r: Floats, u: Floats, S: Sequence[int]) -> float:
    return Market(r, u, len(r)).revenue(S)


build_revenue = Function(
    _revenue,
    "That is the first part of MNL-UCB. The algorithm will call it with its indices in place of u.",
    {
        lambda r, u, S: r[S] @ u[S] / u[S].sum(): (
            "That averages over buyers only. Walking away adds 1 to the denominator."
        ),
        lambda r, u, S: r[S] @ u[S] / (1 + u.sum()): (
            "Cakes in the kitchen do not compete. The denominator sums over S only."
        ),
        lambda r, u, S: r @ u / (1 + u.sum()): "That shows every item. Use only those in S.",
        lambda r, u, S: r[S] @ (u[S] / (1 + u[S])): (
            "That gives each item a shop of its own. They share one denominator."
        ),
        lambda r, u, S: r[S] @ u[S] + u[S].sum(): "Put brackets around the denominator, 1 + U.",
        lambda r, u, S: r[S].sum() / (1 + u[S].sum()): "Multiply each price by its utility.",
        lambda r, u, S: u[S].sum() / (1 + u[S].sum()): "That is the share who buy. Use the prices.",
        lambda r, u, S: r[S] @ u[S]: "Utilities are weights, not probabilities. Divide by 1 + U.",
    },
    [
        (SHOP.r, SHOP.u, [1, 2]),
        (SHOP.r, SHOP.u, [5, 0, 3]),
        (np.array([4.0, 9.0]), np.array([2.5, 0.0]), [0, 1]),
        (SHOP.r, SHOP.u, []),
    ],
)

break_even = Number(
    SHOP.revenue([3, 4]),
    "The price must beat what the window earns already. The bun's utility plays no part.",
    {
        SHOP.r[3:5] @ SHOP.u[3:5] / SHOP.u[3:5].sum(): (
            "That is the average price of a sale. R(S) averages over those who walk away too."
        ),
        SHOP.r[3:5].mean(): "Weight each price by its share, and count those who walk away.",
        SHOP.r[4]: "The bun may be the cheapest cake and still help, since it wins new buyers.",
        SHOP.revenue([3, 4, 5]): "That is the revenue with the bun at 0.3. Leave the bun out.",
    },
    tolerance=0.02,
)

twins = Number(
    Market([1, 1], [SHOP.u[4]] * 2, 2).probabilities([0, 1])[:2].sum(),
    "The model takes the second plate for a new attraction. Real customers would not.",
    {
        1 / 2: "That is what real customers would do. What does the formula say?",
        1 / 3: "That is one plate's share. Count both plates.",
        1: "The second plate enlarges the denominator too.",
        200 / 3: "That is the right percentage. Give it as a share between 0 and 1.",
    },
    tolerance=0.02,
)
