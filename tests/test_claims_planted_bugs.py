"""Plant a bug in a copy of the library, and see the ledger go red."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mnl_lib

VERIFY = (
    "import sys; from mnl_lib.claims.report import verify_command;"
    "sys.exit(verify_command(sys.argv[1:], 0, True))"
)

# The file, a correct expression, its faulty replacement, and claims that must then fail.
BUGS = {
    "sampler": (
        "market.py",
        "searchsorted(darts,",
        "searchsorted(darts / 0.97,",
        ["M1", "M2", "E1", "E2"],
    ),
    "radius": ("epochs.py", "np.sqrt(a * u_hat * z) + b * z", "np.sqrt(a * u_hat * z)", ["C8"]),
    "optimiser": ("assortment.py", "(r[i] - beta) * u[i]", "r[i] - beta", ["S2", "S4", "S5"]),
}


def verify_with_bug(folder, name, right, wrong, ids):
    copy = folder / "mnl_lib"
    skipped = shutil.ignore_patterns("__pycache__", "*.ipynb")
    shutil.copytree(Path(mnl_lib.__file__).parent, copy, ignore=skipped)
    source = (copy / name).read_text(encoding="utf-8")
    assert source.count(right) == 1
    (copy / name).write_text(source.replace(right, wrong), encoding="utf-8")
    command = [sys.executable, "-c", VERIFY, *ids]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.stdout, done.stderr
    return done.returncode, [row["id"] for row in json.loads(done.stdout) if not row["passed"]]


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_turns_the_ledger_red(tmp_path, bug):
    *change, ids = BUGS[bug]
    assert verify_with_bug(tmp_path, *change, [*ids, "C3"]) == (1, ids)
