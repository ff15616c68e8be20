"""Four indices computed from the same evidence."""

import numpy as np
from matplotlib.axes import Axes

from ... import KLUCB, UCB, LazyUCB, Policy, bounds, divergence, log_term
from ...indices import kl_index, ucb_index
from ...ui import Explorer, Slider, style
from ..shared.races import look

MAX_N, TOP = 10**6, 6
WIDE, NARROW, KL, LAZY = UCB(), UCB(8, 4), KLUCB(), LazyUCB(8, 4)
MARKERS = {WIDE: "v", NARROW: "s", KL: "o"}
NAMES = {WIDE: "(32, 80)", NARROW: "(8, 4)", KL: "KL"}


def index(policy: Policy, u_hat: float, N: float, L: float) -> float:
    """The policy's index, if it is refreshed after N epochs with the estimate û."""
    if isinstance(policy, UCB):
        return ucb_index(N, u_hat * N, L, *policy.constants)
    return kl_index(N, u_hat * N, L)


def _against_epochs(ax: Axes, u_hat: float, N: int, L: float) -> None:
    sizes, powers = np.geomspace(1, MAX_N, 160), [2**k for k in range(21)]
    for policy, marker in MARKERS.items():
        curve = [index(policy, u_hat, m, L) for m in sizes]
        ax.plot(sizes, curve, **look(policy), label=NAMES[policy])
        colour = look(policy)["color"]
        ax.plot(N, index(policy, u_hat, N, L), marker, color=colour, markersize=8, zorder=4)
    stairs = [index(LAZY, u_hat, m, L) for m in powers]
    ax.step(powers, stairs, where="post", **look(LAZY), lw=1.3, zorder=1, label="lazy (8, 4)")
    ax.axhline(u_hat, **style.GUIDE)
    ax.set(xscale="log", xlim=(1, MAX_N), ylim=(-0.02, 1.36), yticks=[0, 0.25, 0.5, 0.75, 1])
    ax.set(xlabel="epochs N", ylabel="index ū", title=f"Coming down to û = {u_hat:g}")
    ax.legend(ncols=2)


def _against_candidates(ax: Axes, u_hat: float, N: int, L: float) -> None:
    q = u_hat + (1 - u_hat) * np.linspace(1e-4, 1, 200) ** 2
    for exponent, line, label in (
        (divergence, style.TRUTH, "N·d(û, q)"),
        (bounds.divergence_floor, style.THEORY, "its floor, C3"),
    ):
        evidence = N * exponent(u_hat, q) / L
        end = np.interp(TOP, evidence, q)  # Stop short of the legend.
        shown = np.append(q[q < end], end)
        ax.plot(shown, N * exponent(u_hat, shown) / L, **line, label=label)
    ax.axhline(2, **style.GUIDE)
    for policy, marker in MARKERS.items():
        at, colour = index(policy, u_hat, N, L), look(policy)["color"]
        ax.plot([at, at], [0, 2], color=colour, linewidth=1.2)
        ax.plot(at, 2, marker, color=colour, markersize=9, zorder=4)
    ax.set(xlim=(-0.02, 1.02), ylim=(0, TOP + 1.2))
    ax.set_yticks([0, 2, 4, 6], ["0", "2L", "4L", "6L"])
    ax.set(xlabel="candidate utility q", ylabel="evidence against q")
    ax.set_title(f"At N = {style.short(N)}, with L = {L:.2f}")
    ax.legend(ncols=2)


def _draw(left: Axes, right: Axes, u_hat: float, N: int, n: int, T: int) -> str:
    L = log_term(n, T)
    _against_epochs(left, u_hat, N, L)
    _against_candidates(right, u_hat, N, L)
    wide, narrow, kl = (index(policy, u_hat, N, L) for policy in MARKERS)
    return (
        f"With û = {u_hat:g} after N = {N:,}, the index is {wide:.3f} with the radius (32, 80),"
        f" {narrow:.3f} with (8, 4), and {kl:.3f} by the KL rule."
    )


radii = Explorer(
    _draw,
    {
        "u_hat": Slider.linear("estimate û", 0, 0.9, 0.05, 0.1),
        "N": Slider.log("epochs N", 1, MAX_N, 2000),
        "n": Slider.log("items n", 1, 1000, 10),
        "T": Slider.log("customers T", 1000, 10**9, 10**5),
    },
    alt="Four indices falling towards the estimate as epochs accumulate, beside the evidence"
    " against each candidate utility, which crosses the level 2L at the KL index.",
    presets={
        "Early": {"N": 200},
        "Never sold": {"u_hat": 0, "N": 200},
        "Popular": {"u_hat": 0.7, "N": 20_000},
    },
    cited=[{"T": 1000}, {"T": 10**9}],
    margins=(0.9, 0.25, 0.65, 0.35, 1.0),
)
