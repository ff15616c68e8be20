"""The log-likelihood of two utilities, with and without a summit."""

import numpy as np
from matplotlib.axes import Axes

from ... import NO_PURCHASE, Market, fit_utilities
from ..._validate import Ints
from ...fit import tally
from ...ui import Choice, Explorer, Seed, Slider, Toggle, style
from ..shared.bakery import BROWNIE, SHOP, TART, Window

PAIR = Market(SHOP.r[[TART, BROWNIE]], SHOP.u[[TART, BROWNIE]], 2, ["Tart", "Brownie"])
Windows = tuple[Window, ...]
TOGETHER: Windows = ((0, 1),)
MIXED: Windows = ((0, 1), (0,), (1,))
LOW, HIGH = 0.03, 30
AXIS = np.geomspace(LOW, HIGH, 91)
GRID = np.stack(np.meshgrid(AXIS, AXIS), axis=-1)
DROPS = [-1e9, -100, -30, -10, -3, -1, 1e-9]
SHADES = ["#ffffff", "#e8f2f9", "#cbe2f1", "#a3cce6", "#72b0d8", "#3f92c6"]


def visits(windows: Windows, T: int, receipts: bool, seed: int) -> tuple[np.ndarray, Ints]:
    """Offers and choices of T customers, who see the windows in turn."""
    rng, turn = np.random.default_rng(seed), np.arange(T) % len(windows)
    offers, choices = np.array([[0 in S, 1 in S] for S in windows])[turn], np.empty(T, np.int64)
    for j, S in enumerate(windows):
        choices[turn == j] = PAIR.sample(S, int(np.sum(turn == j)), rng)
    kept = (choices != NO_PURCHASE) | (not receipts)
    return offers[kept], choices[kept]


def _draw(left: Axes, right: Axes, windows: Windows, T: int, receipts: bool, seed: int) -> str:
    offers, choices = visits(windows, T, receipts, seed)
    sales, fit = tally(offers, choices), fit_utilities(offers, choices)
    sold, summit = sales.bought.sum(axis=0), set(fit.status) == {"estimated"}
    height = sales.log_likelihood(GRID)
    # With no summit, cut through the highest point in view instead.
    through = fit.u if summit else GRID.reshape(-1, 2)[height.argmax()]
    cut = np.outer(AXIS, through / through[0])
    section, highest = sales.log_likelihood(cut), sales.log_likelihood(through)
    left.contourf(AXIS, AXIS, np.minimum(height - highest, 0), DROPS, colors=SHADES)
    left.plot(*cut.T, **style.GUIDE | {"color": style.BLACK})
    left.plot(*PAIR.u, **style.TRUE_MARK, label="truth")
    right.plot(AXIS, section - max(highest, section.max()), **style.ESTIMATE)
    if summit:
        mark = style.ESTIMATE_MARK | {"markeredgecolor": "white", "markersize": 10}
        left.plot(*fit.u, **mark, label="best fit")
        right.plot(fit.u[0], 0, **mark)
    left.set(xscale="log", yscale="log", xlim=(LOW, HIGH), ylim=(LOW, HIGH))
    left.set(xlabel="tart's utility", ylabel="brownie's utility")
    left.set_title(f"Log-likelihood, {T:,} customers")
    left.legend()
    right.set(xscale="log", xlim=(LOW, HIGH), ylim=(-60, 5), title="Along the dotted line")
    right.set_xlabel("tart's utility (brownie's in proportion)")
    right.set_ylabel("log-likelihood, less its highest")
    style.mark_off_axes(left)
    style.mark_off_axes(right)

    data = f"Tarts {sold[0]:,.0f}, brownies {sold[1]:,.0f}, refusals {sales.declined.sum():,.0f}."
    if not fit.exists:
        return f"{data} There is no maximum: larger utilities always fit better."
    if not summit:
        return f"{data} A cake that has never sold has no positive estimate."
    expected = sales.expected(fit.u)
    return (
        f"{data} The fit is ({fit.u[0]:.3f}, {fit.u[1]:.3f}), which predicts {expected[0]:,.1f}"
        f" tarts and {expected[1]:,.1f} brownies."
    )


likelihood = Explorer(
    _draw,
    {
        "T": Slider.log("customers T", 5, 10_000, 100),
        "windows": Choice("windows", {"together, and each alone": MIXED, "together": TOGETHER}),
        "receipts": Toggle("Record sales only", False),
        "seed": Seed(),
    },
    alt="Contours of the log-likelihood of two utilities, forming one hill near the truth, beside a"
    " concave cross-section through its summit.",
    presets={
        "Ten times the data": {"T": 1000},
        "One window": {"windows": TOGETHER},
        "Receipts only": {"windows": TOGETHER, "receipts": True},
    },
    margins=(0.9, 0.3, 0.65, 0.35, 1.1),
)
