"""Chapter 2's exercise checks."""

from collections.abc import Iterable

import numpy as np

from ... import Market, best_assortment, can_earn, markets
from ..._validate import Floats
from ...ui import Function, Number, OneOf
from .plot_growing import cheeses
from .scores import ask, scores

SHOP = markets.shop()
_PAIR = ask(markets.shop(2), 0.4)

one_test = Number(
    _PAIR.score,
    "It falls short of 0.4, so none of the 21 windows earns 0.4, and you tried only one.",
    {
        _PAIR.revenue: "That is what the top two earn. The question asks for their total score.",
        ask(SHOP, 0.4).score: "That is the total of three cakes. Here K = 2.",
        ask(markets.shop(6), 0.4).score: "That adds every positive score. Only two cakes fit.",
        scores(SHOP, 0.4)[[0, 1]].sum(): "Those are the dearest two. Rank by score, not by price.",
        scores(SHOP, 0.4)[[3, 4]].sum(): "Those two lead at β = 0. Rank again at β = 0.4.",
    },
)


def _same_items(got: Iterable[int], expected: Iterable[int]) -> bool:
    return sorted(got) == sorted(expected)


def _leaders(key: Floats, K: int) -> list[int]:
    return [int(i) for i in np.argsort(-key)[:K] if key[i] > 0]


def _steps(r: Floats, u: Floats, K: int, count: int) -> tuple[int, ...]:
    """Newton's method, cut short."""
    step = can_earn(r, u, K, 0)
    for _ in range(count - 1):
        step = can_earn(r, u, K, step.revenue)
    return step.items


build_top_k = Function(
    lambda r, u, K, beta: can_earn(r, u, K, beta).items,
    "One sort has searched every assortment.",
    {
        lambda r, u, K, beta: np.argsort((beta - r) * u)[:K]: (
            "When fewer than K scores are positive, leave the spare places empty."
        ),
        lambda r, u, K, beta: [i for i in np.argsort((r - beta) * u)[:K] if r[i] > beta]: (
            "Sorting puts the smallest scores first, and you want the largest."
        ),
        lambda r, u, K, beta: np.flatnonzero(r > beta): "Keep at most K of the positive scores.",
        lambda r, u, K, beta: [i for i in np.argsort((beta - r) * u)[:K] if r[i] >= beta]: (
            "A score of exactly 0 is not positive. Leave that item out."
        ),
        lambda r, u, K, beta: _leaders(r - beta, K): "The score is r − β multiplied by u.",
        lambda r, u, K, beta: _leaders(r * u - beta, K): "Subtract β before multiplying by u.",
    },
    [
        (SHOP.r, SHOP.u, K, beta)
        for K, beta in ((3, 0.25), (3, 0.45), (3, 0.85), (1, 0), (9, 0.5), (2, 1.5))
    ],
    _same_items,
)

_CASES = [SHOP, markets.shop(4), markets.shop(6), cheeses(2), cheeses(3), markets.cars()]

build_best_set = Function(
    lambda r, u, K: best_assortment(r, u, K).items,
    "The last test was the 131 cars. MNL-UCB will call this with its hopes in place of u.",
    {
        lambda r, u, K: _steps(r, u, K, 1): "That is the set at β = 0. Raise β and go round again.",
        lambda r, u, K: _steps(
            r, u, K, 2
        ): "Two rounds are not always enough. Go on while β rises.",
        lambda r, u, K: _leaders(r, K): "Those are the dearest items. Rank by score.",
    },
    [(market.r, market.u, market.K) for market in _CASES],
    _same_items,
)

dropped = OneOf(
    Market([0.6, 1, 1], [1, 0.4, 0.4], 2).best.items,
    "The best single item is not in the best pair, although every r and u is at most 1.",
    {
        (0, 1): "That keeps the best single item, and earns 1/2.4. Try leaving it out.",
        (0, 2): "That keeps the best single item, and earns 1/2.4. Try leaving it out.",
        (0,): "That is the best with room for one. Now there is room for two.",
    },
)
