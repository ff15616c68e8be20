"""Install the course in fresh environments outside the checkout. These tests need the network."""

import json
import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from browsing import LAB_OPTIONS, server
from test_start import stand_in, start

from mnl_lib.app import notebooks

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv"]
OTHER_PYTHON = os.environ.get("MNL_OTHER_PYTHON", sys.executable)  # CI names the newest.


@pytest.fixture(autouse=True)
def away_from_the_checkout(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


def run(*command, cwd, status=0, **env):
    # The library's deprecation warnings are errors, in kernels too.
    env |= {"TQDM_DISABLE": "1", "PYTHONWARNINGS": "error::DeprecationWarning:mnl_lib"}
    words = list(map(str, command))
    done = subprocess.run(words, cwd=cwd, env=os.environ | env, capture_output=True)
    said = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == status, said
    return said


def pins(folder, name):
    """A requirements file without its line for the checkout itself."""
    (folder / name).write_text((ROOT / name).read_text().replace("-e .\n", ""))
    return folder / name


def installed(folder, base, *requirement):
    run(*UV, "venv", "--python", base, "an env", cwd=folder)
    python = folder / "an env" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run(*UV, "pip", "install", "--python", python, *requirement, cwd=folder)
    return python


def copy_out_and_run(folder, python, chapter):
    with server(folder, "lab", "my course", *LAB_OPTIONS, python=python):
        pass
    copies = sorted((folder / "my course").glob("*.ipynb"))
    assert [path.name for path in copies] == [path.name for path in notebooks.paths()]
    run(python, "-m", "pytest", "--nbval", "--nbval-current-env", copies[chapter], cwd=folder)


def test_from_a_wheel_with_no_extras_on_another_python(tmp_path):
    run(*UV, "build", "--wheel", "--out-dir", tmp_path, ROOT, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    assert "mnl_lib/__init__.pyi" in zipfile.ZipFile(wheel).namelist()
    python = installed(tmp_path, OTHER_PYTHON, wheel, "-c", pins(tmp_path, "requirements.txt"))
    copy_out_and_run(tmp_path, python, chapter=0)

    mnl = python.with_name("mnl")
    said = run(mnl, "verify", cwd=tmp_path, PYTHONIOENCODING="cp1252")
    assert ">=" in said and "?" not in said and "\\u" not in said
    said = run(mnl, "present", "1", cwd=tmp_path, status=2)
    assert "install" in said and "Traceback" not in said

    # Any server of this environment loads the save hook, however it is started.
    config = Path(python.parents[1], "etc/jupyter/jupyter_server_config.d/mnl_lib.json")
    assert json.loads(config.read_text())["ServerApp"]["jpserver_extensions"]
    said = run(python.with_name("jupyter-server"), "extension", "list", cwd=tmp_path)
    assert any("mnl_lib.app.save_hook" in line and "OK" in line for line in said.splitlines())


def test_from_a_git_url_with_the_oldest_declared_versions(tmp_path):
    # A repository of the files as they stand: this folder's may be shallow, or behind them.
    (repository := tmp_path / "repository").mkdir()
    git = ["git", "-c", "user.name=test", "-c", "user.email=", f"--work-tree={ROOT}"]
    run("git", "init", "--bare", cwd=repository)
    for words in (["add", "."], ["commit", "--no-gpg-sign", "--message=The course"]):
        run(*git, f"--git-dir={repository}", *words, cwd=ROOT)
    url = f"mnl-lib @ git+{repository.as_uri()}"
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    python = installed(tmp_path, sys.executable, "--resolution=lowest-direct", url, *declared)
    copy_out_and_run(tmp_path, python, chapter=9)  # It compiles a reader's own function.
    run(python.with_name("mnl"), "verify", cwd=tmp_path)


def test_start_accepts_another_python(tmp_path):
    assert start(stand_in(tmp_path / "course"), python=OTHER_PYTHON).returncode == 7


PLATFORMS = [
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_38",
]


@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_pins_have_wheels_and_meet_the_declared_ranges(platform, tmp_path):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    command = [*UV, "pip", "install", "--dry-run", "--target=empty", "--only-binary=:all:"]
    command += ["--python", sys.executable, "--python-platform", platform]
    command += ["-r", pins(tmp_path, "requirements-test.txt"), *declared]
    for minor in range(11, 14 if platform == "x86_64-apple-darwin" else 15):
        said = run(*command, f"--python-version=3.{minor}", cwd=tmp_path)
        added = [line.split()[1] for line in said.splitlines() if line.startswith(" + ")]
        pinned = (ROOT / "requirements-test.txt").read_text().split()
        assert added and [pin for pin in added if pin not in pinned] == []
