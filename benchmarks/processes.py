"""What takes a process of its own: commands, the first picture, and the book."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from browsing import open_page

from mnl_lib.app import notebooks

from . import Rows, duration
from .sliders import STOPWATCH

UP_TO_THE_FIRST_EXPLORER = """
import ast, json, sys
for cell in json.loads(open(sys.argv[1], encoding="utf-8").read())["cells"]:
    if cell["cell_type"] == "code":
        source = "".join(cell["source"])
        if "explorer" in cell["metadata"].get("tags", []):
            *before, last = map(ast.unparse, ast.parse(source).body)
            exec("\\n".join(before))
            eval(last)._ipython_display_()
            break
        exec(source)
"""


def _python(*words: object, **env: str) -> tuple[str, str]:
    """How long a new process takes, and what it prints."""
    began = time.perf_counter()
    command = [sys.executable, *map(str, words)]
    done = subprocess.run(command, env=os.environ | env, check=True, capture_output=True, text=True)
    return duration(time.perf_counter() - began), done.stdout


def commands() -> Rows:
    for words in (["--help"], ["verify", "M1"], ["verify"]):
        yield f"`mnl {' '.join(words)}`", _python("-m", "mnl_lib", *words)[0]
    with tempfile.TemporaryDirectory() as folder:
        yield "`mnl figures`", _python("-m", "mnl_lib", "figures", folder)[0]


def first_picture() -> Rows:
    for chapter in (0, 6, 9):
        with tempfile.TemporaryDirectory() as cache:
            words = ("-c", UP_TO_THE_FIRST_EXPLORER, notebooks.paths()[chapter])
            cold, _ = _python(*words, NUMBA_CACHE_DIR=cache)
            warm, log = _python(*words, NUMBA_CACHE_DIR=cache, NUMBA_DEBUG_CACHE="1")
        yield str(chapter), cold, warm, str(log.count("data saved"))


def first_build() -> Rows:
    with tempfile.TemporaryDirectory() as folder:
        took, _ = _python("-m", "mnl_lib", "site", Path(folder, "site"), MNL_CACHE=folder)
        yield "`mnl site`, with an empty cache", took


def book() -> Rows:
    with tempfile.TemporaryDirectory() as folder:
        _python("-m", "mnl_lib", "site", folder)  # Fills the usual cache, if need be.
        yield "`mnl site` again", _python("-m", "mnl_lib", "site", folder)[0]
        size = sum(path.stat().st_size for path in Path(folder).rglob("*"))
        yield "The whole book", f"{size / 1e6:.0f} MB"
        laps: dict[str, list[float]] = {"A slider's first step": [], "Its next step": []}
        with open_page() as page:
            page.context.set_offline(True)
            page.unroute_all()  # Watching the requests would delay each one.
            for path in sorted(Path(folder).glob("[0-9]*.html")):
                page.goto(path.as_uri())
                for figure in page.locator("figure.explorer:has(input[type=range])").all():
                    slider = figure.locator("input[type=range]").first
                    key = "ArrowRight" if int(slider.input_value()) < 2 else "ArrowLeft"
                    slider.focus()
                    for times in laps.values():
                        page.wait_for_timeout(400)  # As a reader would. Scrolling has then ended.
                        figure.locator("img").first.evaluate(STOPWATCH)
                        slider.press(key)
                        times.append(page.evaluate("lap"))
        for name, times in laps.items():
            moved = [lap / 1000 for lap in times if lap]  # Some steps leave the picture as it is.
            yield f"{name}, median of {len(moved)}", duration(statistics.median(moved))
            yield f"{name}, slowest", duration(max(moved))
