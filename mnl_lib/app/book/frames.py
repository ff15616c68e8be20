"""Draw an explorer's frames ahead of time, into the cache."""

import base64
import contextlib
import io
import itertools
import os
import pickle
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ...ui import Explorer
from .. import cache
from ..course import EXPLORER, Chapter
from ..files import write
from .plan import LEAST, QUICK, SIMULATED, Plan

Drawn = dict[str, Any]  # An explorer's controls and frames, as plain data.


def _store(image: Image.Image) -> str:
    """Put a small file of the picture into the cache, and return its name."""
    few = image.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    palette = np.reshape(few.getpalette() or [], (-1, 3)).astype(np.uint8)
    palette[palette.min(axis=1) > 251] = 255  # Averaging has made the paper faintly grey.
    few.putpalette(palette.tobytes())
    few.save(out := io.BytesIO(), "webp", lossless=True, method=1, quality=30)
    file = f"{cache.key(out.getvalue())}.webp"  # Equal pictures are stored once.
    write(cache.folder() / file, out.getvalue())
    return file


def _cut(explorer: Explorer, inked: np.ndarray) -> float:
    """Where a phone may cut the picture in two: between panels, at columns that hold no ink."""
    width = len(inked)
    spans = sorted(tuple(ax.get_position().intervalx * width) for ax in explorer.canvas().axes)
    cuts = []
    for (_, end), (start, _) in itertools.pairwise(spans):
        # Eight blank columns: fewer may be the gap between 10 and its exponent, or two words.
        blank = (x + 6 for x in range(int(end), int(start) - 8) if not inked[x : x + 8].any())
        cuts.append(next(blank, 0) / width)
    cut = min(cuts, key=lambda cut: abs(cut - 0.5), default=0)
    return cut if 0.28 < cut < 0.72 else 0


def _control(plan: Plan, i: int, stops: list[Any]) -> dict[str, Any]:
    name, kind, labels = plan.names[i], plan.kinds[i], plan.shapes[i].get("names", [])
    if kind in ("slider", "choice", "seed"):
        labels = stops if kind == "seed" else [labels[place] for place in stops]
    label = plan.explorer.controls[name].label
    return {"name": name, "kind": kind, "label": label, "labels": list(map(str, labels))}


def _draw(packed: str, path: Path, name: str, least: bool) -> None:
    search, pickled = pickle.loads(base64.b64decode(packed))
    os.chdir(path.parent)  # Her drawing may use her own modules and data.
    sys.path[:] = [str(path.parent), *search]
    explorer = pickle.loads(pickled)
    plan = Plan(explorer)
    states = plan.states(LEAST if least else SIMULATED if plan.simulates else QUICK)
    # A control's stops are those that some frame has, numbered from 0.
    stops = [sorted(set(places)) for places in zip(*states, strict=True)]

    frames, inked = [], []
    for state in states:
        places = zip(state, stops, plan.kinds, strict=True)
        numbers = [p if kind in ("pick", "toggle") else row.index(p) for p, row, kind in places]
        try:
            with contextlib.redirect_stdout(None):
                canvas, caption = explorer.render(**plan.values(state))
            image = Image.open(io.BytesIO(canvas.png())).convert("RGB")
        except Exception as error:  # The notebook, too, shows it in place of the picture.
            why = f"{type(error).__name__}: {error}"
            if state == plan.opening:
                raise ValueError(f"{path.name}: {explorer} fails: {why}") from error
            frames.append([numbers, "", why])
        else:
            frames.append([numbers, _store(image), caption or ""])
            inked.append(np.asarray(image.convert("L")).min(axis=0) < 245)

    drawn = {
        "alt": explorer.alt,
        "width": image.width,
        "height": image.height,
        "cut": _cut(explorer, np.any(inked, axis=0)),
        "controls": [_control(plan, i, row) for i, row in enumerate(stops)],
        "frames": frames,
        "presets": list(zip(explorer.presets, map(states.index, plan.presets), strict=True)),
    }
    cache.save(name, drawn)


def draw(chapters: Iterable[Chapter], least: bool) -> None:
    """Replace each pickled explorer in the chapters' outputs by its `Drawn` data."""
    ours = cache.digests([Path(__file__), Path(__file__).with_name("plan.py")])
    present, results, jobs = set(os.listdir(cache.folder())), [], {}
    for path, notebook, inputs in chapters:
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
        bundles = (output.data for output in outputs if EXPLORER in output.get("data", {}))
        for number, data in enumerate(bundles, 1):
            name = cache.key(data[EXPLORER], inputs, ours, least)
            results.append((data, name))
            drawn = cache.load(name)
            if not drawn or not {file for _, file, _ in drawn["frames"] if file} <= present:
                jobs[f"{path.stem}, number {number}"] = data[EXPLORER], path, name, least
    if jobs:
        print(f"Drawing {len(jobs)} explorers. If you stop, the next build goes on from there.")
    cache.in_parallel("Drawing the explorers", _draw, jobs)
    for data, name in results:
        data[EXPLORER] = drawn = cache.load(name)
        if error := next((caption for _, file, caption in drawn["frames"] if not file), None):
            print(f"{data['text/plain']} fails at some settings: {error}", file=sys.stderr)
