"""Chapter 0's exercise checks."""

from ... import markets
from ...ui import Number, OneOf
from ..shared.bakery import SHOP

_BEST, _HABIT = SHOP.best.revenue, SHOP.revenue([0, 1, 2])

price_of_a_habit = Number(
    1000 * (_BEST - _HABIT),
    "Every customer costs the same small gap, so a fixed wrong window has linear regret.",
    {
        _BEST - _HABIT: "That is the gap for one customer. There are 1,000 of them.",
        1000 * _HABIT: "That is what she earns. Regret is what she fails to earn.",
        1000 * _BEST: "That is what the best window earns. Subtract what hers earns.",
        1000 * (_HABIT - _BEST): "Subtract the other way round: regret is never negative.",
    },
    tolerance=0.02,
)

best_window = OneOf(
    markets.shop(2).best.items,
    "Neither the most expensive cake nor the most popular one is in it.",
    {
        (0, 1): "Those are the most expensive, but two customers in three walk past them.",
        (4, 5): "Those sell most often, but each sale brings in little.",
        (3, 4): "Those have the largest price × utility, but the scone takes the brownie's buyers.",
        (1, 2, 3): "The eclair is one of the best three, but it loses its place when only two fit.",
        (2, 4): "Those are the eclair and the scone. Did you count from 1? The gateau is item 0.",
    },
    SHOP.names,
)

what_counts_as_learning = OneOf(
    {"B", "C"},
    "In both, regret divided by T goes to 0, although regret itself keeps growing.",
    {
        "A": "A is the smallest at first, but it loses 0.001 on every customer for ever.",
        "ABC": "Divide A by T. Does the result go to 0?",
        "C": "C is one of them. Now divide B by T as well.",
        "B": "B is one of them. Now divide C by T as well.",
    },
)
