"""The policies that race, how each is drawn, and the panels that races share."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from ... import KLUCB, UCB, ExploreThenCommit, Greedy, LazyUCB, Policy, Result, Thompson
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
# The radii share one class, so all but the first need looks of their own.
_LOOKS: dict[Policy, style.Look] = {
    UCB(16, 16): {"color": "#ee7766", "linestyle": (0, (8, 2))},
    UCB(8, 4): {"color": "#7a1f0a", "linestyle": (0, (3, 1))},
    TINY: {"color": style.BLACK, "linestyle": (0, (6, 1, 1, 1))},
}


def look(policy: Policy) -> style.Look:
    by_class = style.POLICIES.get(type(policy).__name__, style.POLICIES["IndexPolicy"])
    return _LOOKS.get(policy, by_class)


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
