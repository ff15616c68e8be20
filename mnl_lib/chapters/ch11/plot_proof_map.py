"""The whole ledger, live, on the map of what rests on what."""

import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection, PolyCollection
from matplotlib.patches import BoxStyle, FancyBboxPatch

from ...claims import ASSUMPTIONS, LEDGER, Outcome, Report
from ...ui import Choice, Explorer, Frame, Seed, style
from .layout import HALF_HEIGHT, PLACES, ROW, links, path
from .verdicts import TRUE, verdict

PATIENCE = 0.3  # Seconds of checking between pictures.
TOPICS = {
    "F": "the program itself",
    "M": "the choice model", "S": "the best assortment", "N": "two first attempts", "E": "epochs",
    "C": "concentration", "P": "the regret proof", "L": "the lower bound", "B": "better policies",
}  # fmt: skip


class Look(NamedTuple):
    fill: str
    edge: str
    width: float
    line: Any
    ink: str


# Light, dashed and dark tell the verdicts apart without colour.
LOOKS = {
    "not checked yet": Look("white", style.PALE, 1, "-", "#999999"),
    "nothing to test": Look("#e4e4e4", style.GREY, 1, "-", style.BLACK),
    "passed": Look("#c4e8dc", style.GREEN, 1, "-", style.BLACK),
    "left without a proof": Look("#fff8e6", "#9a6700", 1.8, (0, (2.5, 1.3)), style.BLACK),
    "failed": Look(style.RED, style.RED, 1, "-", "white"),
    "first to fall": Look(style.BLACK, style.RED, 2.5, "-", "white"),
    "shortcut, refuted": Look("white", style.GREY, 1.2, "-", "#444444"),
}
SHAKEN = {"left without a proof", "failed", "first to fall"}


def standing(report: Report) -> dict[str, str]:
    """Each claim's key in LOOKS."""
    states = dict.fromkeys(LEDGER, "not checked yet")
    for outcome in report:
        states[outcome.claim.id] = "shortcut, refuted" if outcome.claim.is_shortcut else "passed"
    states |= dict.fromkeys(report.untested, "nothing to test")
    states |= dict.fromkeys(report.undermined, "left without a proof")
    states |= dict.fromkeys(report.failed, "failed")
    return states | dict.fromkeys(report.first_to_fall, "first to fall")


def _arrows(ax: Axes, states: dict[str, str]) -> None:
    ties = [path(*link) for link in links() if link[1] not in TRUE]
    ax.add_collection(LineCollection(ties, colors=style.GREY, linewidths=1.3, linestyles=":"))
    for shaken, colour, width in ((False, "#909090", 1.0), (True, style.RED, 1.7)):
        lines = [
            path(a, b)
            for a, b in links()
            if b in TRUE and ({states[a], states[b]} <= SHAKEN) == shaken
        ]
        heads = []
        for line in lines:
            along = (line[-1] - line[-2]) / np.hypot(*(line[-1] - line[-2]))
            back, across = line[-1] - 0.075 * along, 0.04 * along[::-1]
            heads.append([line[-1], back + across, back - across])
        ax.add_collection(LineCollection(lines, colors=colour, linewidths=width, zorder=2))
        ax.add_collection(PolyCollection(heads, facecolors=colour, linewidths=0, zorder=2))


def _box(x: float, y: float, half_width: float, oval: bool, look: Look) -> FancyBboxPatch:
    shape = BoxStyle.Round(0, HALF_HEIGHT if oval else 0.05)
    corner = x - half_width, y - HALF_HEIGHT
    paint = {"fc": look.fill, "ec": look.edge, "lw": look.width, "ls": look.line}
    return FancyBboxPatch(corner, 2 * half_width, 2 * HALF_HEIGHT, shape, **paint)


