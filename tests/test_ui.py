"""The explorer as a live widget."""

import asyncio
import io

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from scipy import ndimage

from mnl_lib.chapters import ch00
from mnl_lib.ui import Explorer, Frame, OneOf, Seed, Slider, style, table
from mnl_lib.ui.explorer import View
from mnl_lib.ui.lettering import StampingCanvas

HOSTILE = "<img src=x onerror=alert(1)> $\\frac{a$ & $b$"


def counting(log):
    """An explorer that takes `steps` pictures, and fails part of the way through 4."""

    def draw(ax, steps, seed):
        for step in range(1, steps + 1):
            if (steps, step) == (4, 3):
                raise RuntimeError("planted")
            log.append((steps, step))
            ax.plot([0, step + seed])
            yield Frame(f"{step} of {steps}", step / steps)

    controls = {"steps": Slider("steps", [1, 2, 4, 1000], 2), "seed": Seed()}
    return Explorer(draw, controls, "A line.", {"Short": {"steps": 1}}, panels=(1,))


def click(view, text):
    def buttons(box):
        for child in box.children:
            yield from buttons(child) if hasattr(child, "children") else [child]

    next(b for b in buttons(view.box) if getattr(b, "description", "") == text).click()


def test_presets_new_sample_and_reset():
    view = View(counting([]))
    assert view.caption == "2 of 2"
    opening = np.array(Image.open(io.BytesIO(view.image.value)))
    for text, caption, same in [
        ("New sample", "2 of 2", False),
        ("Short", "1 of 1", False),
        ("Reset", "2 of 2", True),
    ]:
        click(view, text)
        assert view.caption == caption
        assert np.array_equal(Image.open(io.BytesIO(view.image.value)), opening) == same


def test_long_work_shows_at_once_is_abandoned_and_reports_errors():
    async def scenario():
        log = []
        view = View(counting(log))
        view.inputs["steps"].value = 1000
        assert view.caption == "1 of 1000" and "<progress" in view.text.value
        view.inputs["steps"].value = 4
        await view.task
        assert log[2:] == [(1000, 1), (4, 1), (4, 2)]
        assert "RuntimeError: planted" in view.text.value and view.error
        view.inputs["steps"].value = 1
        assert (view.error, view.image.layout.visibility) == (None, "visible")

    asyncio.run(scenario())


def test_two_copies_of_an_explorer_share_nothing():
    first, second = View(ch00.watch), View(ch00.watch(T=1000))
    caption = second.caption
    first.inputs["n"].value = 3
    assert second.caption == caption and "After 1,000 customers" in caption


def test_an_impossible_setting_is_named():
    with pytest.raises(ValueError, match="no control is called 'N'"):
        ch00.watch(N=3)
    with pytest.raises(ValueError, match="no position 1234; nearest: 1000, 500"):
        ch00.watch(T=1234)


def test_a_readers_text_stays_text():
    def draw(ax):
        style.item_axis(ax, [HOSTILE])
        return HOSTILE

    for markup in (
        View(Explorer(draw, {}, HOSTILE, panels=(1,))).text.value,
        table(["name"], [[HOSTILE]]).rich,
        OneOf("A", "", {}).check(HOSTILE)._repr_html_(),
    ):
        assert "<img" not in markup and "<span>$</span>b<span>$</span>" in markup


@pytest.mark.parametrize("angle", [0, 90, -30])
def test_stamped_text_lands_where_matplotlib_puts_it(angle):
    def ink(canvas_type):
        figure = Figure((3, 3), 100)
        figure.text(0.4, 0.4, "ūgly β* 10⁶", rotation=angle, color="red", alpha=0.6, size=14)
        canvas = canvas_type(figure)
        canvas.draw()
        green = 255.0 - np.asarray(canvas.buffer_rgba())[..., 1]
        return green.sum(), np.array(ndimage.center_of_mass(green))

    (ours, here), (theirs, there) = ink(StampingCanvas), ink(FigureCanvasAgg)
    assert ours == pytest.approx(theirs, rel=0.03)
    assert np.abs(here - there).max() < 1
