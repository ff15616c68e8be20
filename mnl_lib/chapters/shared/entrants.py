"""The policies that race, how each is drawn, and a race whose results are remembered."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache

from matplotlib.axes import Axes

from ... import KLUCB, UCB, ExploreThenCommit, Greedy, LazyUCB, Policy, Result, Thompson, stream
from ...engine.simulation import Experiment
from ...ui import style

TINY = UCB(0.02, 0.02)
ENTRANTS: dict[str, Policy] = {
    "(32, 80)": UCB(),
    "(8, 4)": UCB(8, 4),
    "Lazy": LazyUCB(8, 4),
    "KL": KLUCB(),
    "Thompson": Thompson(),
    "Commit": ExploreThenCommit(),
    "Greedy": Greedy(),
    "Tiny radius": TINY,
}
# Three radii share one class, so two of them need looks of their own.
_LOOKS: dict[Policy, style.Look] = {
    UCB(8, 4): {"color": "#7a1f0a", "linestyle": (0, (3, 1))},
    TINY: {"color": style.BLACK, "linestyle": (0, (6, 1, 1, 1))},
}


def look(policy: Policy) -> style.Look:
    return _LOOKS.get(policy, style.POLICIES[type(policy).__name__])


def numbers(*names: str) -> tuple[int, ...]:
    """The value of a `Pick` of ENTRANTS with these ticked."""
    return tuple(i for i, name in enumerate(ENTRANTS) if name in names)


def picked(ticked: Sequence[int]) -> list[Policy]:
    return [policy for i, policy in enumerate(ENTRANTS.values()) if i in ticked]


def key_panel(ax: Axes, policies: Sequence[Policy]) -> None:
    """A row for each policy. It is the legend of the panels on both sides."""
    for row, policy in enumerate(policies):
        ax.plot([0, 0.16], [row, row], **look(policy))
        name = policy.name if len(policy.name) <= 22 else f"{policy.name[:21]}…"
        label = name + policy.label.removeprefix(policy.name).replace(", ", "\n")
        ax.text(0.2, row, label, va="center", fontsize=10.5, linespacing=0.95)
    ax.set(xlim=(0, 1), ylim=rows(policies))
    ax.set_axis_off()


def axis_end(x: float) -> float:
    """`style.ceiling` in finer steps, since a race has several curves to keep apart."""
    return min(style.ceiling(x), 1.5 * style.ceiling(x / 1.5))


def rows(policies: Sequence[Policy]) -> tuple[float, float]:
    return max(len(policies), 1) - 0.5, -0.5


def common_checkpoint(results: Sequence[Result]) -> int:
    """The last checkpoint that every run has passed, so that like is compared with like."""
    return min(len(result.t) for result in results) - 1


@lru_cache(maxsize=32)
def _finished(key: Hashable) -> list[Result]:
    return []


def remembered(
    key: Hashable, experiments: Callable[[], list[Experiment]], runs: int, seed: int
) -> Iterator[list[Result]]:
    """`stream`, except that experiments once finished under this key are not run again."""
    kept = _finished((key, runs, seed))
    if kept:
        yield kept
        return
    for results in stream(experiments(), runs, seed):
        if all(result.progress == 1 for result in results):
            kept[:] = results
        yield results
