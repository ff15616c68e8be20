"""How soon a picture follows the hand."""

import itertools
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from browsing import (
    CURRENT,
    EXPLORER_CELLS,
    LAB_OPTIONS,
    explorer,
    notebook_url,
    open_page,
    run_all,
    server,
)
from matplotlib.backends.backend_agg import FigureCanvasAgg

from mnl_lib.app import notebooks
from mnl_lib.chapters import explorers
from mnl_lib.ui import Slider

from . import Rows

BASELINE = """
import matplotlib.pyplot as plt, numpy as np
from ipywidgets import interact
@interact(k=(1, 20))
def _(k=10):
    x = np.linspace(0, 1, 200)
    _, axes = plt.subplots(1, 2, figsize=(10, 3.7), layout="constrained")
    for ax, y in zip(axes, (np.sin(k * x), x**k)):
        ax.plot(x, y, label="a curve")
        ax.set(xlabel="x", ylabel="y", title=f"k = {k}")
        ax.legend()
    plt.show()
"""
RESTS = 0, 500  # Milliseconds between taking hold of a slider and stepping it.
# Resolves, in milliseconds, at the frame after the next key press has loaded a picture.
STOPWATCH = """cell => { window.lap = new Promise(done => {
  let pressed;
  addEventListener('keydown', () => pressed = performance.now(), {once: true, capture: true});
  const stop = () => requestAnimationFrame(() => done(performance.now() - pressed));
  cell.addEventListener('load', stop, {once: true, capture: true});
  setTimeout(() => done(null), 3000); }) }"""


def extremes() -> Rows:
    """The slowest first picture over every corner of each explorer's controls, in seconds."""
    for name, shown in explorers().items():
        canvas, _ = shown.render()
        ends = [[c.ends()[0], c.ends()[-1]] for c in shown.controls.values()]
        worst = 0.0
        for corner in itertools.product(*ends):
            began = time.perf_counter()
            next(shown.frames(canvas, dict(zip(shown.controls, corner, strict=True))))
            canvas.jpeg()
            worst = max(worst, time.perf_counter() - began)
        yield name, f"{worst:.2f}"


def _step(cell: Any, handle: Any, key: str, rest: int) -> float | None:
    """Take hold of the slider anew, so that the page has no picture in store; rest; and step."""
    handle.blur()
    cell.page.wait_for_timeout(150)  # A picture that was being drawn ahead is finished.
    if rest:
        handle.focus()
        cell.page.wait_for_timeout(rest)
    cell.evaluate(STOPWATCH)
    handle.press(f"Arrow{key}")
    lap = cell.page.evaluate("lap")
    cell.page.wait_for_timeout(50)
    cell.locator("progress").wait_for(state="detached")
    return lap


def _slider_times(page: Any, url: str, name: str) -> dict[str, list[float]]:
    """For each rest, each slider's median over steps to either side of its default."""
    page.goto(notebook_url(url, name))
    run_all(page)
    times: dict[str, list[float]] = {}
    for number in range(page.evaluate(f"{EXPLORER_CELLS}.length")):
        cell = explorer(page, number)
        cell.locator("img").wait_for()
        for slider in cell.locator(".widget-slider").all():
            handle = slider.locator(".noUi-handle")
            label = f"{name[:2]}, explorer {number + 1}, {slider.locator('label').inner_text()}"
            at_start = float(handle.get_attribute("aria-valuenow")) == 0
            keys = ("Right", "Left") * 3 if at_start else ("Left", "Right") * 3
            laps = [[_step(cell, handle, key, rest) for key in keys] for rest in RESTS]
            if all(map(any, laps)):
                times[label] = [statistics.median(filter(None, each)) for each in laps]
    page.evaluate(f"{CURRENT}.context.save().then(() => {CURRENT}.sessionContext.shutdown())")
    return times


def in_jupyterlab() -> Rows:
    """Key press to new pixels in JupyterLab, against a two-panel `interact` plot.

    A step at once waits for its drawing. One after a rest may have been drawn ahead.
    """
    with tempfile.TemporaryDirectory() as scratch, open_page() as page:
        folder = Path(scratch)
        cell = nbformat.v4.new_code_cell(BASELINE, metadata={"tags": ["explorer"]})
        metadata = nbformat.read(notebooks.paths()[0], as_version=4).metadata
        nbformat.write(
            nbformat.v4.new_notebook(cells=[cell], metadata=metadata), folder / "b.ipynb"
        )
        ratios: list[list[float]] = []
        baselines: list[list[float]] = []
        with server(folder, "lab", ".", *LAB_OPTIONS) as url:
            for path in notebooks.paths():
                # Timed anew beside each chapter, since the machine's other work comes and goes.
                baselines += _slider_times(page, url, "b.ipynb").values()
                for name, took in _slider_times(page, url, path.name).items():
                    ratios.append([a / b for a, b in zip(took, baselines[-1], strict=True)])
                    yield name, *(f"{ratio:.2f}" for ratio in ratios[-1])
    yield "interact", *(f"{ms:.0f} ms" for ms in np.median(baselines, axis=0))
    yield f"median of {len(ratios)} sliders", *(f"{x:.2f}" for x in np.median(ratios, axis=0))
    yield "slowest", *(f"{x:.2f}" for x in np.max(ratios, axis=0))


def lettering() -> Rows:
    """Processor time for a slider's step with stamped text, against matplotlib's own text."""
    ratios = []
    for shown in explorers().values():
        stamped, plain = shown.canvas(), shown.canvas()
        plain.agg = FigureCanvasAgg(plain.figure)
        for name, slider in shown.controls.items():
            if isinstance(slider, Slider):
                place = slider.place(shown.values()[name])
                laps: dict[Any, list[float]] = {stamped: [], plain: []}
                for to, canvas in itertools.product([abs(place - 1), place] * 3, laps):
                    began = time.process_time()
                    next(shown.frames(canvas, shown.values(**{name: slider.at(to)})))
                    canvas.jpeg()
                    laps[canvas].append(time.process_time() - began)
                ratios.append(statistics.median(laps[stamped]) / statistics.median(laps[plain]))
    yield f"median of {len(ratios)} sliders", f"{statistics.median(ratios):.2f}"
