"""Chapter 3's exercise checks."""

import numpy as np

from ... import count_assortments
from ..._validate import Floats
from ...ui import Function, Number
from ..shared.bakery import SHOP

first_round = Number(
    count_assortments(30, 5),
    "At 500 customers a day, that is most of a year before any observation is used.",
    {
        count_assortments(30, 5) - count_assortments(30, 4): "Smaller windows are arms too.",
        count_assortments(30, 5) + 1: "The empty window is not an arm.",
        30**5: "Order does not matter, and no cake appears twice.",
        30: "That counts the cakes. This learner has an arm for each set of cakes.",
    },
)


def _fit(bought: Floats, T: int) -> Floats:
    return bought / (T - bought.sum())


one_window_fit = Function(
    _fit,
    "Dividing by the refusals cancels the denominator 1 + U that all the shares have in common.",
    {
        lambda bought, T: bought / T: "Those are the raw rates, which estimate u / (1 + U).",
        lambda bought, T: bought / bought.sum(): "Shares of the sales ignore those who walk away.",
        lambda bought, T: np.log(_fit(bought, T)): "That is θ = ln u. Return the utilities.",
        lambda bought, T: bought // (T - bought.sum()): "// rounds down. Divide with /.",
        lambda bought, T: bought / (T - bought): (
            "Someone who bought a rival cake did not walk away. Divide by the refusals only."
        ),
    },
    [(np.array([20, 15, 30]), 115), (np.array([7, 0]), 10), (np.array([3]), 12)],
)

_, _TART, _, _REFUSAL = SHOP.probabilities([0, 1, 2])
locked_out = Number(
    _REFUSAL / (_TART + _REFUSAL),
    "The gateau and the eclair have dropped out of the answer. Chapter 4 is built on that.",
    {
        _REFUSAL: "That is a refusal by the very first customer. Others may buy first.",
        1 - _TART: "That is one customer not buying the tart. It may take several.",
        _TART / (_TART + _REFUSAL): "That is the chance that the tart does sell.",
    },
    tolerance=0.01,
)
