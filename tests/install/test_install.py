"""Install the course in fresh environments outside the checkout. These tests need the network."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

from browsing import LAB_OPTIONS, server

from mnl_lib.app import notebooks

ROOT = Path(__file__).parents[2]


def run(*command, cwd, status=0):
    # The library's deprecation warnings are errors, in kernels too.
    env = os.environ | {"TQDM_DISABLE": "1", "PYTHONWARNINGS": "error::DeprecationWarning:mnl_lib"}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def installed(folder, *requirement):
    uv = [sys.executable, "-m", "uv"]
    run(*uv, "venv", "--python", sys.executable, "an env", cwd=folder)
    python = folder / "an env" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run(*uv, "pip", "install", "--python", python, *requirement, cwd=folder)
    return python


def copy_out_and_run(folder, python):
    with server(folder, "lab", "my course", *LAB_OPTIONS, python=python):
        pass
    copies = sorted((folder / "my course").glob("*.ipynb"))
    assert [path.name for path in copies] == [path.name for path in notebooks.paths()]
    chosen = copies[0], copies[9]  # Chapter 9 compiles a reader's own function.
    run(python, "-m", "pytest", "--nbval", "--nbval-current-env", *chosen, cwd=folder)


def test_from_a_wheel_with_no_extras(tmp_path):
    run(sys.executable, "-m", "uv", "build", "--wheel", "--out-dir", tmp_path, ROOT, cwd=tmp_path)
    python = installed(tmp_path, *tmp_path.glob("*.whl"))
    copy_out_and_run(tmp_path, python)
    for words in (["site"], ["present", "1"]):
        said = run(python.with_name("mnl"), *words, cwd=tmp_path, status=2)
        assert "install" in said and "Traceback" not in said


def test_from_a_git_url_with_the_oldest_declared_versions(tmp_path):
    # A repository of the files as they stand: this folder's may be shallow, or behind them.
    (repository := tmp_path / "repository").mkdir()
    git = ["git", "-c", "user.name=test", "-c", "user.email=", f"--work-tree={ROOT}"]
    run("git", "init", "--bare", cwd=repository)
    for words in (["add", "."], ["commit", "--no-gpg-sign", "--message=The course"]):
        run(*git, f"--git-dir={repository}", *words, cwd=ROOT)
    url = f"mnl-lib @ git+{repository.as_uri()}"
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    copy_out_and_run(tmp_path, installed(tmp_path, "--resolution=lowest-direct", url, *declared))
