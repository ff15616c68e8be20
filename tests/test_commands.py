"""The `mnl` command, and what it does to a reader's files."""

import copy
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import mnl_lib
from mnl_lib.app import cli, figures, files, notebooks
from mnl_lib.app.cli import main
from mnl_lib.app.console import spell_out_symbols
from mnl_lib.chapters import ch00


def python(*words, cwd=None, **env):
    command = [sys.executable, *words]
    return subprocess.run(command, cwd=cwd, env=os.environ | env, capture_output=True)


@pytest.mark.parametrize(
    ("words", "ours"),
    [
        ("lab --no-browser answers", "lab answers"),
        ("lab --port 9000 answers -y", "lab answers"),
        ("lab --port=9000 answers --ServerApp.ip 127.0.0.1", "lab answers"),
        ("lab --port 9000", "lab"),
        ("present --no-browser 2 --port 0 --from mine", "present 2 --from mine"),
        ("present --from=mine 1 --debug -h", "present --from=mine 1 -h"),
    ],
)
def test_options_and_folders_come_in_any_order(words, ours):
    theirs = [word for word in words.split() if word not in ours.split()]
    assert cli._split(words.split()) == (ours.split(), theirs)


def test_the_servers_options_without_a_value_are_all_known():
    from jupyterlab.labapp import LabApp
    from voila.app import Voila

    flags = {*LabApp.flags, *Voila().flags} - {"token"}  # It may take one.
    assert flags <= {flag.lstrip("-") for flag in cli._FLAGS}


@pytest.mark.parametrize("encoding", ["ascii", "cp932"])
def test_help_suits_any_console_and_loads_nothing_heavy(encoding):
    done = python("-X", "importtime", "-m", "mnl_lib", "--help", PYTHONIOENCODING=encoding)
    assert done.returncode == 0 and b"Voila" in done.stdout
    assert b"argparse" in done.stderr
    assert b"numba" not in done.stderr and b"numpy" not in done.stderr


def test_a_symbol_that_the_console_lacks_is_spelt(monkeypatch):
    monkeypatch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    spell_out_symbols()
    print("ū ≥ û, λ ≤ 10⁻⁶ · log₂ Δ, à 茶", end="", flush=True)
    spelt = r"u_bar >= û, lambda <= 10^-6 · log_2 Delta, à \u8336"
    assert out.buffer.getvalue().decode("cp1252") == spelt


def test_the_library_runs_where_nothing_can_be_written(tmp_path):
    # Files stand where the caches would go: permissions would not stop root.
    ignore = shutil.ignore_patterns("__pycache__", "app", "chapters")
    package = shutil.copytree(Path(mnl_lib.__file__).parent, tmp_path / "mnl_lib", ignore=ignore)
    for path in list(package.rglob("__init__.py")):
        (path.parent / "__pycache__").touch()
    home = str(package / "__pycache__")
    env = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA", "NUMBA_CACHE_DIR"], home)
    code = "from mnl_lib import *; print(simulate.__code__, Market([2, 1], [1, 1], 1).best.revenue)"
    done = python("-c", code, cwd=tmp_path, **env)
    assert str(package).encode() in done.stdout and done.stdout.split()[-1] == b"1.0", done.stderr


