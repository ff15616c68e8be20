"""Sweep every explorer over the ends and corners of its controls."""

import itertools
import random

import pytest
from matplotlib.text import Text

from mnl_lib.chapters import explorers
from mnl_lib.ui import Explorer, Slider
from mnl_lib.ui.canvas import styled

EXPLORERS = explorers()
MAX_CORNERS = 16
MAX_FRAMES = 2


def settings(explorer):
    """Each end of each control, each preset, and the corners (a seeded sample if many)."""
    ends = {name: control.ends() for name, control in explorer.controls.items()}
    yield from ({name: value} for name, values in ends.items() for value in values)
    yield from explorer.presets.values()
    ends.pop("seed", None)
    corners = list(itertools.product(*([v[0], v[-1]] for v in ends.values())))
    if len(corners) > MAX_CORNERS:
        corners = [corners[0], corners[-1], *random.Random(0).sample(corners, MAX_CORNERS - 2)]
    yield from (dict(zip(ends, corner, strict=True)) for corner in corners)


def cut_off(canvas):
    """Titles, axis labels and legends that leave the picture."""
    parts = []
    for ax in canvas.axes:
        parts += [ax.set_title(ax.get_title("left")), ax.get_legend()]
        parts += [ax.xaxis.label, ax.yaxis.label] * ax.axison
    page = canvas.figure.bbox.padded(2)
    boxes = {p: p.get_window_extent() for p in parts if p and (type(p) is not Text or p.get_text())}
    return [
        p for p, box in boxes.items() if not (page.contains(*box.p0) and page.contains(*box.p1))
    ]


def picture(explorer, canvas, changes, frames=None):
    *_, frame = itertools.islice(explorer.frames(canvas, explorer.values(**changes)), frames)
    with styled():
        image = canvas.jpeg()
        assert not cut_off(canvas), changes
    assert frame.caption and "nan" not in frame.caption.lower().split(), changes
    assert canvas.figure.axes == canvas.axes, "a drawing must not add axes"
    return image, frame.caption


def sweep(explorer):
    canvas = explorer.canvas()
    opening = picture(explorer, canvas, {})
    seen = {picture(explorer, canvas, changes, MAX_FRAMES) for changes in settings(explorer)}
    assert len(seen) > 1, "no control changes the picture"
    assert picture(explorer, canvas, {}) == opening, "the picture depends on earlier settings"


@pytest.mark.parametrize("name", EXPLORERS)
def test_every_end_and_corner_draws(name):
    assert len(EXPLORERS[name].alt.split()) >= 8
    sweep(EXPLORERS[name])


def test_a_fault_planted_at_a_sliders_end_is_caught():
    def draw(ax, x):
        ax.plot([0, 1], [0, 1 / (9 - x)])
        return f"x = {x}"

    with pytest.raises(ZeroDivisionError):
        sweep(Explorer(draw, {"x": Slider("x", range(10), 4)}, "A line.", panels=(1,)))


def test_a_setting_that_lingers_is_caught():
    def draw(ax, x):
        ax.plot([1, 2], [1, x])
        if x == 9:
            ax.set_yscale("log")
        return f"x = {x}"

    with pytest.raises(AssertionError, match="earlier settings"):
        sweep(Explorer(draw, {"x": Slider("x", range(1, 10), 4)}, "A line.", panels=(1,)))
