"""Chapter 13's exact pictures, against plain simulation and exact fractions."""

from fractions import Fraction

import nbformat
import numpy as np
import pytest

from mnl_lib import claims
from mnl_lib.app import notebooks
from mnl_lib.chapters import ch13
from mnl_lib.chapters.ch13 import plot_given_N, plot_last_epoch

RUNS = 200_000
NOISE = 5 * 0.5 / RUNS**0.5  # Five standard errors of a frequency.


@pytest.mark.parametrize(("u", "m"), [(0.6, 1), (0.6, 3), (1.0, 4)])
def test_the_law_of_the_estimate_given_N(u, m):
    counts = np.random.default_rng(0).geometric(1 / (1 + u), (RUNS, 40)) - 1
    N = (counts == 0).argmax(axis=1) + 1
    totals = counts.cumsum(axis=1)[range(RUNS), N - 1]
    fixed, given = plot_given_N.laws(u, m)
    for law, sample in (fixed, counts[:, :m].sum(axis=1)), (given, totals[m == N]):
        seen = np.bincount(sample, minlength=len(law))[: len(law)] / len(sample)
        assert seen == pytest.approx(law, abs=2.5 / len(sample) ** 0.5)
    assert plot_given_N.mean_given(u, m) == pytest.approx(totals[m == N].mean() / m, abs=0.03)
    assert plot_given_N.overall_mean(u) == pytest.approx((totals / N).mean(), abs=0.01)


def test_what_the_text_says_of_the_estimate():
    assert "mean is 1.40. Averaged over every N, it is 0.35" in ch13.given_N.render()[1]
    assert not plot_given_N.laws(0.2, 20)[1][:19].any()  # û is at least 19/20.


@pytest.mark.parametrize(("U", "T"), [(2, 2), (4, 10), (0.4, 20)])
def test_the_last_epoch(U, T):
    rng = np.random.default_rng(0)
    leaves = rng.random((RUNS, T - 1)) < 1 / (1 + U)
    earlier = (leaves * np.arange(1, T)).max(axis=1)  # The customers of the earlier epochs.
    length = T - 1 - earlier + rng.geometric(1 / (1 + U), RUNS)
    seen = np.bincount(length, minlength=21)[1:21] / RUNS
    assert seen == pytest.approx(plot_last_epoch.laws(U, T)[1], abs=NOISE)
    assert 1 + U + plot_last_epoch.head_start(U, T) == pytest.approx(length.mean(), rel=0.01)
    sides = U * leaves.sum(axis=1).mean(), earlier.mean()
    assert plot_last_epoch.wald_sides(U, T) == pytest.approx(sides, rel=0.02)


def test_what_the_text_says_of_the_last_epoch():
    U = Fraction(2)
    assert 1 + U + plot_last_epoch.head_start(U, 2) == Fraction(11, 3)
    assert plot_last_epoch.wald_sides(U, 2) == (Fraction(2, 3), Fraction(1, 3))
    assert "5.00 customers on average, and the last one has 8.46" in ch13.last_epoch.render()[1]
    utilities, lengths = plot_last_epoch.wald_sides(4, np.arange(2, 200))
    assert (utilities > lengths).tolist() == [T <= 20 for T in range(2, 200)]
    utilities, lengths = plot_last_epoch.wald_sides(0.4, np.arange(2, 200))
    assert (utilities < lengths).all()


def test_all_nineteen_steps_are_there_and_five_are_repaired():
    cells = nbformat.read(notebooks.FOLDER / "13_the_short_proof.ipynb", 4).cells
    steps = "\n".join(cell.source for cell in cells).split("### Step ")[1:]
    assert [int(step.split()[0]) for step in steps] == list(range(1, 20))
    repaired = [number for number, step in enumerate(steps, 1) if "**Needs repair.**" in step]
    assert repaired == [7, 10, 15, 16, 17]
    assert all("**Say instead.**" in steps[number - 1] for number in repaired)
    shortcuts = {id for id in claims.LEDGER if id.startswith("X")} - {"X10"}
    assert all(any(f'"{id}"' in step for step in steps) for id in shortcuts)


@pytest.mark.parametrize(
    ("exercise", "right", "wrong"),
    [
        (ch13.safe_to_say, ["ad", "D and A", ("A", "D")], ["ABCD", "B", 1]),
        (ch13.last_length, [85 / 16, 5.31, Fraction(85, 16)], [5, 21 / 16]),
        (ch13.bad_event, [3 / 5, 3 * 1000 * 2 / (10 * 1000)], [600, 0]),
    ],
)
def test_other_answers(exercise, right, wrong):
    assert {exercise.check(answer).status for answer in right} == {"Correct"}
    assert {exercise.check(answer).status for answer in wrong} == {"Not yet"}
