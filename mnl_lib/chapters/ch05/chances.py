"""Writing and plotting probabilities from their logarithms, since some are too small for floats."""

import math

from matplotlib.axes import Axes

from ...ui.style import power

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


def chance_axis(ax: Axes, decades: int, step: int, above: float = 0.0) -> None:
    """A y axis for natural logarithms, labelled in powers of ten from 1 downwards."""
    exponents = range(0, -decades - 1, -step)
    ax.set_yticks([e * LN10 for e in exponents], [power(e) for e in exponents])
    ax.set_ylim(-decades * LN10, (above or 0.03 * decades) * LN10)
