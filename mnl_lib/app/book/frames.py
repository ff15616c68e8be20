"""Draw an explorer's frames ahead of time, into the cache."""

import base64
import contextlib
import io
import itertools
import os
import pickle
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ...ui import Explorer
from .. import cache
from ..course import EXPLORER, Chapter
from ..files import write
from .plan import Plan, State

# After its required frames an explorer gets more, until it has had this much processor time or
# space. One in which n, K and T all move gets three times as much.
SECONDS, BYTES = 10.0, 1_500_000
Drawn = dict[str, Any]  # An explorer's controls and frames, as plain data.


def _picture(png: bytes) -> tuple[bytes, int]:
    """A small file of the picture, and a bit for each column of pixels that holds any ink."""
    image = Image.open(io.BytesIO(png)).convert("RGB")
    few = image.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    palette = np.reshape(few.getpalette() or [], (-1, 3)).astype(np.uint8)
    palette[palette.min(axis=1) > 251] = 255  # Averaging has made the paper faintly grey.
    few.putpalette(palette.tobytes())
    few.save(out := io.BytesIO(), "webp", lossless=True, method=1, quality=30)
    inked = np.asarray(image.convert("L")).min(axis=0) < 245
    return out.getvalue(), int.from_bytes(np.packbits(inked, bitorder="little").tobytes(), "little")


def _frame(explorer: Explorer, values: dict[str, Any], name: str) -> dict[str, Any]:
    """Each frame is saved as it is drawn, so that a build can be resumed."""
    frame = cache.load(name)
    if frame and (cache.folder() / frame["file"]).exists():
        return frame
    start = time.process_time()
    try:
        canvas, caption = explorer.render(**values)
        picture, ink = _picture(canvas.png())
    except Exception as error:  # The notebook, too, shows it in place of the picture.
        return {"file": "", "caption": f"{type(error).__name__}: {error}", "ink": 0, "cost": (1, 0)}
    file = f"{cache.key(picture)}.webp"  # Equal pictures are stored once.
    write(cache.folder() / file, picture)
    cost = time.process_time() - start, len(picture)
    cache.save(name, frame := {"file": file, "caption": caption or "", "ink": ink, "cost": cost})
    return frame


def _layout(explorer: Explorer, ink: int) -> dict[str, Any]:
    """The picture's size, and where a phone may cut it in two: between panels, through no ink."""
    canvas = explorer.canvas()
    width, height = Image.open(io.BytesIO(canvas.png())).size
    spans = sorted(tuple(ax.get_position().intervalx * width) for ax in canvas.axes)
    cuts = []
    for (_, end), (start, _) in itertools.pairwise(spans):
        # Eight blank columns: fewer may be the gap between 10 and its exponent, or two words.
        blank = (x + 6 for x in range(int(end), int(start) - 8) if not ink >> x & 0xFF)
        cuts.append(next(blank, 0) / width)
    cut = min(cuts, key=lambda cut: abs(cut - 0.5), default=0)
    return {"width": width, "height": height, "cut": cut if 0.28 < cut < 0.72 else 0}


def _control(plan: Plan, i: int, stops: list[Any]) -> dict[str, Any]:
    name, kind, labels = plan.names[i], plan.kinds[i], plan.shapes[i].get("names", [])
    if kind in ("slider", "choice", "seed"):
        labels = stops if kind == "seed" else [labels[place] for place in stops]
    label = plan.explorer.controls[name].label
    return {"name": name, "kind": kind, "label": label, "labels": list(map(str, labels))}


def _draw(packed: str, path: Path, name: str, result: str, seconds: float) -> None:
    search, pickled = pickle.loads(base64.b64decode(packed))
    os.chdir(path.parent)  # Her drawing may use her own modules and data.
    sys.path[:] = [str(path.parent), *search]
    explorer = pickle.loads(pickled)
    plan = Plan(explorer)
    frames: dict[State, dict[str, Any]] = {}

    def add(state: State) -> tuple[float, int]:
        with contextlib.redirect_stdout(None):
            frames[state] = _frame(explorer, plan.values(state), cache.key(name, state))
        return frames[state]["cost"]

    add(plan.opening)  # Not counted: it pays for loading and compiling.
    if not frames[plan.opening]["file"]:
        raise ValueError(f"{path.name}: {explorer} fails: {frames[plan.opening]['caption']}")
    left = np.array([seconds, BYTES], float) * (3 if len(plan.sizes) == 3 else 1)
    for state in plan.required()[1:]:
        left -= add(state)
    for state in plan.optional():
        if left.min() <= 0:
            break
        left -= add(state)

    # A control's stops are those that some frame has, numbered from 0.
    stops = [sorted(set(places)) for places in zip(*frames, strict=True)]

    def renumbered(state: State) -> list[Any]:
        places = zip(state, stops, plan.kinds, strict=True)
        return [p if k in ("pick", "toggle") else row.index(p) for p, row, k in places]

    ink = int(np.bitwise_or.reduce(np.array([frame["ink"] for frame in frames.values()], object)))
    drawn = _layout(explorer, ink) | {
        "alt": explorer.alt,
        "controls": [_control(plan, i, row) for i, row in enumerate(stops)],
        # The opening is the first frame, and a preset is the number of its frame.
        "frames": [[renumbered(state), f["file"], f["caption"]] for state, f in frames.items()],
        "presets": [
            [preset, list(frames).index(state)]
            for preset, state in zip(explorer.presets, plan.presets, strict=True)
        ],
    }
    cache.save(result, drawn)


def draw(chapters: Iterable[Chapter], seconds: float = SECONDS) -> None:
    """Replace each pickled explorer in the chapters' outputs by its `Drawn` data."""
    ours = cache.digests([Path(__file__), Path(__file__).with_name("plan.py")])
    present, results, jobs = set(os.listdir(cache.folder())) | {""}, [], {}
    for path, notebook, inputs in chapters:
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
        bundles = (output.data for output in outputs if EXPLORER in output.get("data", {}))
        for number, data in enumerate(bundles, 1):
            name = cache.key(data[EXPLORER], inputs, ours)
            results.append((data, result := cache.key(name, seconds)))
            drawn = cache.load(result)
            if not drawn or not {file for _, file, _ in drawn["frames"]} <= present:
                jobs[f"{path.stem}, number {number}"] = data[EXPLORER], path, name, result, seconds
    if jobs:
        print(f"Drawing {len(jobs)} explorers. If you stop, the next build goes on from there.")
    cache.in_parallel("Drawing the explorers", _draw, jobs)
    for data, result in results:
        data[EXPLORER] = drawn = cache.load(result)
        if error := next((caption for _, file, caption in drawn["frames"] if not file), None):
            print(f"{data['text/plain']} fails at some settings: {error}", file=sys.stderr)
