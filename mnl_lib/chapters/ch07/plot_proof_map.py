"""Which lemma feeds which. The arrows are read from the ledger."""

from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, Rectangle

from ... import claims
from ...ui import Choice, Explorer, style

# A box: the claims in it, its name, and its centre.
BOXES = {
    "M1 E1": ("customers,\nepochs", 0.0, 3.5),
    "M2 S1 S5": ("revenue,\nbest set", 0.0, 2.1),
    "C8 C9": ("the good\nevent G", 0.0, 0.3),
    "P1": ("optimism", 1.0, 2.35),
    "P2": ("revenue of\nan epoch", 1.0, 1.25),
    "P3": ("regret of\nan epoch", 2.0, 2.35),
    "P4": ("width", 2.0, 0.5),
    "P5": ("customers\nto epochs", 3.0, 3.5),
    "P6": ("the sum", 3.0, 1.45),
    "P7": ("the theorem", 4.0, 1.45),
}
IN_EXPECTATION = ("P5", "P7")
ON_G, ON_AVERAGE = "#fcefd0", "#d5e9f7"
HALF_WIDTH, HALF_HEIGHT = 0.33, 0.44
# Arrows that would otherwise cross a box: where they leave, where they land, and their path.
DETOURS = {
    ("C8 C9", "P7"): ((HALF_WIDTH, -0.4), (0, -HALF_HEIGHT), "angle,angleA=0,angleB=90,rad=12"),
    ("M1 E1", "P3"): ((HALF_WIDTH, -0.25), (0, HALF_HEIGHT), "angle,angleA=0,angleB=90,rad=12"),
}


def arrows() -> list[tuple[str, str]]:
    steps = [box for box in BOXES if box in claims.LEDGER]
    return [(a, b) for b in steps for a in BOXES if {*a.split()} & {*claims.LEDGER[b].rests_on}]


def _draw(ax: Axes, removed: str) -> str:
    fallen = [box for box in claims.dependants(*removed.split()) if box in BOXES]
    for a, b in arrows():
        (_, x0, y0), (_, x1, y1) = BOXES[a], BOXES[b]
        tilt = 0.1 * (y1 - y0)
        straight = ((HALF_WIDTH, tilt), (-HALF_WIDTH, -tilt), "arc3")
        (dx0, dy0), (dx1, dy1), path = DETOURS.get((a, b), straight)
        colour = style.RED if a in (removed, *fallen) else style.GREY
        look = {"arrowstyle": "-|>", "mutation_scale": 14, "linewidth": 1.5, "color": colour}
        ends = (x0 + dx0, y0 + dy0), (x1 + dx1, y1 + dy1)
        ax.add_patch(FancyArrowPatch(*ends, connectionstyle=path, **look))
    for box, (name, x, y) in BOXES.items():
        lost, averaged = box in (removed, *fallen), box in IN_EXPECTATION
        fill = "#eeeeee" if x == 0 else ON_AVERAGE if averaged else ON_G
        look = {"edgecolor": style.RED if lost else style.GREY, "linewidth": 2.5 if lost else 1.2}
        look |= {"facecolor": fill, "linestyle": "--" if averaged else "-"}
        corner = x - HALF_WIDTH, y - HALF_HEIGHT
        ax.add_patch(Rectangle(corner, 2 * HALF_WIDTH, 2 * HALF_HEIGHT, **look))
        text = f"{'✗ ' * lost}{box}\n{name}"
        ax.text(x, y, text, ha="center", va="center", size=11, color=style.RED if lost else None)
    ax.text(4.36, 3.9, "dashed: in expectation", ha="right", va="top", size=11, color=style.BLUE)
    ax.text(4.36, 3.63, "solid: every run in G", ha="right", va="top", size=11, color="#8a5c00")
    ax.set(xlim=(-0.4, 4.4), ylim=(-0.25, 4.05), title="Which claim feeds which")
    ax.set_axis_off()
    if not removed:
        return "An arrow leads from a claim to a proof that uses it. Grey boxes are already proved."
    standing = [box for box in BOXES if box[0] == "P" and box not in (removed, *fallen)]
    return (
        f"Without {removed.replace(' ', ', ')} we lose {', '.join(fallen)}."
        f" Still standing: {', '.join(standing) or 'none of P1 to P7'}."
    )


proof_map = Explorer(
    _draw,
    {
        "removed": Choice(
            "take away",
            {"nothing": "", "the good event": "C8 C9"} | {f"P{k}": f"P{k}" for k in range(1, 7)},
        )
    },
    alt="A diagram of the proof. P1 and P2 feed P3; P3 and P4 feed P6; and P5, P6 and the good"
    " event feed the theorem, P7.",
    presets={"No good event": {"removed": "C8 C9"}, "No optimism": {"removed": "P1"}},
    panels=(1,),
    height=4.0,
    margins=(0.2, 0.2, 0.05, 0.35, 0),
)
