"""Time the course beside baselines measured in the same run: `python -m benchmarks [PART ...]`."""

import argparse
import platform
import sys
from pathlib import Path

# The plain reference simulator and the browser driver belong to the tests.
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from mnl_lib.engine.simulation import CORES

from . import library, processes, sliders

PARTS = {
    "simulator": library.simulator,
    "policies": library.policies,
    "cores": library.cores,
    "optimiser": library.optimiser,
    "functions": library.functions,
    "extremes": sliders.extremes,
    "sliders": sliders.in_jupyterlab,
    "lettering": sliders.lettering,
    "commands": processes.commands,
    "start": processes.first_picture,
    "billion": processes.billion,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS)}")
chosen = parser.parse_args().parts or list(PARTS)
if unknown := set(chosen) - set(PARTS):
    parser.error(f"unknown: {', '.join(unknown)}; the parts are {', '.join(PARTS)}")
print(f"{platform.machine()}, {CORES} cores, Python {platform.python_version()}")
for name in chosen:
    print(f"\n{name}: {PARTS[name].__doc__}")
    for what, figure in PARTS[name]():
        print(f"  {what:58} {figure}", flush=True)
