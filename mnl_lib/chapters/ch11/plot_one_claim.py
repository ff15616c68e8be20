"""One claim's evidence, beside what the same check makes of its false neighbour."""

import math
import re

from matplotlib.axes import Axes

from ...claims import LEDGER, Evidence, Method, Outcome, dependants, table
from ...ui import Choice, Explorer, Seed, style
from .verdicts import TRUE, verdict

MIN_ROWS = 2
NEGATED = str.maketrans("=≈≤≥<>", "≠≉≰≱≮≯")


def _powers(text: str) -> str:
    """8e-05 as 8·10⁻⁵."""
    text = re.sub(r"(?<=\d)e([+-]\d+)", lambda e: f"·{style.power(int(e[1]))}", text)
    return re.sub(r"(?<![\d.])1·10", "10", text)


def gap(part: Evidence) -> float:
    """Observed minus claimed, as a share of the larger. It lies in [−1, 1]."""
    difference = part.observed - part.claimed
    if part.log:
        return math.copysign(-math.expm1(-abs(difference)), difference)
    size = max(abs(part.observed), abs(part.claimed), abs(difference), 1e-9)
    return difference / size


def allowed(part: Evidence) -> tuple[float, float]:
    """The gaps that would pass."""
    if part.relation in "≤<":
        return -1.1, 0
    if part.relation in "≥>":
        return 0, 1.1
    room = part.slack + abs(part.observed - part.claimed) if part.relation == "≈" else 0
    low, high = (gap(part._replace(observed=part.claimed + s * room)) for s in (-1, 1))
    return low, high


def _panel(ax: Axes, outcome: Outcome) -> None:
    rows = max(len(outcome.evidence), MIN_ROWS)
    for row, part in enumerate(outcome.evidence):
        what, method, observed, claimed, slack, tested = map(_powers, table.cells(part))
        low, high = allowed(part)
        y, line = -row - 0.68, rows / 20.7  # The height of a line of type.
        ax.plot([-1.1, 1.1], [y, y], color=style.PALE, linewidth=1)
        ax.plot([low, high], [y, y], color="#9fd8c5", linewidth=9, solid_capstyle="butt")
        ax.plot(0, y, "|", color=style.THEORY["color"], markersize=15, markeredgewidth=2.5)
        mark = {} if part.passed else {"marker": "X", "color": style.RED, "markersize": 11}
        ax.plot(gap(part), y, **style.ESTIMATE_MARK | mark)
        slack = slack if slack.startswith("error") else f"slack {slack}"
        ink = style.BLACK if part.passed else style.RED
        numbers = f"{observed} {claimed if part.held else claimed.translate(NEGATED)}"
        how = f"{method}; {tested}"
        if part.method is Method.DECIDED:
            numbers, slack, how = observed, "", method
        ax.text(1.1, y + 0.85 * line, numbers, size=10.5, ha="right", color=ink)
        ax.text(-1.1, y + 0.85 * line, slack, size=10.5, color=ink)
        if not outcome.claim.is_neighbour:
            ax.text(-3.4, y + 0.85 * line, what, size=10.5)
            ax.text(-3.4, y - 0.25 * line, how, size=10.5, color="#555555")
    claim = outcome.claim
    name = f"{claim.id}′, its false neighbour" if claim.is_neighbour else "As stated"
    ax.set(xlim=(-1.1, 1.1), ylim=(-rows, 0), yticks=[], title=f"{name}: {outcome.verdict}")
    ax.set_xticks([-0.75, 0, 0.75], ["−75%", "claimed", "+75%"])
    ax.set_xlabel("observed − claimed, over the larger")
    ax.spines["left"].set_visible(False)


def _draw(left: Axes, right: Axes, id: str, seed: int) -> str:
    claim = LEDGER[id]
    _panel(left, verdict(id, seed, "", False))
    _panel(right, false := verdict(id, seed, "", True))
    found = next((part.counterexample for part in false.evidence if part.counterexample), "")
    return (
        f"{claim!r} (chapter {claim.chapter}). Rests on: {', '.join(claim.rests_on) or 'nothing'}."
        f" Claims that need it: {len(dependants(id))}. {id}′ says: {claim.neighbour}"
    ) + f" The algebra fails at {found}." * bool(found)


one_claim = Explorer(
    _draw,
    {"id": Choice("claim", {repr(LEDGER[id]): id for id in TRUE}, "P4"), "seed": Seed()},
    alt="Each comparison of one claim's check as a point on a line, inside the allowed range for"
    " the true claim and outside it for the false neighbour.",
    presets={
        "An identity": {"id": "P5"},
        "A sample": {"id": "E2"},
        "A tail": {"id": "C4"},
        "The theorem": {"id": "P7"},
    },
    height=4.7,
    margins=(3.3, 0.2, 0.65, 0.35, 0.4),
)
