"""Two items' counts in the same epoch rise and fall together."""

import numpy as np
from matplotlib.axes import Axes

from ... import Market, sample_epochs
from ..._validate import Floats, Ints
from ...ui import Explorer, Seed, Slider, Toggle, style

COUNTS = 7
ENOUGH = 20  # Epochs needed before a column's mean is drawn.


def pairs(brownie: float, scone: float, epochs: int, apart: bool, seed: int) -> tuple[Ints, Ints]:
    """Brownies in each epoch, and scones in the same one or, if `apart`, in the next."""
    X = sample_epochs(Market([1, 1], [brownie, scone], 2), [0, 1], epochs + 1, seed)
    return X[:-1, 0], X[1:, 1] if apart else X[:-1, 1]


def joint_shares(x: Ints, y: Ints) -> tuple[Floats, Floats]:
    """Each pair's share, and ±1 where it is three standard errors from what independence gives."""
    seen = np.histogram2d(x, y, [np.arange(COUNTS + 1) - 0.5] * 2)[0]
    across, up = (np.bincount(v, minlength=COUNTS)[:COUNTS] for v in (x, y))
    expected = np.outer(across, up) / len(x)
    clear = np.abs(seen - expected) > 3 * np.sqrt(expected + 1)
    return seen / len(x), np.sign(seen - expected) * clear


def column_means(x: Ints, y: Ints) -> Floats:
    """Rows of: a value of x, the mean of y there, and its standard error."""
    columns = [(a, y[x == a]) for a in range(COUNTS)]
    rows = [(a, c.mean(), c.std(ddof=1) / len(c) ** 0.5) for a, c in columns if len(c) >= ENOUGH]
    return np.reshape(rows, (-1, 3))


def _draw(
    left: Axes, right: Axes, brownie: float, scone: float, epochs: int, apart: bool, seed: int
) -> str:
    x, y = pairs(brownie, scone, epochs, apart, seed)
    which = "next" if apart else "same"
    share, excess = joint_shares(x, y)
    a, b = np.meshgrid(range(COUNTS), range(COUNTS), indexing="ij")
    for cells, colour, marker, label in [
        (excess > 0, style.BLUE, "o", "too common"),
        (excess < 0, style.ORANGE, "s", "too rare"),
        (excess == 0, style.GREY, "o", None),
    ]:
        area = 1500 * share[cells] * (np.pi / 4 if marker == "s" else 1)
        left.scatter(a[cells], b[cells], area, colour, marker=marker, linewidths=1)
        if label:
            left.plot([], [], marker, color=colour, label=label)
    left.legend(ncols=2)
    left.set(xticks=range(COUNTS), yticks=range(COUNTS))
    left.set(xlim=(-0.9, COUNTS - 0.5), ylim=(-1.1, COUNTS + 0.6))
    left.set(xlabel="brownies in an epoch", ylabel=f"scones in the {which} epoch")
    left.set_title("Area shows the share of epochs")

    value, mean, error = column_means(x, y).T
    right.axhline(scone, **style.GUIDE, label="if independent")
    right.vlines(value, mean - 2 * error, mean + 2 * error, color=style.BLUE, linewidth=1.5)
    right.plot(value, mean, **style.ESTIMATE_MARK, label="sample, ± 2 standard errors")
    right.set(xlim=(-0.5, COUNTS - 0.5), ylim=(0, 6), xticks=range(COUNTS))
    right.set(xlabel="brownies in an epoch", ylabel=f"mean scones, {which} epoch")
    right.set_title("The mean of each column")
    right.legend()
    style.mark_off_axes(right)
    covariance = style.number(round(np.cov(x, y)[0, 1], 3))
    return (
        f"{epochs:,} epochs. The sample covariance is {covariance};"
        f" the product of the utilities is {brownie:g} × {scone:g} = {brownie * scone:.2f}."
    )


joint = Explorer(
    _draw,
    {
        "brownie": Slider.linear("brownie's utility", 0.1, 1, 0.1, 0.6),
        "scone": Slider.linear("scone's utility", 0.1, 1, 0.1, 1),
        "epochs": Slider.log("epochs", 100, 50_000, 20_000),
        "apart": Toggle("Scones from the next epoch", False),
        "seed": Seed(),
    },
    alt="Bubbles for the joint counts of brownies and scones in an epoch, beside the mean number of"
    " scones, which rises along a line with the number of brownies.",
    presets={"Different epochs": {"apart": True}, "An unloved scone": {"scone": 0.1}},
    margins=(0.75, 0.2, 0.65, 0.35, 0.9),
)
