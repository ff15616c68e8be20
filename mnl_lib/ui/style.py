"""One look for each quantity, throughout the course, and the plotting chores that chapters share.

The colours suit colour-blind readers, and each quantity has its own line or marker, for greyscale.
"""

import math
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import cycler
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.font_manager import get_font_names
from numpy.typing import ArrayLike

from .._validate import Floats

BLACK, BLUE, ORANGE, GREEN = "#1a1a1a", "#0072B2", "#E69F00", "#009E73"
RED, PURPLE, SKY, GREY, PALE = "#CC3311", "#B5569B", "#56B4E9", "#777777", "#d9d9d9"

Look = dict[str, Any]
TRUTH: Look = {"color": BLACK, "linestyle": "-"}  # True and exactly computed values.
ESTIMATE: Look = {"color": BLUE, "linestyle": "-"}  # û, and anything else measured from samples.
UPPER: Look = {"color": ORANGE, "linestyle": "-."}  # ū and confidence bands.
THEORY: Look = {"color": PURPLE, "linestyle": "--"}  # Proved bounds.
REGRET: Look = {"color": RED, "linestyle": "-"}
GUIDE: Look = {"color": GREY, "linestyle": ":", "linewidth": 1.5}  # Reference lines.
TRUE_MARK: Look = {"color": BLACK, "linestyle": "", "marker": "D", "markersize": 6, "zorder": 4}
ESTIMATE_MARK: Look = {"color": BLUE, "linestyle": "", "marker": "o", "markersize": 7, "zorder": 3}
UPPER_MARK: Look = {"color": ORANGE, "linestyle": "", "marker": "v", "markersize": 8, "zorder": 3}
OFF_AXES: Look = {  # A hollow arrowhead on the edge: "it is further this way".
    "linestyle": "", "markersize": 9, "markerfacecolor": "white", "markeredgewidth": 1.8,
    "clip_on": False, "zorder": 6, "scalex": False, "scaley": False,
}  # fmt: skip
OFFERED = GREEN
TINT = "#b8e6d5"  # An offered item, pale enough to write on.
BACKING: Look = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 1}  # For text.

# Fonts with Chinese and Japanese letters, on Linux, macOS and Windows. Each one in use slows text.
_CJK = [
    "Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans SC", "Source Han Sans SC",
    "WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "Droid Sans Fallback", "Arial Unicode MS",
    "PingFang SC", "Hiragino Sans GB", "Microsoft YaHei", "SimHei", "Yu Gothic",
]  # fmt: skip

RC: dict[Any, Any] = {
    "font.family": ["DejaVu Sans", *sorted({*_CJK} & {*get_font_names()}, key=_CJK.index)[:1]],
    "font.size": 12,
    "axes.titlesize": 12.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.facecolor": "white",
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY]),
    "axes.formatter.useoffset": False,
    "lines.linewidth": 2.2,
    "legend.fontsize": 11,
    "legend.loc": "upper left",
    "legend.edgecolor": "none",
    "legend.framealpha": 0.85,
    "legend.labelspacing": 0.25,
    "legend.handlelength": 1.5,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 0.9,
    "legend.borderaxespad": 0.25,
    "legend.borderpad": 0.2,
    "text.parse_math": False,  # An item's name stays text, whatever it holds. Use Unicode.
    "svg.hashsalt": "mnl",
}

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power(exponent: int) -> str:
    return f"10{str(exponent).translate(_RAISED)}" if exponent else "1"


def short(x: float, plain_below: float = 1e5) -> str:
    """A number for a tick or a slider: 0.25, 5,000, 10⁶, 2·10⁷."""
    if x == 0 or 1e-3 <= abs(x) < plain_below or not math.isfinite(x):
        return f"{x + 0.0:,.6g}".replace("-", "−").replace("inf", "∞")  # Adding 0 turns −0 to 0.
    digits, exponent = f"{x:.2e}".split("e")
    factor = f"{float(digits):g}·".replace("-", "−")
    return f"{'' if factor == '1·' else factor}{power(int(exponent))}"


def number(x: float, digits: int = 3) -> str:
    """A number for a caption, to `digits` figures: 0.353, −12.5, 4,087,980, 1.2·10⁻⁵."""
    if 10**digits <= abs(x) < 1e9:
        return f"{x:,.0f}".replace("-", "−")
    return short(float(f"{x:.{digits}g}"), 1e6)


def count(n: float, noun: str) -> str:
    """Such as "1 epoch" or "1,500 epochs"."""
    return f"{number(n)} {noun}{'' if n == 1 else 's'}"


def change(old: float, new: float, digits: int = 3) -> str:
    """Such as "rises from 0.3531 to 0.3534", with the figures that it takes, or "stays at 0.35"."""
    for shown in range(digits, 7):
        if (before := number(old, shown)) != (after := number(new, shown)):
            return f"{'rises' if new > old else 'falls'} from {before} to {after}"
    return f"stays at {number(old, digits)}"


