"""Sweep every explorer over its ends, corners and named settings, and look at each picture."""

import itertools
import random
import re
import sys
import time
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.text import Text

from mnl_lib.chapters import ch00, explorers
from mnl_lib.engine.run import Run
from mnl_lib.ui import Explorer, Slider, style
from mnl_lib.ui.canvas import styled

EXPLORERS = explorers()
MAX_CORNERS = 16
MAX_FRAMES = 2
SPEED = 10**7  # Customers a second on the steady clock. A run in Python serves a hundredth.
BAD_WORDING = {
    "computer notation": r"\d[eE][-+]\d|\b(nan|inf|None)\b|np\.\w+\(",
    "minus zero": r"(?<![\w)])[-−]0(\.0+)?(?!\.?\d)",
    "a change to the same value": r"from (\S*\d%?) to \1(?![.,]?\d)",
    "a plural of one": r"(?<!= )(?<![\w.,/])1 (epoch|customer|item|run|cake|sale|car|set)s\b",
}


@contextmanager
def steady_clock():
    """One core, on which time passes by the work done: no picture depends on the machine's load."""
    now = 0.0

    def advance(run, seconds=0.02):
        nonlocal now
        speed, first = SPEED / 100 if run.in_python else SPEED, run.t
        last = min(first + 1 + int(seconds * speed), run.job.T)
        while run.t < last:
            run.serve(last)
        now += (last - first) / speed

    clocks = {"perf_counter": lambda: now, "monotonic": itertools.count(step=0.03).__next__}
    fakes = clocks | {"time": SimpleNamespace(**vars(time) | clocks), "CORES": 1}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Run, "advance", advance)
        for name, module in list(sys.modules.items()):
            if name.startswith(("mnl_lib.engine", "mnl_lib.chapters")):
                for attribute in fakes.keys() & vars(module).keys():
                    patch.setattr(module, attribute, fakes[attribute])
        yield


def settings(explorer):
    """Each end of each control from the opening and from each preset, and some corners."""
    ends = {name: control.ends() for name, control in explorer.controls.items()}
    yield from ({name: value} for name, values in ends.items() for value in values)
    yield from (*explorer.presets.values(), *explorer.cited)
    ends.pop("seed", None)
    corners = list(itertools.product(*([v[0], v[-1]] for v in ends.values())))
    if len(corners) > MAX_CORNERS:
        corners = [corners[0], corners[-1], *random.Random(0).sample(corners, MAX_CORNERS - 2)]
    yield from (dict(zip(ends, corner, strict=True)) for corner in corners)
    sliders = [name for name in ends if isinstance(explorer.controls[name], Slider)]
    for preset, name in itertools.product(explorer.presets.values(), sliders):
        yield from ({**preset, name: end} for end in ends[name])


def cut_off(canvas):
    """Titles, axis labels and legends that leave the picture."""
    page = canvas.figure.bbox.padded(2)
    for ax in canvas.axes:
        parts = [ax.set_title(ax.get_title("left")), ax.get_legend()]
        for part in parts + [ax.xaxis.label, ax.yaxis.label] * ax.axison:
            if part and (type(part) is not Text or part.get_text()):
                box = part.get_window_extent()
                if not (page.contains(*box.p0) and page.contains(*box.p1)):
                    yield f"the picture's edge cuts off {part}"


def unseen(ax):
    """Markers and labelled curves that are off the axes with no sign, or the panel if empty."""
    box = ax.bbox.padded(1)

    def pixels(points, transform):
        points = np.asarray(points, float).reshape(-1, 2)
        points = points[~np.isnan(points).any(axis=1)]
        return transform.transform(points.clip(-1e100, 1e100)).clip(-1e7, 1e7)

    def inside(points):
        return ((box.min <= points) & (points <= box.max)).all(axis=1)

    def crosses(points):
        return inside(points).any() or len(points) > 1 and Path(points).intersects_bbox(box, False)

    lines = {line: pixels(line.get_xydata(), line.get_transform()) for line in ax.lines}
    curves = {line: at for line, at in lines.items() if line.get_linestyle() != "None"}
    dots = {line: at for line, at in lines.items() if line not in curves}
    areas = [*ax.patches, *ax.images]
    for each in ax.collections:
        if isinstance(each, PathCollection):
            dots[each] = pixels(each.get_offsets(), each.get_offset_transform())
        elif any(crosses(pixels(p.vertices, each.get_transform())) for p in each.get_paths()):
            areas.append(each)
    arrows = [at for line, at in lines.items() if line.get_marker() in tuple("^v<>")]
    arrows = np.concatenate([np.empty((0, 2)), *(at[inside(at)] for at in arrows)])

    def signed(points):
        pinned = points.clip(box.min, box.max)
        return (np.abs(pinned[:, None] - arrows).max(axis=2) < 12).any(axis=1)

    def name(artist):
        return "with no label" if artist.get_label().startswith("_") else repr(artist.get_label())

    for artist, at in dots.items():
        if not signed(at[~inside(at)]).all():
            yield f"a marker {name(artist)} is off the axes"
    for line, at in curves.items():
        middle = np.concatenate([at, at.mean(axis=0, keepdims=True)]) if len(at) else at
        if len(at) and line.get_label()[:1] != "_" and not (crosses(at) or signed(middle).any()):
            yield f"the curve {name(line)} is off the axes"
    # A line across the whole panel is a guide, and does not fill it.
    data = [at for line, at in curves.items() if line.get_transform() is ax.transData]
    data += [at[inside(at)] for at in dots.values()]
    words = ax.texts and (not ax.axison or not any(map(len, data)))
    if not (areas or words or any(map(crosses, data))):
        yield "it is empty"


