"""Chapter 3's race with naive UCB, at the settings that show when sharing between sets pays."""

from dataclasses import replace

from ...ui import Slider
from ..shared.plot_arms import arms

race = replace(
    arms,
    controls={**arms.controls, "T": Slider.log("customers T", 1000, 10**8, 200_000)},
    start={"n": 10},
    alt="The number of unknowns that MNL-UCB and naive UCB must each learn, beside their regret"
    " curves. MNL-UCB's starts higher, and then bends far below the other.",
    presets={
        "Room for one": {"K": 1},
        "A short season": {"n": 20, "K": 5, "T": 10_000},
        "A long season": {"n": 20, "K": 5, "T": 10**6},
        "Too many arms": {"n": 100, "K": 10, "T": 10**7},
    },
    cited=(),
)
