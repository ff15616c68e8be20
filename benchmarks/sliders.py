"""How soon a picture follows the hand."""

import itertools
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat
from browsing import CURRENT, LAB_OPTIONS, explorer, open_page, run_all, server

from mnl_lib.app import notebooks
from mnl_lib.chapters import explorers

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


def _slider_times(page: Any, url: str, name: str) -> dict[str, float]:
    """Each slider's median over steps to either side of its default."""
    base, token = url.split("/lab")[0], url.split("token=")[1]
    page.goto(f"{base}/lab/tree/{name}?token={token}&reset")
    run_all(page)
    times = {}
    count = page.evaluate(
        f"{CURRENT}.content.widgets.filter(c => c.model.getMetadata('tags')?.includes('explorer'))"
        ".length"
    )
    for number in range(count):
        cell = explorer(page, number)
        cell.locator("img").wait_for()
        for slider in cell.locator(".widget-slider").all():
            handle, laps = slider.locator(".noUi-handle"), []
            at_start = float(handle.get_attribute("aria-valuenow")) == 0
            for key in ("Right", "Left") * 3 if at_start else ("Left", "Right") * 3:
                cell.evaluate(STOPWATCH)
                handle.press(f"Arrow{key}")
                laps.append(page.evaluate("lap"))
                page.wait_for_timeout(50)
                cell.locator("progress").wait_for(state="detached")
            if changed := [lap for lap in laps if lap]:
                label = slider.locator("label").inner_text()
                times[f"{name[:2]}, explorer {number + 1}, {label}"] = statistics.median(changed)
    page.evaluate(f"{CURRENT}.context.save().then(() => {CURRENT}.sessionContext.shutdown())")
    return times


def in_jupyterlab() -> Rows:
    """Key press to new pixels in JupyterLab, against a two-panel `interact` plot."""
    with tempfile.TemporaryDirectory() as scratch, open_page() as page:
        folder = Path(scratch)
        cell = nbformat.v4.new_code_cell(BASELINE, metadata={"tags": ["explorer"]})
        metadata = nbformat.read(notebooks.paths()[0], as_version=4).metadata
        nbformat.write(
            nbformat.v4.new_notebook(cells=[cell], metadata=metadata), folder / "b.ipynb"
        )
        times: dict[str, float] = {}
        with server(folder, "lab", ".", *LAB_OPTIONS) as url:
            (baseline,) = _slider_times(page, url, "b.ipynb").values()
            yield "interact", f"{baseline:.0f} ms"
            for path in notebooks.paths():
                for name, took in _slider_times(page, url, path.name).items():
                    times[name] = took
                    yield name, f"{took / baseline:.2f}"
    yield f"median of {len(times)} sliders", f"{statistics.median(times.values()) / baseline:.2f}"
    yield "slowest", f"{max(times.values()) / baseline:.2f}"
