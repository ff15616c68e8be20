"""The policies that race, how each is drawn, and the panels that races share."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from ... import KLUCB, UCB, ExploreThenCommit, Greedy, LazyUCB, NaiveUCB, Policy, Result, Thompson
from ...ui import Pick, style

TINY = UCB(0.02, 0.02)
ENTRANTS: dict[str, Policy] = {
    "(32, 80)": UCB(),
    "(16, 16)": UCB(16, 16),
    "(8, 4)": UCB(8, 4),
    "Lazy": LazyUCB(8, 4),
    "KL": KLUCB(),
    "Thompson": Thompson(),
    "Commit": ExploreThenCommit(),
    "Greedy": Greedy(),
    "Tiny radius": TINY,
}
# By class. MNL-UCB keeps the colour of regret, and its other radii have looks of their own.
LOOKS: dict[type[Policy] | Policy, style.Look] = {
    UCB: style.REGRET,
    UCB(16, 16): {"color": "#ee7766", "linestyle": (0, (8, 2))},
    UCB(8, 4): {"color": "#7a1f0a", "linestyle": (0, (3, 1))},
    TINY: {"color": style.BLACK, "linestyle": (0, (6, 1, 1, 1))},
    LazyUCB: {"color": style.ORANGE, "linestyle": (0, (5, 1))},
    KLUCB: {"color": style.BLUE, "linestyle": "-."},
    Thompson: {"color": style.GREEN, "linestyle": (0, (1, 1))},
    Greedy: {"color": style.GREY, "linestyle": "--"},
    ExploreThenCommit: {"color": style.SKY, "linestyle": (0, (4, 1, 1, 1, 1, 1))},
    NaiveUCB: {"color": style.BLACK, "linestyle": (0, (2, 2))},
}
HER_OWN: style.Look = {"color": style.PURPLE, "linestyle": "-"}


def look(policy: Policy) -> style.Look:
    return LOOKS.get(policy) or LOOKS.get(type(policy), HER_OWN)


def regret_curve(ax: Axes, result: Result, **changes: Any) -> None:
    """Mean regret in the policy's look, with a band of two standard errors if there are runs."""
    line = {"label": result.policy.label} | look(result.policy) | changes
    ax.plot([0, *result.t], [0, *result.mean], **line)
    result.shade(ax, line["color"])


def entrants(*names: str) -> Pick:
    """The control that chooses who races."""
    return Pick("Race:", list(ENTRANTS), names)


def picked(numbers: Sequence[int]) -> list[Policy]:
    return [policy for i, policy in enumerate(ENTRANTS.values()) if i in numbers]


def key_panel(ax: Axes, policies: Sequence[Policy], beside: Axes) -> None:
    """A row for each policy, level with its row in the panel `beside`."""
    for row, policy in enumerate(policies):
        ax.plot([0, 0.16], [row, row], **look(policy))
        name = style.label(policy.name, 22) + "\nno proof here" * (not policy.proved)
        ax.text(0.2, row, name, va="center", fontsize=10.5, linespacing=0.95)
    rows = max(len(policies), 1) - 0.5, -0.5
    ax.set(xlim=(0, 1), ylim=rows)
    beside.set(ylim=rows, yticks=[])
    ax.set_axis_off()


def nobody_races(*axes: Axes) -> str:
    for ax in axes:
        style.note(ax, "No policy")
    return "Tick at least one policy."


def common_checkpoint(results: Sequence[Result]) -> int:
    """The last checkpoint that every run has passed, so that like is compared with like."""
    return min(len(result.t) for result in results) - 1
