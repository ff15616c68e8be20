"""Print the tables of docs/performance.md: `python -m benchmarks [PART ...]`."""

import argparse
import platform
import sys
from pathlib import Path

# The browser driver belongs to the tests.
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from mnl_lib.engine.simulation import CORES

from . import functions, processes, simulator, sliders

PARTS = {
    "ucb": (
        simulator.ucb,
        "Market | Draws a customer | Goal | Customers a second | Epochs that change the set",
    ),
    "policies": (
        simulator.policies,
        "Market | `LazyUCB()` | A reader's radius | `KLUCB()` | `Thompson()` | Its goal",
    ),
    "runs": (simulator.runs, "What | Measured | Goal"),
    "billion": (simulator.billion, "T | Time | Peak memory | Regret"),
    "optimiser": (functions.optimiser, "(n, K) | Time | Times faster than HiGHS | Goal"),
    "waits": (functions.waits, "What | Time | Goal"),
    "growth": (functions.growth, "What: size | Size | Time | At ten times the size | Ratio | Job"),
    "commands": (processes.commands, "Command | Time"),
    "start": (processes.first_picture, "Chapter | Nothing compiled | Again | Compilations then"),
    "sliders": (sliders.in_jupyterlab, "Slider, against `interact` | At once | After a rest"),
    "extremes": (sliders.extremes, "Explorer | Seconds"),
    "lettering": (sliders.lettering, "What | Against matplotlib's text"),
    "book": (processes.book, "What | Measured"),
    "first-build": (processes.first_build, "What | Measured"),
}
USUAL = [name for name in PARTS if name not in ("extremes", "lettering", "book", "first-build")]

parser = argparse.ArgumentParser(description=__doc__)
text = f"any of {', '.join(PARTS)}; by default, those up to {USUAL[-1]}"
parser.add_argument("parts", nargs="*", metavar="PART", help=text)
chosen = parser.parse_args().parts or USUAL
if unknown := set(chosen) - set(PARTS):
    parser.error(f"unknown: {', '.join(unknown)}; the parts are {', '.join(PARTS)}")
print(f"{platform.machine()}, {CORES} cores, Python {platform.python_version()}")
for name in chosen:
    rows, header = PARTS[name]
    print(f"\n{name}\n\n| {header} |\n|{'---|' * (header.count('|') + 1)}")
    for row in rows():
        print(f"| {' | '.join(row)} |", flush=True)
