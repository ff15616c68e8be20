"""A cake's raw purchase rate depends on the company it keeps."""

import numpy as np
from matplotlib.axes import Axes

from ... import all_assortments
from ...ui import Explorer, Pick, style
from ..shared.bakery import BROWNIE, SHOP, TART, Window
from ..shared.blocks import column

OTHERS = (0, 2, 4, 5)
RATES = [
    [SHOP.probabilities(S)[S.index(i)] for S in all_assortments(SHOP.n, SHOP.K) if i in S]
    for i in range(SHOP.n)
]


def _draw(left: Axes, right: Axes, tart: Window, brownie: Window) -> str:
    shares = []
    for x, (cake, rivals) in enumerate([(TART, tart), (BROWNIE, brownie)]):
        S = [cake, *(OTHERS[j] for j in rivals)]
        p = SHOP.probabilities(S)
        column(left, x, p, [*(f"{SHOP.names[i]} " for i in S), "nothing "])
        shares.append(p[0])
    left.set_xticks([0, 1], ["the tart's window", "the brownie's"])
    left.set(xlim=(-0.5, 1.5), title="Two windows")

    u = np.repeat(SHOP.u, len(RATES[0]))
    right.plot(
        u, np.ravel(RATES), "_", color=style.GREY, markersize=13, label="a window of up to 3"
    )
    mark = style.ESTIMATE_MARK | {"linestyle": "-", "markersize": 9}
    right.plot(SHOP.u[[TART, BROWNIE]], shares, **mark, label="your two windows")
    for name, utility, rates in zip(SHOP.names, SHOP.u, RATES, strict=True):
        right.text(utility, max(rates) + 0.025, name, ha="center", fontsize=10.5)
    right.set(xlim=(0, 1.08), ylim=(0, 0.58), xlabel="true utility u", ylabel="purchase rate")
    right.set_title("Each cake's rate in all its windows")
    right.legend()
    verdict = "wrongly" if shares[0] > shares[1] else "rightly"
    ranking = "tie" if np.isclose(*shares) else f"rank them {verdict}"
    return (
        f"The tart (u = {SHOP.u[TART]:g}) sells to {shares[0]:.1%} and the brownie"
        f" (u = {SHOP.u[BROWNIE]:g}) to {shares[1]:.1%}. The raw rates {ranking}."
    )


_NAMES = [SHOP.names[i] for i in OTHERS]
rates = Explorer(
    _draw,
    {
        "tart": Pick("Beside the tart:", _NAMES, (0, 1)),
        "brownie": Pick("Beside the brownie:", _NAMES, (2, 3)),
    },
    alt="Customers' shares in two windows, beside the range of purchase rates of each cake over all"
    " its windows. The ranges overlap widely.",
    presets={"Same company": {"brownie": (0, 1)}, "Each alone": {"tart": (), "brownie": ()}},
    panels=(1, 1.5),
    margins=(0.8, 0.2, 0.65, 0.35, 0.95),
)
