"""The two sides of a conjecture along each variable, and the room between them."""

from typing import Any, NamedTuple

import numpy as np

from ..._validate import Floats
from .finding import Point
from .inequality import Inequality


class Curve(NamedTuple):
    name: str
    x: Any
    here: float
    sides: Floats  # Three rows: small, large, and what rounding could do.
    log: bool = False

    @property
    def fails(self) -> Any:
        return self.sides[0] - self.sides[1] > self.sides[2]

    @property
    def relative(self) -> bool:
        """Is the room given as a share of the larger side? Against 0 that would always be ±1."""
        return bool((np.sign(self.sides[0]) * np.sign(self.sides[1]) > 0).any())

    @property
    def room(self) -> Floats:
        """What the conjecture has to spare, which is negative where it fails."""
        small, large, _ = self.sides
        return (large - small) / (np.maximum(abs(small), abs(large)) if self.relative else 1)


@np.errstate(all="ignore")
def along(claim: Inequality, point: Point, name: str, zoom: float = 1) -> Curve:
    """The two sides along one variable, close enough to the point for a failure to show."""
    values, log = claim.free[name].around(point[name], zoom)
    sides = np.full((3, len(values)), np.nan)
    for column, x in zip(sides.T, values, strict=True):
        case = claim.case(point | {name: x})
        if case and case.error <= 0.01 * (abs(case.small) + abs(case.large)):
            column[:] = case.small, case.large, case.error
    curve = Curve(name, np.array(values, float), point[name], sides, log)
    room = np.nan_to_num(curve.room)
    too_faint = curve.fails.any() and -room.min() < room.max() / 30
    can_zoom = not log and zoom < 1e6 and len(values) > 30
    return along(claim, point, name, 3 * zoom) if too_faint and can_zoom else curve


@np.errstate(all="ignore")
def draw(curves: list[Curve], step: int) -> Any:
    """`step` is 1 if the left side is meant to be the smaller one."""
    from matplotlib.figure import Figure

    from ...ui import style
    from ...ui.canvas import styled

    if not curves:
        return None
    with styled():
        width = min(10, 3 + 3.5 * len(curves)) + 3 * len(curves[3:])
        figure = Figure((width, 4.2), layout="constrained")
        axes = figure.subplots(2, len(curves), sharex="col", squeeze=False)
        for (top, bottom), curve in zip(axes.T, curves, strict=True):
            left, right = curve.sides[:2][::step]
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
                ax.fill_between(curve.x, 0, 1, where=curve.fails, **shade)
        axes[0, 0].legend(loc="best")
        axes[0, 0].set_ylabel("the two sides")
    return figure
