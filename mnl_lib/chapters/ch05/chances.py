"""The brownie's mean, and probabilities shown from their logarithms, since some are tiny."""

import math

from matplotlib.axes import Axes

from ...ui.style import power
from ..shared.bakery import BROWNIE, SHOP

MU = float(SHOP.u[BROWNIE])
LN10 = math.log(10)


def chance(log_p: float) -> str:
    """Two significant figures of exp(log_p): 0.031, 4.2·10⁻¹²."""
    if log_p == -math.inf:
        return "0"
    if -3 <= log_p / LN10 < 2:
        return f"{float(f'{math.exp(log_p):.2g}'):g}"
    exponent, rest = divmod(log_p / LN10, 1)
    digits, carry = f"{10**rest:.1e}".split("e")
    return f"{digits}·{power(int(exponent) + int(carry))}"


def chance_axis(ax: Axes, lowest: float, highest: float = 0, room: float = 0.03) -> None:
    """A y axis for natural logarithms, in powers of ten, with a share of `room` above `highest`."""
    low, high = round(lowest / LN10, 9), round(highest / LN10, 9)
    step = next(step for step in (1, 2, *(3 * 2**k for k in range(20))) if 4 * step >= high - low)
    first, last = step * math.floor(low / step), step * math.ceil(high / step)
    exponents = range(first, last + 1, step)
    ax.set_yticks([e * LN10 for e in exponents], ["10" if e == 1 else power(e) for e in exponents])
    ax.set_ylim(first * LN10, (last + room * (last - first)) * LN10)
