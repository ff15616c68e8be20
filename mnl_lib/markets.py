"""The markets that the course uses."""

import csv
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from . import _validate
from ._validate import Floats
from .market import Market, generator

MAX_GENERATED_ITEMS = 10**7


def shop(K: int = 3) -> Market:
    """The running example: a bakery with six recipes and room for three in the window."""
    names = ["Gateau", "Tart", "Eclair", "Brownie", "Scone", "Bun"]
    return Market([1.0, 0.9, 0.8, 0.7, 0.5, 0.3], [0.1, 0.4, 0.3, 0.6, 1.0, 0.9], K, names)


def graded(n: int, K: int) -> Market:
    """The more expensive the item, the less it is liked, so a first optimistic guess is wrong."""
    n = _validate.whole("n", n, 1, MAX_GENERATED_ITEMS)
    return Market(np.linspace(1, 0.55, n), np.linspace(0.05, 0.5, n), K)


def uniform(n: int, K: int, seed: int = 0) -> Market:
    """Revenues and utilities drawn uniformly from [0, 1]."""
    r, u = generator(seed).random((2, _validate.whole("n", n, 1, MAX_GENERATED_ITEMS)))
    return Market(r, u, K)


def lower_bound(n: int, K: int, epsilon: float, seed: int = 0) -> Market:
    """Equal revenues; u = (1+ε)/K on K hidden items, placed at random, and 1/K on the rest.

    The lower bound takes K ≥ 2, n ≥ 4K and ε ≤ 1. With K = 1 the hidden utility exceeds 1.
    """
    n = _validate.whole("n", n, 1, MAX_GENERATED_ITEMS)
    K = min(_validate.whole("K", K), n)
    hidden = generator(seed).permutation(n) < K
    return Market(np.ones(n), (1 + _validate.number("epsilon", epsilon) * hidden) / K, K)


class CarData(NamedTuple):
    code: tuple[str, ...]
    region: tuple[str, ...]
    price: Floats  # Thousands of deflated dollars.
    share: Floats


def car_data() -> CarData:
    """The 131 car models sold in the United States in 1990.

    From Berry, Levinsohn and Pakes (1995, 1999), as extracted by Andrews, Gentzkow and Shapiro
    (2017) and distributed in PyBLP 1.3.0 (Conlon and Gortmaker).
    """
    text = (files("mnl_lib") / "data" / "cars_1990.csv").read_text(encoding="utf-8")
    code, region, price, share = zip(*list(csv.reader(text.splitlines()))[1:], strict=True)
    return CarData(code, region, np.array(price, float), np.array(share, float))


def cars(K: int = 10) -> Market:
    """A showroom of the real cars: r is the price in thousands of dollars, u = share / max share.

    That scale makes visitors about 205 times keener than the whole population. It is a modelling
    choice, not a measurement.
    """
    data = car_data()
    return Market(data.price, data.share / data.share.max(), K, data.code)