def _boxes(ax: Axes, states: dict[str, str], false: list[str]) -> None:
    boxes = []
    for id, place in PLACES.items():
        look, label = LOOKS[states[id]], f"{id}{'′' * (id in false)} {place.name}".strip()
        boxes.append(_box(place.x, place.y, place.half_width, not place.name, look))
        font = {"size": 10.5, "color": look.ink, "weight": "bold" if id == "P7" else "normal"}
        ax.text(place.x, place.y - 0.05, label, font, ha="center", zorder=4)
    for k, name in enumerate(reversed(LOOKS)):
        y = -10 * ROW + 0.29 * k
        boxes.append(_box(8.05, y, 0.2, name.startswith("shortcut"), LOOKS[name]))
        ax.text(8.35, y - 0.05, name, size=10.5)
    ax.add_collection(PatchCollection(boxes, match_original=True, zorder=3))
    key = {"size": 10.5, "color": "#444444"}
    for k, (letter, topic) in enumerate(reversed(TOPICS.items())):
        ax.text(0.17, -10 * ROW - 0.05 + 0.2 * k, letter, key, ha="center", weight="bold")
        ax.text(0.35, -10 * ROW - 0.05 + 0.2 * k, topic, key)


def _caption(report: Report, false: list[str]) -> str:
    if len(report.outcomes) < len(LEDGER):
        return f"Checked {len(report.outcomes)} of {len(LEDGER)}; {len(report.failed)} failed."
    if report.passed and not false:
        refuted = len(LEDGER) - len(TRUE)
        return f"All {len(TRUE)} true claims passed, and all {refuted} shortcuts were refuted."
    if len(false) > 1:
        return f"{len(set(false) & set(report.failed))} of {len(false)} neighbours were rejected."
    swapped = [f"{id}′ says: {LEDGER[id].neighbour}" for id in false]
    first = "; ".join(map(repr, (LEDGER[id] for id in report.first_to_fall))) or "none"
    counts = f"{len(report.failed)} failed, and {len(report.undermined)} more lost their proofs."
    if report.untested:
        counts += f" Nothing to test: {', '.join(report.untested)}."
    return " ".join([*swapped, counts, f"First to fall: {first}."])


def _draw(ax: Axes, broken: str, neighbour: str, seed: int) -> Iterator[Frame]:
    false = [id for id in TRUE if neighbour in (id, "all")]
    title = f" Seed {seed}: {ASSUMPTIONS[broken].broken if broken else 'every assumption holds'}"
    if false:
        title += "; every neighbour" if neighbour == "all" else f"; {neighbour}′ swapped in"
    outcomes: list[Outcome] = []
    deadline = time.monotonic() + PATIENCE
    for id in LEDGER:
        outcomes.append(verdict(id, seed, broken, id in false))
        if time.monotonic() < deadline and len(outcomes) < len(LEDGER):
            continue
        report = Report(tuple(outcomes))
        states = standing(report)
        _arrows(ax, states)
        _boxes(ax, states, false)
        ax.set(xlim=(0, 10), ylim=(-4.95, 0.2), title=title)
        ax.set_axis_off()
        yield Frame(_caption(report, false), len(outcomes) / len(LEDGER))
        deadline = time.monotonic() + PATIENCE


proof_map = Explorer(
    _draw,
    {
        "broken": Choice(
            "break an assumption",
            {"none": "", "MNL customers": "mnl", "u ≤ 1": "small_u", "the radius": "radius"},
        ),
        "neighbour": Choice(
            "swap in a false neighbour",
            {"none": ""} | {repr(LEDGER[id]): id for id in TRUE} | {"all of them": "all"},
        ),
        "seed": Seed(),
    },
    alt="A map of all the claims, in which arrows run down from the choice model and the tail"
    " bounds to the regret theorem, and each box shows the verdict of its check.",
    presets={
        "One wrong constant": {"neighbour": "C4"},
        "Utilities up to 4": {"broken": "small_u"},
        "Two tastes": {"broken": "mnl"},
        "A tiny radius": {"broken": "radius"},
        "Every neighbour": {"neighbour": "all"},
    },
    panels=(1,),
    height=5.5,
    margins=(0, 0, 0, 0.35, 0),
)
