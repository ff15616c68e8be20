"""Chapter 10's exercise checks."""

from ... import MixedMarket, radius
from ...indices import ucb_index
from ...ui import Function, Number, OneOf

from_shares = Number(
    0.2 / 0.4,
    "A utility is a share divided by the share who bought nothing.",
    {
        0.2: "That is its share. A utility is measured against walking away.",
        0.2 / 0.6: "That is its share of the buyers. Compare it with those who bought nothing.",
        0.2 / 0.8: "Not all of the other 80% walked away: some bought the other cars.",
        0.2 / 0.3: "That is the showroom's rescaling. Here the share who walk away is measured.",
    },
)

keener_visitors = OneOf(
    "B",
    "Keener visitors raise β*, so the cut-off price rises and the cheaper cars drop out.",
    {
        "A": "More of them buy, so a cheap car now takes more sales from others. What does β* do?",
        "C": "The ratios of the utilities stay the same, but walking away still has weight 1.",
    },
    names={"grow": "A", "shrink": "B", "stays the same": "C"},
)


def _uncapped(N: float, purchases: float, L: float, first: float = 100.0) -> float:
    return first if N == 0 else purchases / N + radius(purchases / N, N, L, 8, 4)


no_cap = Function(
    _uncapped,
    "This repairs the cap but not C3, so it comes with no theorem.",
    {
        (lambda N, purchases, L: 100.0 if N == 0 else ucb_index(N, purchases, L, 8, 4)): (
            "The index still stops at 1."
        ),
        (lambda N, purchases, L: _uncapped(N, purchases, L, 1.0)): (
            "An untried car with the index 1 may be undervalued for ever. Start it at 100."
        ),
        (lambda N, purchases, L: purchases / N + radius(purchases / N, N, L) if N else 100.0): (
            "That is the radius (32, 80), which mnl.radius uses unless you pass it 8 and 4."
        ),
    },
    [(400, 1200, 15.0), (5000, 500, 15.0), (20, 0, 12.0), (0, 0, 12.0)],
)

*_sales, _no_purchase = MixedMarket([1, 1], [[1, 1], [0, 0]], [1, 1], 2).probabilities([0, 1])

odds_in_company = Number(
    _sales[0] / _no_purchase,
    "Alone it was 1/3. Under MNL the count would not have moved.",
    {
        1 / 3: "That is its count when shown alone. Work out both chances again with the twin.",
        _sales[0]: "That is its chance of a sale. Divide by the chance of no purchase.",
        1 / 2: "That averages the crowds' utilities. Average their choice probabilities instead.",
    },
    tolerance=0.02,
)
