"""What the showroom's pictures share: the market and the unit of money."""

from dataclasses import replace

from ... import UCB, Market, Result, markets

POLICY, RUNS = UCB(8, 4), 4


def showroom(K: int, top: float) -> Market:
    """The cars, with utilities scaled so that the best seller's is `top`."""
    cars = markets.cars(K)
    return Market(cars.r, top * cars.u, K, cars.names)


def in_millions(result: Result) -> Result:
    """Prices are in thousands of dollars, but regret reads better in millions."""
    return replace(result, regret=result.regret / 1000)
