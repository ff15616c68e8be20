"""Plant a bug in a copy of the library, or a slip in a statement, and see the ledger go red."""

import json
import subprocess
import sys
from pathlib import Path

import planting
import pytest
from planting import BUGS

import mnl_lib

pytestmark = pytest.mark.xdist_group("planted_bugs")


@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    command = [sys.executable, planting.__file__, tmp_path_factory.mktemp("planted")]
    done = subprocess.run(command, capture_output=True, text=True, timeout=1_000)
    assert done.returncode == 0, f"after {done.stdout[-200:]}\n{done.stderr}"
    return dict(map(json.loads, done.stdout.splitlines()))


def test_every_bug_still_has_its_place_in_the_source():
    for name, (file, right, _, _) in BUGS.items():
        source = (Path(mnl_lib.__file__).parent / file).read_text(encoding="utf-8")
        assert source.count(right) == 1, f"bugs.toml: {name!r} needs {right!r} once in {file}"


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_turns_the_ledger_red(failures, bug):
    assert failures[bug], (
        f"{BUGS[bug][-1]} did not notice, or the bug's place in the source is gone"
    )


def test_the_same_rows_hold_with_no_bug(failures):
    assert failures["no bug"] is None
