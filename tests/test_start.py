"""start.py, on a stand-in project that installs nothing and so needs no network."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def stand_in(root):
    (root / "mnl_lib").mkdir(parents=True)
    shutil.copy(ROOT / "start.py", root)
    (root / "mnl_lib" / "__main__.py").write_text("import sys; print(sys.argv[1:]); sys.exit(7)")
    (root / "mnl_lib" / "__init__.py").touch()
    (root / "pyproject.toml").write_text("")
    return root


def start(root, requirements="pip", python=sys.executable):
    (root / "requirements.txt").write_text(requirements)
    command = [python, root / "start.py", "--port", "1"]
    return subprocess.run(command, cwd=root.parent, capture_output=True, text=True)


def test_installs_once_quietly_recovers_and_updates_in_place(tmp_path):
    root = stand_in(tmp_path / "a folder with spaces")
    broken = start(root, "./no-such-folder")
    assert broken.returncode == 1 and "The install failed" in broken.stderr
    assert "no-such-folder" in broken.stderr and "Traceback" not in broken.stderr

    hers = next(root.glob(".venv/**/site-packages")) / "her_package.py"
    hers.touch()
    first = start(root)
    assert "Installing" in first.stdout and "Requirement already" not in first.stdout
    again = start(root)
    assert (again.returncode, again.stdout.strip()) == (7, "['lab', '--port', '1']")

    (root / ".venv" / "installed.txt").write_text("0" * 64)  # As the first release left it.
    for python in root.glob(".venv/bin/python*"):  # And its Python is since removed.
        python.unlink()
        python.symlink_to(tmp_path / "gone")
    assert start(root).returncode == 7
    assert "Installing" in start(root, "pip # changed").stdout
    assert hers.exists() and not (root / ".venv-mnl").exists()


@pytest.mark.parametrize("linked", [False, True])
def test_an_environment_that_it_did_not_make_is_left_alone(tmp_path, linked):
    root = stand_in(tmp_path / "course")
    hers = tmp_path / "elsewhere" if linked else root / ".venv"
    hers.mkdir()
    (hers / "pyvenv.cfg").write_text("mine")
    if linked:
        (root / ".venv").symlink_to(hers)
    done = start(root)
    assert done.returncode == 7 and ".venv-mnl" in done.stdout
    assert [(path.name, path.read_text()) for path in hers.iterdir()] == [("pyvenv.cfg", "mine")]


@pytest.mark.parametrize("minor", [6, 10, 15])
def test_another_python_gets_a_plain_message(minor):
    source = (ROOT / "start.py").read_text()
    ast.parse(source, feature_version=(3, 7))
    # Old Pythons cannot evaluate list[str], and nor can this one.
    pretend = f"import sys, platform, subprocess, venv; sys.version_info = (3, {minor}); list = 0\n"
    done = subprocess.run([sys.executable, "-c", pretend + source], capture_output=True, text=True)
    assert "needs Python 3.11 to" in done.stderr and "Traceback" not in done.stderr


def test_a_reader_downloads_no_test_tools_and_gets_the_tested_versions():
    hers, all_ = (
        {line.split()[0] for line in (ROOT / name).read_text().splitlines() if "==" in line}
        for name in ("requirements.txt", "requirements-test.txt")
    )
    assert hers < all_
    names = {pin.partition("==")[0] for pin in hers}
    assert {"jupyterlab", "nbval", "voila"} <= names
    assert not names & {"playwright", "mypy", "dask", "statsmodels", "ruff", "uv", "hypothesis"}


def test_git_ignores_what_it_makes():
    assert {".venv/", ".venv-mnl/", "mnl-course/"} <= set((ROOT / ".gitignore").read_text().split())
