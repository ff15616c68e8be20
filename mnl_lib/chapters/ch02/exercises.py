"""Chapter 2's exercise checks."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import Market, best_assortment, can_earn, markets
from ..._validate import Floats
from ...ui import Function, Number, OneOf
from ..shared.bakery import SHOP
from .plot_growing import cheeses
from .scores import top_k, total_score

_PAIR = top_k(markets.shop(2), 0.4)

one_test = Number(
    _PAIR.score,
    "It falls short of 0.4, so none of the 21 windows earns 0.4, and you tried only one.",
    {
        _PAIR.revenue: "That is what the top two earn. The question asks for their total score.",
        top_k(SHOP, 0.4).score: "That is the total of three cakes. Here K = 2.",
        top_k(markets.shop(6), 0.4).score: "That adds every positive score. Only two cakes fit.",
        total_score(SHOP, [0, 1], 0.4): "Those are the most expensive two. Rank by score.",
        total_score(SHOP, [3, 4], 0.4): "Those two lead at β = 0. Rank again at β = 0.4.",
    },
)


def _same_items(got: Any, expected: Any) -> bool:
    """A set may come inside an Assortment or a Step."""
    return sorted(getattr(got, "items", got)) == sorted(getattr(expected, "items", expected))


def _leaders(key: Floats, K: int) -> list[int]:
    return [int(i) for i in np.argsort(-key)[:K] if key[i] > 0]


def _steps(r: Floats, u: Floats, K: int, count: int) -> tuple[int, ...]:
    """Newton's method, cut short."""
    step = can_earn(r, u, K, 0)
    for _ in range(count - 1):
        step = can_earn(r, u, K, step.revenue)
    return step.items


def _by_score(pick: Callable[[Floats, int], Any]) -> Callable[..., Any]:
    return lambda r, u, K, beta: pick((r - beta) * u, K)


build_top_k = Function(
    lambda r, u, K, beta: can_earn(r, u, K, beta).items,
    "One sort has searched every assortment.",
    {
        _by_score(lambda score, K: np.argsort(-score)[:K]): (
            "When fewer than K scores are positive, leave the spare places empty."
        ),
        _by_score(lambda score, K: [i for i in np.argsort(score)[:K] if score[i] > 0]): (
            "Sorting puts the smallest scores first, and you want the largest."
        ),
        _by_score(lambda score, K: np.argsort(score)[:K]): (
            "Sorting puts the smallest scores first. You want the largest, if they are positive."
        ),
        _by_score(lambda score, K: np.sort(score)[-K:]): (
            "Those are scores. Return item numbers: np.argsort gives them in order of score."
        ),
        _by_score(lambda score, K: np.flatnonzero(score > 0)): "Keep at most K of those items.",
        _by_score(lambda score, K: [i for i in np.argsort(-score)[:K] if score[i] >= 0]): (
            "A score of exactly 0 is not positive. Leave that item out."
        ),
        _by_score(lambda score, K: score[_leaders(score, K)]): (
            "Those are the top scores. Return the numbers of the items that have them."
        ),
        lambda r, u, K, beta: [i for i in np.argsort((beta - r) * u)[:K] if r[i] > beta]: (
            "An item with u = 0 has a score of 0, whatever its price. Leave it out."
        ),
        lambda r, u, K, beta: _leaders(r - beta, K): "The score is r − β multiplied by u.",
        lambda r, u, K, beta: _leaders(r * u - beta, K): "Subtract β before multiplying by u.",
    },
    [
        *((SHOP.r, SHOP.u, 3, beta) for beta in (0.25, 0.45, 0.85, 1.5)),
        (SHOP.r, SHOP.u, 1, 0),
        (SHOP.r, SHOP.u, 9, 0.5),
        (np.array([8.0, 9.0, 6.0]), np.array([2.0, 0.0, 3.0]), 3, 5),
    ],
    _same_items,
)

_CASES = [SHOP, markets.shop(4), markets.shop(6), cheeses(2), cheeses(3), markets.cars()]

build_best_set = Function(
    lambda r, u, K: best_assortment(r, u, K).items,
    "The last test was the 131 cars. MNL-UCB will call this with its indices in place of u.",
    {
        lambda r, u, K: _steps(r, u, K, 1): "That is the set at β = 0. Raise β and go round again.",
        lambda r, u, K: _steps(r, u, K, 2): "Two rounds may not be enough. Go on while β rises.",
        lambda r, u, K: _leaders(r, K): "Those are the most expensive items. Rank by score.",
        lambda r, u, K: can_earn(r, u, K, min(1, best_assortment(r, u, K).revenue)): (
            "Your β stops at 1, but prices can be higher. Newton's method needs no upper end."
        ),
    },
    [(market.r, market.u, market.K) for market in _CASES],
    _same_items,
    endless="Stop as soon as the set earns no more than β: at the optimum it earns exactly β, again"
    " and again. And do not try every set, since the last test has 131 items.",
)

dropped = OneOf(
    Market([0.6, 1, 1], [1, 0.4, 0.4], 2).best.items,
    "The best single item is not in the best pair, although every r and u is at most 1.",
    {
        (0, 1): "That keeps the best single item, and earns 1/2.4. Try leaving it out.",
        (0, 2): "That keeps the best single item, and earns 1/2.4. Try leaving it out.",
        (0,): "That is the best with room for one. Now there is room for two.",
        (0, 1, 2): "There is room for only two.",
        (2, 3): "Did you count from 1? The items are 0, 1 and 2.",
    },
)
