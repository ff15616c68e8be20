"""A check for each claim, a module for each topic. Importing a topic registers its checks."""

from . import (  # noqa: F401
    concentration,
    counts,
    first_attempts,
    foundations,
    lower_bound,
    model,
    optimisation,
    regret,
    sharper,
)
