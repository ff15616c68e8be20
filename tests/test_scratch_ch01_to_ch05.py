"""The from-scratch cells of chapters 1 to 5 show what they say, also with each suggested change."""

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from pytest import approx

import mnl_lib as mnl
from mnl_lib import bounds
from mnl_lib.app import notebooks


def run(chapter, old="", new="", seed=0):
    """The cell's variables, run alone, after a change that the text below it suggests."""
    cells = nbformat.read(notebooks.paths()[chapter], as_version=4).cells
    (k,) = (k for k, cell in enumerate(cells) if "scratch" in cell.metadata.get("tags", []))
    code, scope = cells[k].source, {}
    assert "mnl" not in code and old in code and new in cells[k + 1].source
    exec(code.replace(old, new).replace("default_rng(0)", f"default_rng({seed})"), scope)
    plt.close(scope["fig"])
    return scope


each_seed = pytest.mark.parametrize("seed", range(2))


@each_seed
def test_the_newcomer_breaks_even_at_the_old_revenue(seed):
    slopes = []
    for change in (), ("u_new = 0.9", "u_new = 5"):
        cell = run(1, *change, seed=seed)
        slope, start = np.polyfit(cell["prices"], cell["after"], 1)
        assert (cell["before"] - start) / slope == approx(0.6 / 1.7, abs=0.015)
        slopes.append(slope)
    assert slopes[1] > 2 * slopes[0]
    noisy = run(1, "customers = 100_000", "customers = 100", seed)
    assert np.sum(np.diff(noisy["after"]) < 0) > 3


@each_seed
def test_the_last_dot_is_at_the_crossing(seed):
    def miss(cell):
        best = mnl.best_assortment(cell["r"], cell["u"], cell["K"]).revenue
        assert max(cell["earned"]) == approx(best)
        return abs(np.interp(0, cell["betas"] - cell["F"], cell["betas"]) - best)

    assert miss(run(2, seed=seed)) < 1e-3
    assert miss(run(2, "n, K = 8, 3", "n, K = 15, 5", seed)) < 1e-3
    assert miss(run(2, "(r - beta) * u", "r * u - beta", seed)) > 0.05


@pytest.mark.parametrize(
    ("change", "means"),
    [
        ((), [0.6, 0.6]),
        (("[1.0, 0.9]", "[5, 5, 5]"), [0.6, 0.6]),
        (("choices == 1", "choices >= 1"), [0.6, 2.5]),
    ],
)
def test_the_bars_meet_the_geometric_law(change, means):
    cell = run(4, *change)
    for bars, mean in zip(cell["ax"].containers, means, strict=True):
        assert bars.datavalues == approx(np.exp(bounds.log_pmf(cell["k"], mean)), abs=0.035)


@each_seed
def test_paths_leave_only_a_narrowed_band_or_with_a_large_utility(seed):
    assert not run(5, seed=seed)["escaped"].any()
    narrowed = run(5, "u, c = 0.6, 16", "u, c = 0.6, 1", seed)
    assert narrowed["escaped"].mean() == approx(0.11, abs=0.04)
    assert run(5, "u, c = 0.6, 16", "u, c = 20, 16", seed)["escaped"].mean() > 0.05
