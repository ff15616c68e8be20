"""The two sides of a conjecture along each variable, and the room between them."""

import numpy as np
from matplotlib.figure import Figure

from ...ui import style
from ...ui.canvas import styled
from .finding import Curve


def draw(curves: list[Curve], step: int) -> Figure:
    """`step` is 1 if the left side is meant to be the smaller one."""
    with styled(), np.errstate(all="ignore"):
        figure = Figure(
            (min(10, 3 + 3.5 * len(curves)) + 3 * len(curves[3:]), 4.2), layout="constrained"
        )
        axes = figure.subplots(2, len(curves), sharex="col", squeeze=False)
        for (top, bottom), curve in zip(axes.T, curves, strict=True):
            small, large, error = curve.sides.T
            left, right = (small, large)[::step]
            top.plot(curve.x, left, **style.TRUTH, label="left")
            top.plot(curve.x, right, **style.THEORY, label="right")
            bottom.plot(curve.x, curve.room, **style.ESTIMATE)
            bottom.axhline(0, color=style.GREY, linewidth=1)
            bottom.set(xlabel=curve.name, ylabel="room" + ", relative" * curve.relative)
            if curve.log:
                bottom.set_xscale("log")
                bottom.xaxis.set_major_formatter(lambda x, _: style.short(x))
                bottom.xaxis.set_minor_formatter("")
            else:
                bottom.locator_params("x", nbins=4)
            for ax in (top, bottom):
                ax.axvline(curve.here, **style.GUIDE)
                shade = {"color": style.RED, "alpha": 0.15, "transform": ax.get_xaxis_transform()}
                ax.fill_between(curve.x, 0, 1, where=small - large > error, **shade)
        axes[0, 0].legend(loc="best")
        axes[0, 0].set_ylabel("the two sides")
    return figure