@pytest.mark.parametrize("command", ["lab", "figures"])
def test_a_folder_that_cannot_be_written_gets_a_plain_message(command, tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main([command, str(tmp_path / "file" / "inside")]) == 2
    assert "inside" in capsys.readouterr().err


def test_figures_in_each_format_leave_hers_alone(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(figures, "explorers", lambda: {"00_watch": ch00.watch})
    marks = {"png": b"PNG", "svg": b"<svg", "pdf": b"%PDF"}
    for suffix in marks:
        assert main(["figures", str(tmp_path), "--format", suffix]) == 0
    for suffix, mark in marks.items():
        assert mark in (tmp_path / f"00_watch.{suffix}").read_bytes()[:300]

    (tmp_path / "00_watch.svg").write_text("mine")
    assert main(["figures", str(tmp_path), "--format", "svg"]) == 0
    assert (tmp_path / "00_watch.svg").read_text() == "mine"
    assert "Kept your 00_watch.svg" in capsys.readouterr().out


def test_the_figures_folder_has_each_explorer_and_can_be_redrawn_in_a_fresh_clone():
    folder = notebooks.FOLDER.parent / "figures"
    assert {path.stem for path in folder.glob("*.png")} == set(figures.explorers())
    record = json.loads((folder / ".mnl-figures-png.json").read_bytes())
    assert record == {path.name: files.sha256(path.read_bytes()) for path in folder.glob("[!.]*")}


def test_saving_changes_only_explorers():
    def saved(*outputs):
        notebook = {"cells": [{"outputs": copy.deepcopy(outputs)}], "metadata": {"widgets": {}}}
        notebooks.keep_pictures(notebook)
        kinds = [list(output["data"]) for output in notebook["cells"][0]["outputs"]]
        return kinds, "widgets" in notebook["metadata"]

    both = [notebooks.WIDGET_VIEW, "image/png"]
    hers = {"data": dict.fromkeys(both), "metadata": {"image/png": {"alt": "her plot"}}}
    ours = {"data": dict.fromkeys(both), "metadata": {"mnl_explorer": True}}
    assert saved(ours) == ([["image/png"]], False)
    assert saved(ours, hers) == ([["image/png"], both], True)
    assert saved() == ([], True)


def notebook_of(path, source, **metadata):
    cell = new_code_cell(source, metadata=metadata)
    nbformat.write(notebook := new_notebook(cells=[cell], metadata={"authors": ["me"]}), path)
    return notebook


def test_refresh_changes_only_outputs(tmp_path):
    path = tmp_path / "a.ipynb"
    before = notebook_of(path, "6 * 7", slideshow={"slide_type": "slide"})
    assert main(["refresh", str(path)]) == 0
    after = nbformat.read(path, 4)
    assert after.cells[0].outputs.pop().data == {"text/plain": "42"}
    after.cells[0].execution_count = None
    assert after == before


@pytest.mark.skipif(os.name == "nt", reason="limits the size of files")
def test_refresh_keeps_the_notebook_when_the_write_fails(tmp_path):
    notebook_of(path := tmp_path / "a.ipynb", "print('x' * 300_000)")
    before = path.read_bytes()
    limit = "import resource as r, runpy; r.setrlimit(r.RLIMIT_FSIZE, (200_000, 200_000))"
    code = f"{limit}; runpy.run_module('mnl_lib', run_name='__main__')"
    done = python("-c", code, "refresh", path, IPYTHONDIR=str(tmp_path / "ipython"))
    assert done.returncode == 2 and b"cannot write" in done.stderr
    assert path.read_bytes() == before and not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(
    ("tags", "course", "status"),
    [([], False, 2), (["raises-exception"], True, 2), (["raises-exception"], False, 0)],
)
def test_refresh_never_hides_an_error(tags, course, status, tmp_path, monkeypatch, capsys):
    before = notebook_of(path := tmp_path / "a.ipynb", "1 / 0", tags=tags)
    if course:
        monkeypatch.setattr(notebooks, "FOLDER", tmp_path)
    assert main(["refresh", str(path)]) == status
    assert "ZeroDivisionError" in "".join(capsys.readouterr())
    assert (nbformat.read(path, 4) == before) == bool(status)


def test_refresh_keeps_what_she_saved_while_it_ran(tmp_path):
    notebook_of(path := tmp_path / "a.ipynb", "with open('a.ipynb', 'w') as f: f.write('{}')")
    assert main(["refresh", str(path)]) == 2
    assert path.read_text() == "{}"
    assert main(["refresh", str(path)]) == 2