def sizes(n: int, K: int) -> str:
    """The sliders' n and K for a title, with the capacity that a K above n really means."""
    return f"n = {n}, K = {K}" + (f" → {n}" if n < K else "")


def label(name: str, width: int = 10) -> str:
    """A name on one line, cut to the width of `width` Latin letters. A Chinese one takes two."""
    text = " ".join("".join(c if c.isprintable() else " " for c in name).split())
    room = np.cumsum([1 + (unicodedata.east_asian_width(c) in "WF") for c in text])
    return text if np.all(room <= width) else text[: int(np.sum(room < width))].rstrip() + "…"


def ceiling(x: float) -> float:
    """The next of 1, 2, 5, 10, … An axis that ends there holds still through small changes."""
    if x <= 0:
        return 1.0
    unit = 10.0 ** math.floor(math.log10(x))
    return next(step * unit for step in (1, 2, 5, 10, 20) if step * unit >= x)


def spread(places: ArrayLike, gap: float, top: float = np.inf) -> Floats:
    """Move labels apart until they are `gap` from each other, keeping their order."""
    moved = np.array(places, float)
    order = np.argsort(moved, kind="stable")
    steps = gap * np.arange(len(moved))
    rest = moved[order] - steps
    # Halfway between pushing every label up and pushing every label down.
    rest = (np.maximum.accumulate(rest) + np.minimum.accumulate(rest[::-1])[::-1]) / 2
    moved[order] = np.minimum(rest, top - steps.max(initial=0)) + steps
    return moved


def bars(
    ax: Axes,
    x: ArrayLike,
    top: ArrayLike,
    bottom: ArrayLike = 0,
    width: ArrayLike = 0.8,
    **look: Any,
) -> PolyCollection:
    """Bars from `bottom` to `top`, as one artist: many times faster than `ax.bar`."""
    x, top, bottom, half = np.broadcast_arrays(np.atleast_1d(x), top, bottom, np.divide(width, 2))
    corners = [[x - half, bottom], [x - half, top], [x + half, top], [x + half, bottom]]
    collection = PolyCollection(list(np.transpose(corners, (2, 0, 1))), **{"linewidth": 0} | look)
    ax.add_collection(collection)
    return collection


def lines(ax: Axes, x: ArrayLike, rows: ArrayLike, **look: Any) -> None:
    """A curve over `x` for each row, as one artist: many times faster than `ax.plot`."""
    ax.add_collection(LineCollection(list(np.stack(np.broadcast_arrays(x, rows), -1)), **look))


def mark_off_axes(ax: Axes) -> None:
    """Point from the edge at each marker, and each labelled curve, that the limits leave out.

    Call it last, once the limits are set.
    """
    found = [
        (dots.get_offsets(), [*dots.get_facecolors(), *dots.get_edgecolors()], False)
        for dots in ax.collections
        if isinstance(dots, PathCollection)
    ]
    for line in ax.lines:
        curve, points = line.get_linestyle() != "None", line.get_xydata()
        if line.get_transform() is not ax.transData:  # axhline or axvline
            points = (line.get_transform() - ax.transData).transform(points).mean(0, keepdims=True)
        if not curve or not line.get_label().startswith("_"):
            found.append((points, [line.get_color()], curve))
    low, high = np.sort([ax.get_xlim(), ax.get_ylim()]).T
    flipped = np.where([ax.xaxis_inverted(), ax.yaxis_inverted()], -1, 1)
    for points, colours, curve in found:
        points = np.asarray(points, float)
        pinned = points.clip(low, high)
        away = np.sign(points - pinned) * flipped * ~np.isclose(points, pinned, 1e-9, 0)
        known = ~np.isnan(points).any(axis=1)
        lost = np.flatnonzero(known & away.any(axis=1))
        if curve:  # One sign, and only if none of it shows.
            crosses = (np.ptp(away[lost], axis=0) == 2).all() if len(lost) else True
            lost = lost[:0] if crosses or len(lost) < known.sum() else lost[[len(lost) // 2]]
        for k in lost:
            marker = "^" if away[k, 1] > 0 else "v" if away[k, 1] else "<>"[int(away[k, 0] > 0)]
            colour = colours[k if len(colours) >= len(points) else 0]
            ax.plot(*pinned[k], marker=marker, color=colour, **OFF_AXES)


def note(ax: Axes, text: str) -> None:
    """Say, in the middle of a panel, why it has nothing to show."""
    ax.text(0.5, 0.5, text, transform=ax.transAxes, ha="center", va="center", color=GREY)


def item_axis(ax: Axes, names: Sequence[str]) -> None:
    """Put items along x: by name if there are few, else by number."""
    n = len(names)
    ticks = range(0, n, 1 if n <= 12 else int(ceiling(n / 8)))
    ax.set_xticks(ticks, [label(names[i], 12) if n <= 12 else str(i) for i in ticks])
    ax.set_xlim(-0.6, n - 0.4)