def faults(explorer, canvas, values, frames=MAX_FRAMES):
    """Draw the picture, and yield each fault's kind with its particulars."""
    with steady_clock():
        *_, frame = itertools.islice(explorer.frames(canvas, values), frames)
    assert frame.caption and canvas.figure.axes == canvas.axes, "a caption, and no more axes"
    texts = [frame.caption]
    with styled():
        for k, ax in enumerate(canvas.axes, 1):
            ax.apply_aspect()
            for axis in (ax.xaxis, ax.yaxis):
                axis._update_label_position(canvas.agg.get_renderer())
            yield from ((f"panel {k}: {fault}", "") for fault in unseen(ax))
            legend = ax.get_legend().get_texts() if ax.get_legend() else []
            texts += [ax.get_title("left"), *(text.get_text() for text in [*ax.texts, *legend])]
        yield from ((fault, "") for fault in cut_off(canvas))
    for (kind, pattern), text in itertools.product(BAD_WORDING.items(), texts):
        if re.search(pattern, text):
            yield kind, text


def sweep(explorer):
    def opening():
        with steady_clock():
            *_, frame = explorer.frames(canvas, explorer.values())
        return canvas.jpeg(), frame.caption

    canvas, found, seen = explorer.canvas(), {}, set()
    first = opening()
    for changes in {repr(explorer.values(**c)): c for c in settings(explorer)}.values():
        for kind, text in faults(explorer, canvas, explorer.values(**changes)):
            found.setdefault(kind, []).append(f"{changes} {text}")
        if len(seen) < 2:
            seen.add(canvas.jpeg())
    report = [f"{kind}, in {len(at)} settings such as {at[0]}" for kind, at in found.items()]
    if report:
        raise AssertionError("\n".join(report))
    assert len(seen) > 1, "no control changes the picture"
    assert opening() == first, "the picture depends on earlier settings"


@pytest.mark.parametrize("name", EXPLORERS)
def test_every_end_and_corner_draws(name):
    assert len(EXPLORERS[name].alt.split()) >= 8
    sweep(EXPLORERS[name])


def test_the_sweep_sees_the_same_unfinished_picture_every_time():
    def second_picture():
        with steady_clock():
            frames = ch00.watch.frames(ch00.watch.canvas(), ch00.watch.values(T=10**9))
            return list(itertools.islice(frames, 2))[-1]

    assert 0 < (frame := second_picture()).progress < 1
    assert second_picture() == frame


def planted(fault, mend=lambda ax: None):
    """An explorer that goes wrong only with its preset and its other slider's end."""

    def draw(ax, x, y):
        ax.plot([1, 2], [1, 1 + x / 10])
        ax.set(xlim=(0.5, 3), ylim=(0.5, 3))
        caption = fault(ax) if (x, y) == (9, 3) else None
        mend(ax)
        return caption if isinstance(caption, str) else "From 0.35 to 0.353, −0.01 in 11 runs."

    controls = {"x": Slider("x", range(10), 4), "y": Slider("y", range(10), 4)}
    return Explorer(draw, controls, "A line.", {"Three": {"y": 3}}, panels=(1,))


OFF_AXES = [
    lambda ax: ax.plot([1, 2], [1, 7], "o"),
    lambda ax: ax.scatter([1, -2, 2], [1, 1, -np.inf], c=["red", "blue", "green"]),
    lambda ax: ax.plot([1, 2, 9], [5, 6, 7], label="high"),
    lambda ax: ax.axhline(-4, label="low"),
    lambda ax: (ax.set_yscale("log"), ax.plot(1, 0, "o")),
]


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        *((fault, "off the axes") for fault in OFF_AXES),
        (lambda ax: (ax.set_ylim(5, 6), ax.axvline(1)), "empty"),
        (lambda ax: "It rises from 0.353 to 0.353.", "same value"),
        (lambda ax: "The gap is -0.00.", "minus zero"),
        (lambda ax: ax.set_title("J = 4.08798e+06"), "computer notation"),
        (lambda ax: "After 1 epochs.", "plural"),
        (lambda ax: ax.set_title("long " * 50), "cuts off"),
        (lambda ax: ax.set_yscale("log"), "earlier settings"),
    ],
)
def test_a_planted_fault_is_caught(fault, said):
    with pytest.raises(AssertionError, match=said):
        sweep(planted(fault))


@pytest.mark.parametrize("fault", OFF_AXES)
def test_the_shared_sign_mends_what_is_off_the_axes(fault):
    explorer = planted(fault, style.mark_off_axes)
    assert not list(faults(explorer, explorer.canvas(), {"x": 9, "y": 3}))
